//! Nonogram: a picture, drawn from the lengths of the filled runs in each line.

#[cfg(not(target_arch = "wasm32"))]
mod catalogue;
#[cfg(not(target_arch = "wasm32"))]
mod hints;
#[cfg(not(target_arch = "wasm32"))]
mod picture;
#[cfg(not(target_arch = "wasm32"))]
mod raster;
#[cfg(not(target_arch = "wasm32"))]
mod solver;

use std::ops::RangeInclusive;

#[cfg(not(target_arch = "wasm32"))]
pub use self::picture::Picture;
use super::line::{Line, Marks, span};
use super::{Cell, Difficulty, Entry, Fault, Puzzle, Rules};

pub(super) struct Nonogram;

impl Rules for Nonogram {
    fn title(&self) -> &'static str {
        "Nonogram"
    }

    fn summary(&self) -> &'static str {
        "Follow the numbers to uncover a picture."
    }

    fn emblem(&self) -> &'static str {
        ".1.1.1111111111.111...1.."
    }

    fn instructions(&self) -> &'static [&'static str] {
        &[
            "The numbers of a row or column are the lengths of its runs of filled cells, in order.",
            "Between two runs there is at least one blank cell.",
            "Cross out cells that must stay blank, if it helps. Only the filled ones count.",
        ]
    }

    fn digits(&self) -> RangeInclusive<u8> {
        0..=1
    }

    fn entry(&self) -> Entry {
        Entry::Paint
    }

    fn size(&self, difficulty: Difficulty) -> usize {
        match difficulty {
            Difficulty::Easy => 10,
            Difficulty::Medium => 12,
            Difficulty::Hard | Difficulty::Expert => 15,
        }
    }

    fn block(&self, size: usize) -> usize {
        if size.is_multiple_of(5) { 5 } else { 4 }
    }

    fn blank(&self) -> Cell {
        Some(0)
    }

    fn faults(&self, puzzle: &Puzzle, cells: &[Cell]) -> Vec<Fault> {
        let broken = Line::all(puzzle.size).filter(|&line| !fits(puzzle.clue(line), line.marks(cells)));
        let fault = |line: Line| Fault {
            message: format!("The cells of {line} do not fit its numbers."),
            cells: line.cells(),
        };
        broken.map(fault).collect()
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn solver(&self) -> &dyn super::Solver {
        self
    }
}

/// How a line stands against its clue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClueState {
    /// It can still be met.
    Open,
    /// The filled cells are exactly its runs.
    Met,
    /// No way of finishing the line meets it.
    Broken,
}

/// Gives a puzzle the clues of `solution`.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn add_clues(puzzle: &mut Puzzle, solution: &[Cell]) {
    puzzle.rows = Line::all(puzzle.size).map(|line| runs(line.marks(solution).of[1])).collect();
    puzzle.columns = puzzle.rows.split_off(puzzle.size);
}

impl Puzzle {
    /// The state of each row's clue, then each column's. Empty for a kind without clues.
    pub fn clue_states(&self, cells: &[Cell]) -> Vec<ClueState> {
        let state = |line: Line| match (self.clue(line), line.marks(cells)) {
            (clue, marks) if runs(marks.of[1]) == clue => ClueState::Met,
            (clue, marks) if fits(clue, marks) => ClueState::Open,
            _ => ClueState::Broken,
        };
        Line::all(self.rows.len()).map(state).collect()
    }

    fn clue(&self, line: Line) -> &[u8] {
        let clues = if line.across { &self.rows } else { &self.columns };
        clues.get(line.number).map_or(&[], Vec::as_slice)
    }
}

/// The lengths of the runs of set bits, lowest first.
fn runs(mut filled: u32) -> Vec<u8> {
    let mut runs = vec![];
    while filled != 0 {
        filled >>= filled.trailing_zeros();
        runs.push(filled.trailing_ones() as u8);
        filled >>= filled.trailing_ones();
    }
    runs
}

fn fits(clue: &[u8], marks: Marks) -> bool {
    lay_out(clue.iter().copied(), marks, |_| ())
}

/// Lays the runs along a line in every possible way at once, and says whether any way reaches its end.
/// For each run, `starts` is told where it could begin, given the runs before it.
fn lay_out(clue: impl Iterator<Item = u8>, marks: Marks, mut starts: impl FnMut(u32)) -> bool {
    let [crossed, filled] = marks.of;
    let (may_fill, may_skip) = (span(marks.size) & !crossed, span(marks.size + 1) & !filled);
    // The carry of an addition moves each position forward across all the cells that may stay blank.
    let skip = |positions: u32| positions | (((positions & may_skip) + may_skip) ^ may_skip);
    let mut free = skip(1);
    for length in clue {
        let here = (0..length).fold(free & may_skip >> length, |here, offset| here & may_fill >> offset);
        starts(here);
        free = skip(here << (length + 1));
    }
    free >> (marks.size + 1) != 0
}
