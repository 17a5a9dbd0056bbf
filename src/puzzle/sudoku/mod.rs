//! Sudoku: one to nine, once each in every row, column and box.

#[cfg(not(target_arch = "wasm32"))]
mod candidates;
#[cfg(not(target_arch = "wasm32"))]
mod generator;
#[cfg(not(target_arch = "wasm32"))]
mod hints;
#[cfg(not(target_arch = "wasm32"))]
mod pattern;
#[cfg(not(target_arch = "wasm32"))]
mod solver;

use std::fmt;
use std::ops::RangeInclusive;

use super::{Cell, Difficulty, Entry, Fault, Puzzle, Rules};

pub(super) struct Sudoku;

impl Rules for Sudoku {
    fn title(&self) -> &'static str {
        "Sudoku"
    }

    fn summary(&self) -> &'static str {
        "One to nine in every row, column and box."
    }

    fn emblem(&self) -> &'static str {
        "5.3.7.9.2"
    }

    fn instructions(&self) -> &'static [&'static str] {
        &["Fill every cell with a digit from 1 to 9.", "Each row, column and 3×3 box holds every digit once."]
    }

    fn digits(&self) -> RangeInclusive<u8> {
        1..=9
    }

    fn entry(&self) -> Entry {
        Entry::Pad
    }

    fn size(&self, _: Difficulty) -> usize {
        9
    }

    fn block(&self, _: usize) -> usize {
        3
    }

    fn faults(&self, _: &Puzzle, cells: &[Cell]) -> Vec<Fault> {
        let mut faults = vec![];
        for house in House::all() {
            for digit in self.digits() {
                let holders = (0..9).map(|at| house.cell(at)).filter(|&cell| cells[cell] == Some(digit));
                if holders.clone().count() > 1 {
                    let message = format!("There is more than one {digit} in {house}.");
                    faults.push(Fault { message, cells: holders.collect() });
                }
            }
        }
        faults
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn solver(&self) -> &dyn super::Solver {
        self
    }
}

/// Nine cells that hold each digit once: boxes are 0 to 8, rows 9 to 17 and columns 18 to 26.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct House(usize);

impl House {
    fn all() -> impl Iterator<Item = Self> {
        (0..27).map(Self)
    }

    const fn cell(self, position: usize) -> usize {
        let number = self.0 % 9;
        match self.0 / 9 {
            0 => (number / 3 * 3 + position / 3) * 9 + number % 3 * 3 + position % 3,
            1 => number * 9 + position,
            _ => position * 9 + number,
        }
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BOXES: [&str; 9] = [
            "top left",
            "top",
            "top right",
            "left",
            "centre",
            "right",
            "bottom left",
            "bottom",
            "bottom right",
        ];
        let number = self.0 % 9;
        match self.0 / 9 {
            0 => write!(f, "the {} box", BOXES[number]),
            1 => write!(f, "row {}", number + 1),
            _ => write!(f, "column {}", number + 1),
        }
    }
}
