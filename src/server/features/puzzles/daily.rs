//! The daily puzzles. The first request for one generates it, and what is stored first is everyone's.

use jiff::civil::{Date, Weekday};
use redis::Cmd;

use super::PLAYS;
use super::record::PlayRecord;
use crate::api::PuzzleId;
use crate::puzzle::{Difficulty, Kind};
use crate::server::store::{AppResult, Store, Stored};
use crate::server::web::sessions::Caller;

pub(super) fn id(kind: Kind, date: Date) -> AppResult<PuzzleId> {
    Ok(format!("daily-{}-{date}", kind.as_str()).try_into()?)
}

/// The date in a daily's id. Any other id has none.
pub(super) fn date_in(id: &PuzzleId) -> Option<Date> {
    let (_kind, date) = id.as_str().strip_prefix("daily-")?.split_once('-')?;
    date.parse().ok()
}

/// The first of today's dailies that the caller has not solved, going round from the kind `after`.
pub(super) async fn next_unsolved(
    store: &Store,
    caller: &Caller,
    after: Kind,
) -> AppResult<Option<PuzzleId>> {
    let kinds = Kind::ALL.into_iter().cycle().skip_while(|&kind| kind != after).skip(1).take(Kind::ALL.len());
    let ids = kinds.map(|kind| id(kind, caller.today)).collect::<AppResult<Vec<_>>>()?;
    let fields: Vec<&str> = ids.iter().map(PuzzleId::as_str).collect();
    let records: Vec<Option<Stored<PlayRecord>>> =
        store.query(&Cmd::hmget(PLAYS.of(caller.id()), fields)).await?;
    let unsolved = records
        .iter()
        .position(|record| record.as_ref().is_none_or(|Stored(record)| record.solved.is_none()));
    Ok(unsolved.map(|index| ids[index].clone()))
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
