//! The daily puzzles. The first request for one generates it, and what is stored first is everyone's.

use jiff::civil::{Date, Weekday};

use crate::api::PuzzleId;
use crate::puzzle::{Difficulty, Kind};
use crate::server::store::AppResult;

pub(super) fn id(kind: Kind, date: Date) -> AppResult<PuzzleId> {
    Ok(format!("daily-{}-{date}", kind.as_str()).try_into()?)
}

/// The date in a daily's id. Any other id has none.
pub(super) fn date_in(id: &PuzzleId) -> Option<Date> {
    let (_kind, date) = id.as_str().strip_prefix("daily-")?.split_once('-')?;
    date.parse().ok()
}

/// The week starts gently and ends with a challenge.
pub(super) fn difficulty(date: Date) -> Difficulty {
    match date.weekday() {
        Weekday::Monday => Difficulty::Easy,
        Weekday::Tuesday | Weekday::Wednesday | Weekday::Thursday => Difficulty::Medium,
        Weekday::Friday | Weekday::Saturday => Difficulty::Hard,
        Weekday::Sunday => Difficulty::Expert,
    }
}
