//! The guided first puzzles. Each is shared like a daily, and pays once like any easy puzzle.

use crate::api::puzzles::lesson_id;
use crate::api::{Points, PuzzleId};
use crate::puzzle::Kind;
use crate::server::store::AppResult;

/// A player is offered the lessons ahead of other puzzles until they have earned this much.
pub(super) const NEWCOMER_SCORE: Points = Points(50);

pub(super) fn id(kind: Kind) -> AppResult<PuzzleId> {
    Ok(lesson_id(kind).try_into()?)
}

/// The kind whose lesson has this id.
pub(super) fn kind_in(id: &PuzzleId) -> Option<Kind> {
    Kind::ALL.into_iter().find(|&kind| lesson_id(kind) == id.as_str())
}
