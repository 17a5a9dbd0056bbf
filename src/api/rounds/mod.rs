//! Rounds: puzzles that a host sets for a stretch of time, with standings and prizes.

pub mod hosting;
pub mod screen;

use serde::{Deserialize, Serialize};

use super::endpoint::fill;
use super::events::Topic;
use super::{Get, Points, PuzzleId, RoundId};
use crate::puzzle::{Difficulty, Kind};

/// The route of [`list`] and [`current`].
pub const ROUNDS: &str = "/api/rounds";
/// The route of [`get`].
pub const ROUND: &str = "/api/rounds/{id}";

/// Where a round stands in time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum RoundState {
    /// It has yet to start, and its puzzles cannot be read.
    Scheduled,
    /// Answers count for its standings.
    Open,
    /// It has ended, and its standings are final.
    Closed,
}

/// Some rounds: the open ones, then those to come, then the closed ones from the latest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RoundList {
    /// Up to a hundred.
    pub rounds: Vec<RoundSummary>,
    /// The cursor of the earlier rounds, if there are any.
    pub next: Option<String>,
}

/// One round of a [`RoundList`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RoundSummary {
    /// Its id.
    pub id: RoundId,
    /// What the host has called it.
    pub title: String,
    /// Where it stands in time.
    pub state: RoundState,
    /// Its start, in RFC 3339 with the league's offset.
    pub starts_at: String,
    /// Its end, likewise.
    pub ends_at: String,
    /// Its state for a player to read, such as "Ends at 14:20".
    pub when: String,
}

/// A round as one player sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RoundDetail {
    /// The round, whose fields stand among these in the JSON.
    // The browser's JSON reader has its own way to flatten, which takes far less code than serde's.
    #[cfg_attr(not(target_arch = "wasm32"), serde(flatten))]
    #[cfg_attr(target_arch = "wasm32", serde(rename = ".."))]
    pub summary: RoundSummary,
    /// The milliseconds until it starts or, once it is open, until it ends.
    pub left_ms: Option<u64>,
    /// Whether its puzzles give hints.
    pub hints: bool,
    /// The points for each place, from the first.
    pub prizes: Vec<Points>,
    /// Its puzzles, in the host's order.
    pub puzzles: Vec<RoundPuzzle>,
    /// The players who have solved any of them in time, from the best.
    pub standings: Vec<Placing>,
    /// How many players have a rank. With `?top=`, that can be more than `standings` lists.
    pub ranked: u64,
    /// Whether the host has struck the caller from this round.
    pub struck: bool,
    /// Whether the caller is on the league's boards, without which they can have no rank.
    pub on_boards: bool,
}

/// One puzzle of a round, and how far the caller is with it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RoundPuzzle {
    /// Its id, for the routes under `/api/puzzles/`.
    pub id: PuzzleId,
    /// Its rules.
    pub kind: Kind,
    /// How hard it is.
    pub difficulty: Difficulty,
    /// How far the caller is with it.
    pub stage: WorkStage,
    /// The caller's time, once they have solved it.
    pub seconds: Option<u64>,
}

/// How far a player is with one puzzle of a round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum WorkStage {
    /// They have not been sent its grid.
    NotStarted,
    /// They have the grid, and have not solved it.
    Working,
    /// Their right answer arrived before the round's end.
    Solved,
    /// Their right answer arrived after it.
    Late,
}

/// One row of a round's standings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Placing {
    /// From 1. Players with the same points and seconds share a rank.
    pub rank: u64,
    /// The player's name.
    pub name: String,
    /// Their display name.
    pub display_name: String,
    /// How many puzzles they solved in time.
    pub solved: u32,
    /// What those are worth after hints. A streak adds nothing here.
    pub points: Points,
    /// The sum of their times for those.
    pub seconds: u64,
    /// Whether this is the caller.
    pub you: bool,
}

/// Reads the latest rounds, or those from `cursor`.
pub fn list(cursor: &str) -> Get<RoundList> {
    Get::with_query(ROUNDS, &[("cursor", cursor)]).topics(&[Topic::Rounds])
}

/// Reads the rounds that are open, or that start or have ended within a day.
pub fn current() -> Get<RoundList> {
    Get::with_query(ROUNDS, &[("current", "true")]).topics(&[Topic::Rounds])
}

/// Reads a round with its first `top` places, and the caller's own among its neighbours. Until the round ends,
/// this also shows the caller as having arrived.
pub fn get(id: &RoundId, top: u32) -> Get<RoundDetail> {
    Get::with_query(&fill(ROUND, id.as_str()), &[("top", &top.to_string())]).topics(&[
        Topic::Rounds,
        Topic::Standings,
        Topic::Puzzles,
    ])
}

/// A rank in words: `1st`, `12th`, `23rd`.
pub fn ordinal(rank: u64) -> String {
    let ending = match (rank % 100, rank % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{rank}{ending}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_teens_end_in_th() {
        assert_eq!(
            [1, 2, 3, 4, 11, 13, 22, 112].map(ordinal).join(" "),
            "1st 2nd 3rd 4th 11th 13th 22nd 112th"
        );
    }
}
