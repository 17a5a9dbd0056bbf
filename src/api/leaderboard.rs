//! Who is ahead.

use serde::{Deserialize, Serialize};

use super::events::Topic;
use super::{Get, Points};

/// The route of [`get`].
pub const LEADERBOARD: &str = "/api/leaderboard";

/// Who is compared, and over what time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Board {
    /// Everyone, since Monday in the league's time zone.
    Week,
    /// Everyone, for all time.
    #[default]
    All,
    /// The player and their friends, for all time.
    Friends,
}

impl Board {
    /// Every board.
    pub const ALL: [Self; 3] = [Self::Week, Self::All, Self::Friends];

    /// The board as it appears in a query.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// A leaderboard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    /// The best fifty, followed by the player's own row if it is not among them.
    pub rows: Vec<Row>,
}

/// One player's place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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

/// Reads a leaderboard.
pub fn get(board: Board) -> Get<Standings> {
    Get::with_query(LEADERBOARD, &[("board", board.as_str())]).topics(&[
        Topic::Players,
        Topic::Friends,
        Topic::League,
    ])
}
