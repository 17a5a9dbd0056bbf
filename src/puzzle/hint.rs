//! A hint, as a player receives it.

use serde::{Deserialize, Serialize};

use super::{Cell, Technique};

/// A mistake pointed out, or the next deduction explained.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Hint {
    /// The whole reasoning, in a player's words.
    pub message: String,
    /// The cells to change. None, if the grid is solved.
    pub cells: Vec<usize>,
    /// The digit that belongs in them. None, if they are a mistake to clear.
    pub digit: Option<u8>,
    /// The cells that the reasoning rests on.
    pub evidence: Vec<usize>,
    /// The hardest technique that it uses. None, if the grid is solved.
    #[serde(default)]
    pub technique: Option<Technique>,
    /// The same hint a little at a time: where to look, the reasoning, and last the answer.
    #[serde(default)]
    pub steps: Vec<HintStep>,
}

/// One part of a hint, short enough for three lines on a phone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct HintStep {
    /// What to say.
    pub text: String,
    /// The cells to mark while it is shown.
    pub cells: Vec<usize>,
}

/// What a hint has told a player about one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Finding {
    /// The cell.
    pub cell: usize,
    /// The digit that the hint was about.
    pub digit: u8,
    /// Whether that digit belongs there. If not, it was a mistake.
    pub belongs: bool,
}

impl Finding {
    /// Whether `grid` has the digit that belongs, or is rid of the one that does not.
    pub fn is_followed_in(&self, grid: &[Cell]) -> bool {
        let has_digit = grid.get(self.cell) == Some(&Some(self.digit));
        has_digit == self.belongs
    }
}
