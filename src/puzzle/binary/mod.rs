//! Binary: zeros and ones, never three alike in a row, in balanced lines that all differ.

#[cfg(not(target_arch = "wasm32"))]
mod solver;

use std::ops::RangeInclusive;

use super::line::Line;
use super::{Cell, Difficulty, Entry, Fault, Puzzle, Rules};

pub(super) struct Binary;

impl Rules for Binary {
    fn title(&self) -> &'static str {
        "Binary"
    }

    fn summary(&self) -> &'static str {
        "Zeros and ones. Learn it in a minute."
    }

    fn emblem(&self) -> &'static str {
        "1.0.1.001"
    }

    fn instructions(&self) -> &'static [&'static str] {
        &[
            "Fill every cell with a 0 or a 1.",
            "Never put three alike side by side, across or down.",
            "Each row and column has as many 0s as 1s.",
            "No two rows are the same, and no two columns.",
        ]
    }

    fn digits(&self) -> RangeInclusive<u8> {
        0..=1
    }

    fn entry(&self) -> Entry {
        Entry::Cycle
    }

    fn size(&self, difficulty: Difficulty) -> usize {
        match difficulty {
            Difficulty::Easy => 6,
            Difficulty::Medium | Difficulty::Hard => 8,
            Difficulty::Expert => 10,
        }
    }

    fn faults(&self, puzzle: &Puzzle, cells: &[Cell]) -> Vec<Fault> {
        let mut faults = vec![];
        let half = puzzle.size / 2;
        for line in Line::all(puzzle.size) {
            let marks = line.marks(cells);
            for (digit, mask) in marks.of.into_iter().enumerate() {
                let starts = triples(mask);
                if starts != 0 {
                    let message = format!("There are three {digit}s side by side in {line}.");
                    faults.push(Fault { message, cells: line.cells_in(starts | starts << 1 | starts << 2) });
                }
                if mask.count_ones() as usize > half {
                    let message = format!("There are too many {digit}s in {line}: it needs {half} of each.");
                    faults.push(Fault { message, cells: line.cells_in(mask) });
                }
            }
            let mut earlier = (0..line.number).map(|number| Line { number, ..line });
            if marks.empty() == 0
                && let Some(twin) = earlier.find(|other| other.marks(cells) == marks)
            {
                let message = format!("The digits of {line} are the same as those of {twin}.");
                faults.push(Fault { message, cells: [twin.cells(), line.cells()].concat() });
            }
        }
        faults
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn solver(&self) -> &dyn super::Solver {
        self
    }
}

/// The positions at which three neighbours in `mask` begin.
fn triples(mask: u32) -> u32 {
    mask & mask >> 1 & mask >> 2
}
