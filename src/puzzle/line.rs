//! Rows and columns, and their zeros and ones as bit masks.

use std::fmt;

use super::Cell;

/// A row or a column of a square grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Line {
    pub size: usize,
    pub across: bool,
    pub number: usize,
}

impl Line {
    /// The rows, then the columns.
    pub fn all(size: usize) -> impl Iterator<Item = Self> {
        (0..2 * size).map(move |index| Self { size, across: index < size, number: index % size })
    }

    /// The index in the grid of this line's cell at `position`.
    pub fn cell(self, position: usize) -> usize {
        if self.across { self.number * self.size + position } else { position * self.size + self.number }
    }

    /// The cells at the positions in `mask`.
    pub fn cells_in(self, mask: u32) -> Vec<usize> {
        (0..self.size).filter(|position| mask >> position & 1 == 1).map(|at| self.cell(at)).collect()
    }

    /// The mask of the positions at which this line has one of `cells`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn positions_of(self, cells: &[usize]) -> u32 {
        (0..self.size).filter(|&position| cells.contains(&self.cell(position))).map(|at| 1 << at).sum()
    }

    pub fn cells(self) -> Vec<usize> {
        self.cells_in(u32::MAX)
    }

    pub fn marks(self, cells: &[Cell]) -> Marks {
        let mut marks = Marks { size: self.size, of: [0; 2] };
        for position in 0..self.size {
            if let Some(digit) = cells[self.cell(position)] {
                marks.of[usize::from(digit)] |= 1 << position;
            }
        }
        marks
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.across { "row" } else { "column" }, self.number + 1)
    }
}

/// What a line of zeros and ones holds so far. Bit 0 is its first cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Marks {
    pub size: usize,
    /// The positions of the zeros, and of the ones.
    pub of: [u32; 2],
}

impl Marks {
    pub fn empty(self) -> u32 {
        span(self.size) & !(self.of[0] | self.of[1])
    }
}

/// A mask of the first `length` positions.
pub(super) fn span(length: usize) -> u32 {
    (1 << length) - 1
}
