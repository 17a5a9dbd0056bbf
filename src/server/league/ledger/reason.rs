//! Why points moved, or are due. It is stored as facts, and put into words only when it is read.

use std::collections::HashMap;
use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::api::host::Corrected;
use crate::api::rounds::ordinal;
use crate::api::{PrizeId, UserId};
use crate::puzzle::{Difficulty, Kind};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    Solve(Solve),
    /// The prize for a place in a round.
    Placing {
        /// The round's title.
        round: String,
        rank: u64,
    },
    /// The daily bonus of a date.
    Bonus(Date),
    /// A gift to or from this player.
    Gift(UserId),
    Correction {
        host: UserId,
        /// What the host wrote.
        text: String,
        #[serde(default)]
        changes: Corrected,
        /// Whether the host chose an earlier day for it.
        #[serde(default)]
        backdated: bool,
    },
    Purchase {
        prize: PrizeId,
        /// The prize's name at the time.
        name: String,
    },
    Refund {
        prize: PrizeId,
        name: String,
        /// The sequence number of the purchase.
        purchase: u64,
    },
}

/// A solved puzzle, and what changed its worth.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Solve {
    pub kind: Kind,
    /// Absent for a daily, which is known by its kind alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub hints: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub streak_percent: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Reason {
    /// The player whose name [`Self::note`] needs.
    pub fn other_player(&self) -> Option<&UserId> {
        match self {
            Self::Gift(other) => Some(other),
            _ => None,
        }
    }

    /// The API's `note`.
    pub fn note(&self, names: &HashMap<UserId, String>) -> String {
        match self {
            Self::Solve(solve) => solve.to_string(),
            Self::Placing { round, rank } => format!("{} place in {round}", ordinal(*rank)),
            Self::Bonus(date) => date.to_string(),
            Self::Gift(other) => names.get(other).cloned().unwrap_or_default(),
            Self::Correction { text, changes, .. } => match changes {
                Corrected::Both => text.clone(),
                Corrected::Score => format!("{text} (score only)"),
                Corrected::Balance => format!("{text} (balance only)"),
            },
            Self::Purchase { name, .. } | Self::Refund { name, .. } => name.clone(),
        }
    }
}

impl fmt::Display for Solve {
    /// Such as "Daily Sudoku, 2 hints, streak +10%".
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.difficulty.map_or("Daily", Difficulty::title), self.kind.title())?;
        match self.hints {
            0 => (),
            1 => write!(formatter, ", 1 hint")?,
            hints => write!(formatter, ", {hints} hints")?,
        }
        match self.streak_percent {
            0 => Ok(()),
            percent => write!(formatter, ", streak +{percent}%"),
        }
    }
}
