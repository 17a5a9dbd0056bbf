//! The play record: one player's work on one puzzle, as Redis holds it.

use serde::{Deserialize, Serialize};

use super::{OPEN, PLAYS, SKIPPED, UNFINISHED};
use crate::api::progress::Progress;
use crate::api::{PuzzleId, RewardId, UserId};
use crate::puzzle::{Cell, Difficulty, Generated, Hint, HintLog, Kind};
use crate::server::store::{AppResult, IndexEntry, RecordField, Store, Stored, secret};

/// How many wrong answers a record remembers, to count a repeated one only once.
const REMEMBERED: usize = 100;
const DIGEST_LENGTH: usize = 8;

/// Times are in milliseconds. A solved puzzle's record is kept for ever, so [`Self::solve`] drops all it can.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PlayRecord {
    /// The packed puzzle, if it is the player's own. A later release's generator thus cannot change it.
    #[serde(skip_serializing_if = "is_default")]
    pub puzzle: Option<String>,
    /// When the player was first sent the grid. Format 1 did not keep this.
    #[serde(skip_serializing_if = "is_default")]
    pub began: Option<i64>,
    /// Whether it is a daily that was begun on its own day.
    #[serde(skip_serializing_if = "is_default")]
    pub on_its_day: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub skipped: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub solved: Option<i64>,
    /// Whether it is a round's puzzle, and was solved after that had ended.
    #[serde(skip_serializing_if = "is_default")]
    pub late: bool,
    /// Whether it was played on after a skip, when another puzzle had become the open one in its place.
    #[serde(skip_serializing_if = "is_default")]
    pub displaced: bool,
    /// The grid as the player has it.
    #[serde(skip_serializing_if = "is_default")]
    pub progress: Progress,
    /// How many different answers were submitted.
    #[serde(skip_serializing_if = "is_default")]
    pub answers: u32,
    /// Digests of the wrong ones.
    #[serde(skip_serializing_if = "is_default")]
    wrong: Vec<String>,
    /// How many hints were charged.
    #[serde(skip_serializing_if = "is_default")]
    pub hints: u32,
    /// What they were about. Format 1 did not keep this, so it may have fewer.
    #[serde(skip_serializing_if = "is_default")]
    pub taken: HintLog,
    /// The id of a reward from format 1. Any other follows from the puzzle's id.
    #[serde(skip_serializing_if = "is_default")]
    pub reward: Option<RewardId>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl PlayRecord {
    pub fn of_own_puzzle(puzzle: &Generated, began: i64) -> Self {
        Self { puzzle: Some(puzzle.pack()), began: Some(began), ..Self::default() }
    }

    pub fn count_wrong_answer(&mut self, answer: &str) {
        self.answers += u32::from(remember(&mut self.wrong, answer));
    }

    /// Charges for a hint about `grid`, unless it tells the player nothing that they have not paid for.
    pub fn count_hint(&mut self, hint: &Hint, grid: &[Cell]) {
        self.hints += u32::from(self.taken.record(hint, grid));
    }

    pub fn solve(&mut self, now: i64) {
        (self.solved, self.skipped) = (Some(now), None);
        self.answers += 1;
        (self.progress, self.displaced) = (Progress::default(), false);
        self.wrong.clear();
        self.taken.forget_cells();
    }

    /// The whole seconds that the solve took, if both of its ends are known.
    pub fn seconds(&self) -> Option<u32> {
        u32::try_from((self.solved? - self.began?) / 1000).ok()
    }

    /// Whether it is the player's own puzzle, and neither solved nor skipped.
    pub fn can_be_skipped(&self) -> bool {
        self.puzzle.is_some() && self.solved.is_none() && self.skipped.is_none()
    }

    /// Whether it is the one that the player gets on asking for its kind and difficulty.
    pub fn is_open(&self) -> bool {
        self.can_be_skipped() && !self.displaced
    }

    /// The version of its grid, if it has one and is not listed as open.
    pub fn unfinished_version(&self) -> Option<u64> {
        (!self.progress.grid.is_empty() && !self.is_open()).then_some(self.progress.version)
    }
}

/// Adds the digest of `text`, and returns whether it is new.
fn remember(digests: &mut Vec<String>, text: &str) -> bool {
    let digest = secret::digest(text)[..DIGEST_LENGTH].to_owned();
    if digests.contains(&digest) {
        return false;
    }
    if digests.len() >= REMEMBERED {
        digests.remove(0);
    }
    digests.push(digest);
    true
}

/// Each player's record of each puzzle, in the order of `users` and `puzzles`.
pub(crate) async fn records_of(
    store: &Store,
    users: &[&UserId],
    puzzles: &[PuzzleId],
) -> AppResult<Vec<Vec<Option<PlayRecord>>>> {
    let fields: Vec<&str> = puzzles.iter().map(PuzzleId::as_str).collect();
    let mut pipeline = redis::pipe();
    for user in users {
        pipeline.hmget(PLAYS.of(user), &fields);
    }
    let stored: Vec<Vec<Option<Stored<PlayRecord>>>> = store.batch(&pipeline).await?;
    let unwrap = |records: Vec<Option<Stored<PlayRecord>>>| {
        records.into_iter().map(|record| Some(record?.0)).collect()
    };
    Ok(stored.into_iter().map(unwrap).collect())
}

/// The field of a player's `OPEN` hash for puzzles of one kind and difficulty.
pub(super) fn slot(kind: Kind, difficulty: Difficulty) -> String {
    format!("{}:{}", kind.as_str(), difficulty.as_str())
}

pub(super) fn index_open(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let record: PlayRecord = serde_json::from_str(field.value)?;
    let Some(packed) = record.puzzle.as_deref().filter(|_| record.is_open()) else { return Ok(Vec::new()) };
    let puzzle = Generated::unpack(packed)?.puzzle;
    Ok(vec![IndexEntry::new(OPEN.of(field.owner), slot(puzzle.kind, puzzle.difficulty), field.name)])
}

pub(super) fn index_unfinished(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    if !field.mentions("progress") {
        return Ok(Vec::new());
    }
    let version = serde_json::from_str::<PlayRecord>(field.value)?.unfinished_version();
    Ok(Vec::from_iter(
        version.map(|version| IndexEntry::new(UNFINISHED.of(field.owner), field.name, version)),
    ))
}

pub(super) fn index_skipped(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    if !field.mentions("skipped") {
        return Ok(Vec::new());
    }
    let record: PlayRecord = serde_json::from_str(field.value)?;
    Ok(record
        .skipped
        .map(|at| IndexEntry::new(SKIPPED.of(field.owner), field.name, at))
        .into_iter()
        .collect())
}
