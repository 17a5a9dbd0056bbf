//! Getting, solving and skipping puzzles.

use http::Method;
use serde::{Deserialize, Serialize};

use super::endpoint::fill;
use super::events::Topic;
use super::progress::Progress;
use super::rewards::Reward;
use super::{Done, Get, Operation, Points, PuzzleId, RewardId, RoundId, Write};
use crate::puzzle::{Cell, Difficulty, Fault, Finding, Hint, Kind, Puzzle, Technique};

/// The route of [`overview`].
pub const OVERVIEW: &str = "/api/puzzles";
/// The route of [`next`].
pub const NEXT: &str = "/api/puzzles/next";
/// The route of today's puzzle of one `?kind=`.
pub const DAILY: &str = "/api/puzzles/daily";
/// The route of [`get`].
pub const PUZZLE: &str = "/api/puzzles/{id}";
/// The route of [`submit`].
pub const SUBMISSIONS: &str = "/api/puzzles/{id}/submissions";
/// The route of [`hint`].
pub const HINTS: &str = "/api/puzzles/{id}/hints";
/// The route of [`skip`].
pub const SKIP: &str = "/api/puzzles/{id}/skip";
/// The route of [`techniques`].
pub const TECHNIQUES: &str = "/api/me/techniques";

/// A page that redirects to the player's open puzzle for `?kind=&difficulty=`.
pub const NEXT_PAGE: &str = "/puzzles/next";

/// A puzzle, and how far one player has got with it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct IssuedPuzzle {
    /// Its id.
    pub id: PuzzleId,
    /// Its rules.
    pub kind: Kind,
    /// How hard it is.
    pub difficulty: Difficulty,
    /// The cells along one side.
    pub size: usize,
    /// Row by row, with `.` for an empty cell.
    pub givens: String,
    /// A nonogram's run lengths for each row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Vec<u8>>,
    /// A nonogram's run lengths for each column.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Vec<u8>>,
    /// For a daily puzzle, its league date.
    pub date: Option<String>,
    /// For a puzzle of a round, that round.
    pub round: Option<PuzzleRound>,
    /// Whether it is one of today's dailies that the player has yet to start. It then has no givens or clues.
    #[serde(default)]
    pub covered: bool,
    /// The different answers submitted so far.
    pub attempts: u32,
    /// The different hints taken so far.
    pub hints: u32,
    /// One of them again, if the saved grid does not follow them all.
    pub hint: Option<Hint>,
    /// What a new hint would take off `points`.
    pub hint_price: Points,
    /// What the hints have told the player. See [`price_of_hint`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// For a guided first puzzle, its moves in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lesson: Vec<Hint>,
    /// What solving it now would earn, after hints and with the streak.
    pub points: Points,
    /// The id that its reward has, or will have.
    pub reward_id: RewardId,
    /// Whether the player has put it aside.
    pub skipped: bool,
    /// What they have written on it, until it is solved or skipped.
    pub progress: Progress,
    /// When they were first sent it, in milliseconds by the league's clock. Release 0.1 did not keep this.
    pub began_ms: Option<u64>,
    /// Present once the player has solved it.
    pub solved: Option<Solved>,
}

impl IssuedPuzzle {
    /// The puzzle alone.
    pub fn puzzle(&self) -> Puzzle {
        let Self { kind, difficulty, size, givens, rows, columns, .. } = self.clone();
        Puzzle { kind, difficulty, size, givens, rows, columns }
    }
}

/// The round that a puzzle belongs to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PuzzleRound {
    /// Its id.
    pub id: RoundId,
    /// What the host has called it.
    pub title: String,
    /// Its state for a player to read, such as "Ends at 14:20".
    pub when: String,
    /// Whether its puzzles give hints.
    pub hints: bool,
    /// Whether the player's right answer arrived after its end.
    pub late: bool,
}

/// A puzzle's end.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Solved {
    /// The right answer.
    pub answer: String,
    /// What it earned.
    pub reward: Reward,
    /// Whether the reward has been paid.
    pub claimed: bool,
    /// What a nonogram shows, such as "Cat".
    pub picture: Option<String>,
    /// For a daily, one of today's that the player has yet to solve.
    pub next_daily: Option<PuzzleId>,
    /// The time from when the player was first sent the grid until the right answer arrived, if it is known.
    pub seconds: Option<u32>,
}

/// What there is to play.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Overview {
    /// Today's league date, `YYYY-MM-DD`.
    pub date: String,
    /// Today's puzzle of each kind.
    pub dailies: Vec<Listing>,
    /// The puzzles that are neither solved nor skipped: the player's own, and dailies with a move on them.
    pub open: Vec<Listing>,
    /// For a new player, the guided first puzzles that they have yet to solve.
    pub lessons: Vec<Listing>,
}

/// One puzzle of an [`Overview`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Listing {
    /// Its id.
    pub id: PuzzleId,
    /// Its rules.
    pub kind: Kind,
    /// How hard it is.
    pub difficulty: Difficulty,
    /// For a daily puzzle, its league date.
    pub date: Option<String>,
    /// Whether the player has solved it.
    pub solved: bool,
}

/// An answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Submission {
    /// Row by row.
    pub answer: String,
}

/// What an answer was worth.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Verdict {
    /// Whether it is the solution.
    pub correct: bool,
    /// The different answers submitted so far.
    pub attempts: u32,
    /// For a correct answer, the reward to claim. A puzzle has one per player.
    pub reward: Option<Reward>,
    /// For a wrong answer, what to look at.
    pub fault: Option<Fault>,
    /// Whether the right answer arrived after its round had ended. It then pays, but has no part in the standings.
    #[serde(default)]
    pub late: bool,
}

/// A request for help.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct HintRequest {
    /// The grid as the player has it.
    pub grid: String,
}

/// A hint and its price. Each different hint takes a tenth off the reward, down to a tenth.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct HintGiven {
    /// The hint.
    pub hint: Hint,
    /// The different hints taken so far.
    pub hints: u32,
    /// What solving the puzzle now earns.
    pub points: Points,
    /// What a new hint would take off that.
    pub hint_price: Points,
    /// What the hints have told the player, this one included.
    pub findings: Vec<Finding>,
}

/// What asking for a hint about `grid` costs. While the grid goes against one of the `findings`, the hint is that
/// one again, and free. The price does not depend on the solution, so showing it gives nothing away.
pub fn price_of_hint(new_hint_price: Points, findings: &[Finding], grid: &[Cell]) -> Points {
    let is_new = findings.iter().all(|finding| finding.is_followed_in(grid));
    if is_new { new_hint_price } else { Points::ZERO }
}

/// A request to skip a puzzle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Skip {
    /// The [`Progress::version`] of the grid that the player saw. If given, a later move is never dropped.
    pub version: Option<u64>,
}

/// The techniques that a player has needed hints for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Techniques {
    /// The most often needed first.
    pub techniques: Vec<TechniqueCount>,
}

/// One line of [`Techniques`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct TechniqueCount {
    /// The technique.
    pub technique: Technique,
    /// Its name for a player.
    pub title: String,
    /// How many hints were about it.
    pub hints: u32,
}

/// The id of a kind's guided first puzzle.
pub fn lesson_id(kind: Kind) -> String {
    format!("first-{}", kind.as_str())
}

/// Reads the techniques that the player has needed hints for.
pub fn techniques() -> Get<Techniques> {
    Get::new(TECHNIQUES).topics(&[Topic::Puzzles])
}

/// Reads what there is to play.
pub fn overview() -> Get<Overview> {
    Get::new(OVERVIEW).topics(&[Topic::Puzzles, Topic::League])
}

/// Reads the player's open puzzle of one sort, which stays the same until it is solved or skipped.
pub fn next(kind: Kind, difficulty: Difficulty) -> Get<IssuedPuzzle> {
    Get::with_query(NEXT, &[("kind", kind.as_str()), ("difficulty", difficulty.as_str())])
}

/// Reads a puzzle. One of today's dailies stays covered until it is read with `start`, which starts its time.
pub fn get(id: &PuzzleId, start: bool) -> Get<IssuedPuzzle> {
    let covered = if start { "" } else { "true" };
    Get::with_query(&fill(PUZZLE, id.as_str()), &[("covered", covered)]).topics(&[
        Topic::Puzzles,
        Topic::Account,
        Topic::Rounds,
    ])
}

/// Submits an answer.
pub fn submit(id: &PuzzleId, answer: String) -> Write<Verdict> {
    Write::new(Operation::Submit, Method::POST, fill(SUBMISSIONS, id.as_str()), &Submission { answer })
        .about(id.as_str())
}

/// Asks for a hint.
pub fn hint(id: &PuzzleId, grid: String) -> Write<HintGiven> {
    Write::new(Operation::Hint, Method::POST, fill(HINTS, id.as_str()), &HintRequest { grid })
        .about(id.as_str())
}

/// Puts a puzzle aside, so that [`next`] gives another.
pub fn skip(id: &PuzzleId, version: u64) -> Write<Done> {
    Write::new(Operation::Skip, Method::POST, fill(SKIP, id.as_str()), &Skip { version: Some(version) })
        .about(id.as_str())
}
