//! What a kind of puzzle has to provide.

use std::ops::RangeInclusive;

use super::{Cell, Difficulty, Fault, Puzzle};

/// One kind of puzzle. The server, the judge and the board know a kind only through this trait.
pub trait Rules: Sync {
    /// Its name for a player.
    fn title(&self) -> &'static str;

    /// One sentence that invites a player in.
    fn summary(&self) -> &'static str;

    /// A small square grid, row by row, that stands for the kind in lists.
    fn emblem(&self) -> &'static str;

    /// The rules for a first-timer, a sentence each.
    fn instructions(&self) -> &'static [&'static str];

    /// The digits that a cell can hold.
    fn digits(&self) -> RangeInclusive<u8>;

    /// How a player puts them there.
    fn entry(&self) -> Entry;

    /// Cells along each side of a new puzzle.
    fn size(&self, difficulty: Difficulty) -> usize;

    /// Cells between the heavy lines of a grid of this size.
    fn block(&self, size: usize) -> usize {
        size
    }

    /// What an empty cell of an answer counts as, if one may be left empty.
    fn blank(&self) -> Cell {
        None
    }

    /// The rules that `cells` already breaks, whatever goes in its empty cells.
    /// A full grid without a fault is the solution.
    fn faults(&self, puzzle: &Puzzle, cells: &[Cell]) -> Vec<Fault>;

    /// The kind's solver and generator, which stay on the server.
    #[cfg(not(target_arch = "wasm32"))]
    fn solver(&self) -> &dyn super::Solver;
}

/// How a pointer changes a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// A tap steps through the digits.
    Cycle,
    /// A tap selects the cell, and a pad gives its digit or pencil marks.
    Pad,
    /// A drag fills (1) or crosses out (0) a stretch of cells.
    Paint,
}
