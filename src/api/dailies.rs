//! The dailies as a competition: their tables of times, today's summary and the archive. Also a player's own times.

use serde::{Deserialize, Serialize};

use super::endpoint::fill;
use super::events::Topic;
use super::puzzles::Listing;
use super::{Get, Points, PuzzleId};
use crate::puzzle::{Difficulty, Kind};

/// The route of [`today`].
pub const TODAY: &str = "/api/dailies";
/// The route of [`archive`].
pub const ARCHIVE: &str = "/api/dailies/archive";
/// The route of [`times`].
pub const TIMES: &str = "/api/dailies/{id}/times";
/// The route of [`own_times`].
pub const OWN_TIMES: &str = "/api/me/times";

/// How a player stands today.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Today {
    /// Their rank on this week's board, if they are on it.
    pub rank: Option<u64>,
    /// Their streak, in days.
    pub streak: u32,
    /// The display names of up to five who have finished one of today's dailies.
    pub finishers: Vec<String>,
    /// How many more have.
    pub more_finishers: u64,
    /// What practice can still earn them today, if the league has a cap.
    pub practice_left: Option<Points>,
}

/// A daily's table of times.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Times {
    /// Such as "Daily Sudoku, 2 January 2027".
    pub title: String,
    /// Everyone ranked fiftieth or better, and the player's own row with its neighbours.
    pub rows: Vec<TimeRow>,
    /// How many have a time.
    pub total: u64,
    /// The player's own result as a line for a chat, if they have a time. It gives nothing of the puzzle away.
    pub result: Option<String>,
}

/// One player's time for a daily.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct TimeRow {
    /// One more than the number of players who were quicker, or as quick with fewer hints.
    pub rank: u64,
    /// Their name.
    pub name: String,
    /// Their display name.
    pub display_name: String,
    /// From when they were first sent the grid until the right answer arrived.
    pub seconds: u32,
    /// The hints that they took.
    pub hints: u32,
    /// Whether no person could have made this time. Only a host is told.
    pub too_fast: bool,
    /// Whether this is the caller.
    pub you: bool,
}

/// Two weeks of dailies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Archive {
    /// The newest first, with each day's kinds in their usual order.
    pub dailies: Vec<Listing>,
    /// The `from` of the page before, if there is one.
    pub earlier: Option<String>,
}

/// A player's solves of each kind and difficulty that they have solved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct OwnTimes {
    /// By kind, and then from the easiest.
    pub rows: Vec<OwnTimeRow>,
}

/// A player's solves of one kind and difficulty.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct OwnTimeRow {
    /// The kind.
    pub kind: Kind,
    /// The difficulty.
    pub difficulty: Difficulty,
    /// How many they have solved.
    pub solves: u32,
    /// The seconds of the quickest, if any was timed.
    pub best: Option<u32>,
    /// The median seconds of the latest fifty-one.
    pub median: Option<u32>,
}

/// Reads how the player stands today.
pub fn today() -> Get<Today> {
    Get::new(TODAY).topics(&[Topic::Account, Topic::Players, Topic::League])
}

/// Reads the dailies of the date `from`, or of today if that is empty, and of the days before.
pub fn archive(from: &str) -> Get<Archive> {
    Get::with_query(ARCHIVE, &[("from", from)]).topics(&[Topic::Puzzles])
}

/// Reads a daily's times: everyone's, or if `among` is `friends`, those of the player and their friends.
pub fn times(id: &str, among: &str) -> Get<Times> {
    Get::with_query(&fill(TIMES, id), &[("among", among)]).topics(&[Topic::Players, Topic::Friends])
}

/// Reads the player's own times.
pub fn own_times() -> Get<OwnTimes> {
    Get::new(OWN_TIMES).topics(&[Topic::Account])
}

/// The page with a daily's table of times.
pub fn times_url(id: &PuzzleId) -> String {
    format!("/dailies/{id}")
}
