//! The boards: the periods over which scores are added up, and how players are ranked.

mod choice;
mod seasons;

use std::fmt;

pub(crate) use choice::{BoardChoice, ChosenBoard};
use jiff::civil::Date;
pub(crate) use seasons::Seasons;
use serde::{Serialize, Serializer};

use super::calendar::monday;
use super::keys::{self, BOARD};
use crate::server::store::Lua;

/// The Lua functions that keep the boards, and decide who is on them.
pub(crate) static LUA: Lua = Lua::new(include_str!("boards.lua"), &[&keys::KEYS]);

/// A stretch of time that has a board. The scripts know a period only by its name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Period {
    AllTime,
    /// Holds the week's Monday.
    Week(Date),
    /// Holds the month's first day.
    Month(Date),
    /// Holds the season's number.
    Season(usize),
}

impl Period {
    pub fn week_of(date: Date) -> Self {
        Self::Week(monday(date))
    }

    /// Every period of the calendar for which the points of `date` count. The ledger adds the season.
    pub fn containing(date: Date) -> Vec<Self> {
        vec![Self::AllTime, Self::week_of(date), Self::Month(date.first_of_month())]
    }

    /// The key of its board.
    pub fn board(&self) -> String {
        BOARD.of(self)
    }

    /// The field of an account that holds its score.
    pub fn score_field(&self) -> String {
        format!("score:{self}")
    }
}

impl fmt::Display for Period {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AllTime => formatter.write_str("all"),
            Self::Week(monday) => write!(formatter, "week:{monday}"),
            Self::Month(first) => write!(formatter, "month:{first}"),
            Self::Season(number) => write!(formatter, "season:{number}"),
        }
    }
}

impl Serialize for Period {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Ranks scores, given from the best down, so that ties share a rank: 1, 2, 2, 4.
#[derive(Default)]
pub(crate) struct Ranker<Score> {
    seen: u64,
    last_score: Option<Score>,
    last_rank: u64,
}

impl<Score: Copy + PartialEq> Ranker<Score> {
    pub fn rank(&mut self, score: Score) -> u64 {
        self.seen += 1;
        if self.last_score != Some(score) {
            (self.last_score, self.last_rank) = (Some(score), self.seen);
        }
        self.last_rank
    }
}
