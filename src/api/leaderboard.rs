//! Who is ahead.

use serde::{Deserialize, Serialize};

use super::events::Topic;
use super::{Get, Points};

/// The route of [`get`].
pub const LEADERBOARD: &str = "/api/leaderboard";

/// Who is compared, and over what time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Board {
    /// Everyone, since Monday in the league's time zone.
    Week,
    /// Everyone, since the first of the month.
    Month,
    /// Everyone, since the season began.
    Season,
    /// Everyone, for all time.
    #[default]
    All,
    /// The player and their friends, for all time.
    Friends,
}

impl Board {
    /// Every board.
    pub const ALL: [Self; 5] = [Self::Week, Self::Month, Self::Season, Self::All, Self::Friends];

    /// The board as it appears in a query.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// A leaderboard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Standings {
    /// The best fifty, followed by the player's own row if it is not among them.
    pub rows: Vec<Row>,
    /// If the player is not among the fifty: their row, between those of up to two rivals on each side.
    pub neighbours: Vec<Row>,
    /// How many players the board has.
    pub total: u64,
    /// How many who are left out of the fifty have the same score as the last of them.
    pub tied: u64,
    /// What stretch of time it covers, such as "December 2026" or a season's name.
    pub title: String,
    /// The `period` of the board before this one, if there is one.
    pub earlier: Option<String>,
    /// The `period` of the board after this one, if this one is over.
    pub later: Option<String>,
}

/// One player's place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Row {
    /// One more than the number of players with a higher score.
    pub rank: u64,
    /// Their name.
    pub name: String,
    /// Their display name.
    pub display_name: String,
    /// Their score on this board.
    pub score: Points,
    /// Whether this is the caller.
    pub you: bool,
}

/// Reads a leaderboard. `period` is a date in its week or month, or its season's id. Empty means the present one.
pub fn get(board: Board, period: &str) -> Get<Standings> {
    Get::with_query(LEADERBOARD, &[("board", board.as_str()), ("period", period)]).topics(&[
        Topic::Players,
        Topic::Friends,
        Topic::League,
    ])
}
