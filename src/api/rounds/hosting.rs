//! Setting a round and watching over it. All of it is for hosts only.

use http::Method;
use serde::{Deserialize, Serialize};

use super::{RoundSummary, WorkStage};
use crate::api::endpoint::fill;
use crate::api::events::Topic;
use crate::api::{Done, Get, Operation, Points, RoundId, UserId, Write, with_query};
use crate::puzzle::{Difficulty, Kind};

/// The route of [`create`].
pub const HOSTED_ROUNDS: &str = "/api/host/rounds";
/// The route of [`report`], [`edit`] and [`delete`].
pub const HOSTED_ROUND: &str = "/api/host/rounds/{id}";
/// The route of [`start`].
pub const START: &str = "/api/host/rounds/{id}/start";
/// The route of [`extend`].
pub const EXTEND: &str = "/api/host/rounds/{id}/extend";
/// The route of [`end`].
pub const END: &str = "/api/host/rounds/{id}/end";
/// The route of [`strike`].
pub const STRIKES: &str = "/api/host/rounds/{id}/strikes";
/// A download of the [`RoundReport`] of one `?id=`, with a row for each player and puzzle.
pub const REPORT_CSV: &str = "/host/round.csv";

/// How many puzzles a round can have.
pub const MAX_PUZZLES: usize = 20;

/// What a host decides about a round.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RoundPlan {
    /// Up to 80 characters.
    pub title: String,
    /// One to twenty.
    pub puzzles: Vec<PlannedPuzzle>,
    /// RFC 3339, or without an offset the league's own time. Absent means now.
    pub starts_at: Option<String>,
    /// Without `starts_at`, how long from now the round starts.
    pub wait_minutes: Option<u32>,
    /// Written like `starts_at`. Give either this or `minutes`.
    pub ends_at: Option<String>,
    /// How long the round lasts.
    pub minutes: Option<u32>,
    /// Whether its puzzles give hints.
    #[serde(default)]
    pub hints: bool,
    /// The points for each place, from the first.
    #[serde(default)]
    pub prizes: Vec<Points>,
    /// The [`RoundReport::version`] that an edit is based on. If given, a later change is never undone.
    pub version: Option<u64>,
}

/// One puzzle of a [`RoundPlan`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PlannedPuzzle {
    /// Its rules.
    pub kind: Kind,
    /// How hard it is.
    pub difficulty: Difficulty,
}

/// The answer to [`create`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct CreatedRound {
    /// The new round's id.
    pub id: RoundId,
}

/// A later end for an open round.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct LaterEnd {
    /// RFC 3339, or without an offset the league's own time.
    pub ends_at: String,
}

/// Takes a player out of an open round's standings, or puts them back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Strike {
    /// Who.
    pub player: UserId,
    /// False puts them back.
    pub struck: bool,
}

/// A round's players against its puzzles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RoundReport {
    /// The round.
    pub round: RoundSummary,
    /// The milliseconds until it starts or, once it is open, until it ends.
    pub left_ms: Option<u64>,
    /// Rises with each change that a host makes to it.
    pub version: u64,
    /// Whether its puzzles give hints.
    pub hints: bool,
    /// The points for each place, from the first.
    pub prizes: Vec<Points>,
    /// Its puzzles.
    pub puzzles: Vec<PlannedPuzzle>,
    /// In order of name: those who have come to the round and, in a league of up to 500, those who have not.
    pub players: Vec<PlayerReport>,
    /// What the players needed hints for, from the most needed.
    pub techniques: Vec<TechniqueNeed>,
}

/// One player of a [`RoundReport`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PlayerReport {
    /// Their id.
    pub id: UserId,
    /// Their name.
    pub name: String,
    /// Their display name.
    pub display_name: String,
    /// Whether they have opened the round or one of its puzzles.
    pub arrived: bool,
    /// Whether a host has struck them from it.
    pub struck: bool,
    /// Their rank, if they have one.
    pub rank: Option<u64>,
    /// Their points in the round.
    pub points: Points,
    /// Their work on each puzzle.
    pub work: Vec<WorkReport>,
}

/// One player's work on one puzzle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct WorkReport {
    /// How far they are.
    pub stage: WorkStage,
    /// The time that the solve took. While they are working, the time since they began, up to the round's end.
    pub seconds: Option<u64>,
    /// How much of the grid they have filled in, rightly or not.
    pub percent: u32,
    /// How many hints they took.
    pub hints: u32,
    /// The technique of each of those.
    pub techniques: Vec<String>,
    /// How many different wrong answers they sent.
    pub wrong_answers: u32,
    /// Whether they solved it sooner than a person could write it down.
    pub too_fast: bool,
}

/// How much help one technique took.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct TechniqueNeed {
    /// The kind of puzzle.
    pub kind: Kind,
    /// The technique's name.
    pub technique: String,
    /// How many hints were about it.
    pub hints: u32,
    /// How many players took those.
    pub players: u32,
}

/// Sets a round.
pub fn create(plan: &RoundPlan) -> Write<CreatedRound> {
    Write::new(Operation::Round, Method::POST, HOSTED_ROUNDS, plan).named(&plan.title)
}

/// Reads who has got how far.
pub fn report(id: &RoundId) -> Get<RoundReport> {
    Get::new(fill(HOSTED_ROUND, id.as_str())).topics(&[Topic::Rounds, Topic::Standings])
}

/// The path of a round's report as CSV.
pub fn report_csv(id: &RoundId) -> String {
    with_query(REPORT_CSV, &[("id", id.as_str())])
}

/// Replaces the plan of a round that has yet to start.
pub fn edit(id: &RoundId, plan: &RoundPlan) -> Write<Done> {
    change(Method::PUT, HOSTED_ROUND, id, plan, "Changed the round")
}

/// Deletes a round that has yet to start.
pub fn delete(id: &RoundId) -> Write<Done> {
    change(Method::DELETE, HOSTED_ROUND, id, &Done {}, "Deleted the round")
}

/// Starts a round ahead of its time. It keeps its length.
pub fn start(id: &RoundId) -> Write<Done> {
    change(Method::POST, START, id, &Done {}, "Started the round")
}

/// Moves the end of an open round to a later time.
pub fn extend(id: &RoundId, ends_at: String) -> Write<Done> {
    change(Method::POST, EXTEND, id, &LaterEnd { ends_at }, "Extended the round")
}

/// Ends an open round now.
pub fn end(id: &RoundId) -> Write<Done> {
    change(Method::POST, END, id, &Done {}, "Ended the round")
}

/// Strikes the player called `name` from an open round, or puts them back.
pub fn strike(id: &RoundId, strike: &Strike, name: &str) -> Write<Done> {
    let report =
        if strike.struck { format!("Struck {name} from the round") } else { format!("Put {name} back") };
    change(Method::POST, STRIKES, id, strike, &report)
}

fn change(method: Method, route: &str, id: &RoundId, body: &impl Serialize, report: &str) -> Write<Done> {
    Write::new(Operation::Round, method, fill(route, id.as_str()), body).reports(report.to_owned())
}
