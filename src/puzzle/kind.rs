//! The kinds of puzzle and their difficulties.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Rules, binary::Binary, nonogram::Nonogram, sudoku::Sudoku};

/// A kind of puzzle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// Zeros and ones: balanced lines, never three alike.
    Binary,
    /// One to nine in every row, column and box.
    Sudoku,
    /// A picture, drawn from the run lengths of its lines.
    Nonogram,
}

impl Kind {
    /// Every kind, in the order they are offered.
    pub const ALL: [Self; 3] = [Self::Binary, Self::Sudoku, Self::Nonogram];

    /// How it is played.
    pub fn rules(self) -> &'static dyn Rules {
        match self {
            Self::Binary => &Binary,
            Self::Sudoku => &Sudoku,
            Self::Nonogram => &Nonogram,
        }
    }

    /// Its name in URLs and JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Its name for a player.
    pub fn title(self) -> &'static str {
        self.rules().title()
    }
}

/// How hard a puzzle or a technique is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, IntoStaticStr)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Difficulty {
    /// The rules, applied directly.
    Easy,
    /// Needs a closer look.
    Medium,
    /// Needs reasoning about what could still fit.
    Hard,
    /// Needs several possibilities held in mind at once.
    Expert,
}

impl Difficulty {
    /// Every difficulty, easiest first.
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert];

    /// Its name in URLs and JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Its name for a player.
    pub fn title(self) -> &'static str {
        match self {
            Self::Easy => "Easy",
            Self::Medium => "Medium",
            Self::Hard => "Hard",
            Self::Expert => "Expert",
        }
    }

    /// What a solve is worth, before hints and streaks.
    pub fn points(self) -> u32 {
        match self {
            Self::Easy => 10,
            Self::Medium => 25,
            Self::Hard => 50,
            Self::Expert => 100,
        }
    }
}
