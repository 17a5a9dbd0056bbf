//! Deciding whether an answer is right, from the rules alone.

use serde::{Deserialize, Serialize};

use super::{Cell, Puzzle, place, write_cells};

/// The verdict on a well-formed answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgement {
    /// The answer in its one canonical spelling, so that two spellings are one attempt.
    pub answer: String,
    /// The first broken rule. None, if the answer is right.
    pub fault: Option<Fault>,
}

/// A broken rule. It is found without the solution, so it cannot give the solution away.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Fault {
    /// What is wrong, in a player's words.
    pub message: String,
    /// The cells to look at.
    pub cells: Vec<usize>,
}

/// Why some text is not a grid of the puzzle at all.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Malformed {
    /// Too few or too many cells.
    #[error("The grid needs {expected} characters, one for each cell, but has {found}.")]
    Length {
        /// Cells in the puzzle.
        expected: usize,
        /// Characters in the text.
        found: usize,
    },
    /// Neither a dot nor one of the kind's digits.
    #[error("The '{found}' in {place} is not a digit from {lowest} to {highest}.")]
    Character {
        /// The character.
        found: char,
        /// Its row and column.
        place: String,
        /// The kind's lowest digit.
        lowest: u8,
        /// The kind's highest digit.
        highest: u8,
    },
    /// An answer that is not finished.
    #[error("The cell in {place} is still empty.")]
    Empty {
        /// The first empty cell's row and column.
        place: String,
    },
    /// A starting digit was replaced or removed.
    #[error("The {given} in {place} is part of the puzzle and cannot be changed.")]
    ChangedGiven {
        /// The puzzle's digit.
        given: u8,
        /// Its row and column.
        place: String,
    },
}

impl Puzzle {
    /// Judges a finished grid.
    ///
    /// # Errors
    ///
    /// If `answer` is not a finished grid of this puzzle. That is no attempt at it.
    pub fn judge(&self, answer: &str) -> Result<Judgement, Malformed> {
        let cells = self.finish(&self.read_cells(answer)?);
        if let Some(index) = cells.iter().position(Option::is_none) {
            return Err(Malformed::Empty { place: place(index, self.size) });
        }
        Ok(Judgement { answer: write_cells(&cells), fault: self.faults(&cells).into_iter().next() })
    }

    /// The rules that a grid breaks so far.
    pub fn faults(&self, cells: &[Cell]) -> Vec<Fault> {
        self.kind.rules().faults(self, cells)
    }

    /// Whether a grid would be judged right as it stands.
    pub fn is_solved_by(&self, cells: &[Cell]) -> bool {
        let cells = self.finish(cells);
        !cells.contains(&None) && self.faults(&cells).is_empty()
    }

    /// A grid as an answer: where the kind allows empty cells, they take their meaning.
    pub fn finish(&self, cells: &[Cell]) -> Vec<Cell> {
        let blank = self.kind.rules().blank();
        cells.iter().map(|cell| cell.or(blank)).collect()
    }
}
