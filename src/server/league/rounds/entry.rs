//! One player's part in one round.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ROUND_ORDER, Round};
use crate::api::puzzles::PuzzleRound;
use crate::api::rounds::RoundState;
use crate::api::{ErrorCode, Points, PuzzleId, RoundId, UserId};
use crate::puzzle::{Difficulty, Generated};
use crate::server::league::calendar::Calendar;
use crate::server::league::streak::Streak;
use crate::server::store::{AppResult, IndexEntry, RecordField, Store};

/// More seconds than all the puzzles of a round can take, so that one point outweighs any time.
const SECONDS_PER_POINT: i64 = 1_000_000_000;

/// A player's entry, as Redis holds it. Only `rounds.lua` writes one.
#[derive(Clone, Deserialize)]
pub(crate) struct RoundEntry {
    /// How many players came to the round before this one. It decides which variants they get.
    pub seat: usize,
    /// What they solved before the end, by the puzzle's number.
    #[serde(default)]
    pub solves: BTreeMap<usize, SolveResult>,
    /// Whether a host has struck them from the round.
    #[serde(default)]
    pub struck: bool,
    /// Whether they were off the league's boards when the round ended.
    #[serde(default)]
    pub off_boards: bool,
}

/// What one solve adds to a player's standing.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SolveResult {
    pub points: Points,
    pub seconds: u32,
}

/// What the Lua function `count_solve` takes.
#[derive(Serialize)]
pub(crate) struct CountedSolve {
    round: RoundId,
    /// As text, since it is a key in JSON.
    number: String,
    result: SolveResult,
}

impl RoundEntry {
    pub fn points(&self) -> Points {
        Points(self.solves.values().map(|solve| solve.points.0).sum())
    }

    pub fn seconds(&self) -> u64 {
        self.solves.values().map(|solve| u64::from(solve.seconds)).sum()
    }
}

/// One player at one puzzle of a round that has started.
#[derive(Clone)]
pub(crate) struct RoundSeat {
    pub round: Round,
    entry: RoundEntry,
    /// The puzzle's place in the round, from 1.
    number: usize,
}

impl RoundSeat {
    /// `None` if `puzzle` is no round's. Before the start it is an error, so that no grid leaves the server.
    pub async fn take(store: &Store, user: &UserId, puzzle: &PuzzleId) -> AppResult<Option<Self>> {
        let Some((id, number)) = Round::of_puzzle(puzzle) else { return Ok(None) };
        let Some((round, entry)) = Round::enter(store, &id, user).await? else { return Ok(None) };
        if round.state() == RoundState::Scheduled {
            return Err(ErrorCode::NotFound.with("This puzzle's round has not started yet.").into());
        }
        Ok((number <= round.record.puzzles.len()).then_some(Self { round, entry, number }))
    }

    /// This player's variant of the puzzle.
    pub fn puzzle(&self) -> anyhow::Result<Generated> {
        Ok(Generated::unpack(&self.round.record.puzzles[self.number - 1])?.variant(self.entry.seat))
    }

    /// The round, as the puzzle's page shows it.
    pub fn describe(&self, late: bool, calendar: &Calendar) -> PuzzleRound {
        let Round { id, record, now, .. } = &self.round;
        let when = record.describe_state(*now, calendar);
        PuzzleRound { id: id.clone(), title: record.title.clone(), when, hints: record.hints, late }
    }

    /// What a right answer that arrived at `solved` adds to the standings. `None` if the round is over.
    pub fn count(
        &self,
        difficulty: Difficulty,
        hints: u32,
        began: Option<i64>,
        solved: Timestamp,
    ) -> Option<CountedSolve> {
        // An answer to a grid that was never fetched gains nothing by that.
        let began = began.unwrap_or(self.round.record.starts.as_millisecond());
        let seconds = u32::try_from((solved.as_millisecond() - began) / 1000).unwrap_or(0);
        // A streak is left out, so that everyone plays for the same points.
        let result = SolveResult { points: Streak::default().reward(difficulty, hints), seconds };
        let counted = CountedSolve { round: self.round.id.clone(), number: self.number.to_string(), result };
        (self.round.state() == RoundState::Open).then_some(counted)
    }
}

pub(super) fn index_order(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let entry: RoundEntry = serde_json::from_str(field.value)?;
    if entry.solves.is_empty() || entry.struck || entry.off_boards {
        return Ok(Vec::new());
    }
    let order = i64::try_from(entry.seconds())? - entry.points().0 * SECONDS_PER_POINT;
    Ok(vec![IndexEntry::new(ROUND_ORDER.of(field.owner), field.name, order)])
}
