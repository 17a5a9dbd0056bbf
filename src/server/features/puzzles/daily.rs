//! The daily puzzles. The first request for one generates it, and what is stored first is everyone's.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use redis::Cmd;

use super::record::PlayRecord;
use super::{DAILY_FINISHERS, DAILY_TIMES, PLAYS, SHARED_PUZZLES};
use crate::api::PuzzleId;
use crate::api::puzzles::Listing;
use crate::puzzle::{Difficulty, Generated, Kind};
use crate::server::league::League;
use crate::server::store::{AppResult, IndexEntry, RecordField, Store, Stored};
use crate::server::web::sessions::Caller;

/// How many days back the archive goes.
const ARCHIVE_DAYS: i32 = 365;
/// More hints than a table tells apart.
const HINTS_PER_SECOND: i64 = 1000;

pub(crate) fn id(kind: Kind, date: Date) -> AppResult<PuzzleId> {
    Ok(format!("daily-{}-{date}", kind.as_str()).try_into()?)
}

/// The kind and date in a daily's id. Any other id has none.
pub(crate) fn parse(id: &PuzzleId) -> Option<(Kind, Date)> {
    let (kind, date) = id.as_str().strip_prefix("daily-")?.split_once('-')?;
    let kind = Kind::ALL.into_iter().find(|known| known.as_str() == kind)?;
    // A date has other spellings, which must not become further dailies of that day.
    let date = date.parse().ok().filter(|parsed: &Date| parsed.to_string() == date)?;
    Some((kind, date))
}

/// Whether the dailies of `date` can be made if nobody has opened them yet.
pub(crate) fn is_offered(date: Date, today: Date) -> bool {
    (today.saturating_sub(ARCHIVE_DAYS.days())..=today).contains(&date)
}

/// Unless the host has chosen a difficulty, the week starts gently and ends with a challenge.
pub(super) fn difficulty(league: &League, date: Date) -> Difficulty {
    league.daily_difficulty.unwrap_or(match date.weekday() {
        Weekday::Monday => Difficulty::Easy,
        Weekday::Tuesday | Weekday::Wednesday | Weekday::Thursday => Difficulty::Medium,
        Weekday::Friday | Weekday::Saturday => Difficulty::Hard,
        Weekday::Sunday => Difficulty::Expert,
    })
}

/// A daily, if anyone has opened it.
pub(crate) async fn load(store: &Store, id: &PuzzleId) -> AppResult<Option<Generated>> {
    let packed: Option<String> = store.query(&Cmd::hget(SHARED_PUZZLES.name(), id.as_str())).await?;
    Ok(packed.as_deref().map(Generated::unpack).transpose().map_err(anyhow::Error::from)?)
}

/// The dailies of each of `dates`, as the caller stands with them.
pub(crate) async fn listings(store: &Store, caller: &Caller, dates: &[Date]) -> AppResult<Vec<Listing>> {
    let mut listings = Vec::new();
    for &date in dates {
        for kind in Kind::ALL {
            let (id, difficulty) = (id(kind, date)?, difficulty(&caller.league, date));
            listings.push(Listing { id, kind, difficulty, date: Some(date.to_string()), solved: false });
        }
    }
    if listings.is_empty() {
        return Ok(listings);
    }
    let ids: Vec<&str> = listings.iter().map(|listing| listing.id.as_str()).collect();
    let mut read = redis::pipe();
    read.hmget(PLAYS.of(caller.id()), &ids).hmget(SHARED_PUZZLES.name(), &ids);
    let (records, made): (Vec<Option<Stored<PlayRecord>>>, Vec<Option<String>>) = store.batch(&read).await?;

    for ((listing, record), packed) in listings.iter_mut().zip(records).zip(made) {
        listing.solved = record.is_some_and(|Stored(record)| record.solved.is_some());
        // One that has been made keeps its difficulty, whatever the host chooses later.
        if let Some(packed) = packed {
            listing.difficulty = Generated::unpack(&packed).map_err(anyhow::Error::from)?.puzzle.difficulty;
        }
    }
    Ok(listings)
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

/// One player's result for a daily.
#[derive(Clone, Copy)]
pub(crate) struct DailyTime {
    pub seconds: u32,
    pub hints: u32,
}

impl DailyTime {
    /// A daily has a time if it was begun on its own day and has been solved.
    pub(super) fn of(record: &PlayRecord) -> Option<Self> {
        Some(Self { seconds: record.seconds().filter(|_| record.on_its_day)?, hints: record.hints })
    }

    /// Its score in `DAILY_TIMES`, which sorts by time and then by hints.
    pub(super) fn score(self) -> i64 {
        i64::from(self.seconds) * HINTS_PER_SECOND + i64::from(self.hints).min(HINTS_PER_SECOND - 1)
    }

    pub fn from_score(score: i64) -> Self {
        Self { seconds: (score / HINTS_PER_SECOND) as u32, hints: (score % HINTS_PER_SECOND) as u32 }
    }
}

pub(super) fn index_time(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let entry =
        |(_, time): (_, DailyTime)| IndexEntry::new(DAILY_TIMES.of(field.name), field.owner, time.score());
    Ok(Vec::from_iter(timed_daily(field)?.map(entry)))
}

pub(super) fn index_finisher(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let entry = |(date, _): (Date, _)| IndexEntry::new(DAILY_FINISHERS.of(date), field.owner, "true");
    Ok(Vec::from_iter(timed_daily(field)?.map(entry)))
}

/// The date and the time, if this is the play record of a daily that has one.
fn timed_daily(field: RecordField<'_>) -> anyhow::Result<Option<(Date, DailyTime)>> {
    if !field.mentions("on_its_day") {
        return Ok(None);
    }
    let Some((_, date)) = parse(&field.name.to_owned().try_into()?) else { return Ok(None) };
    Ok(DailyTime::of(&serde_json::from_str(field.value)?).map(|time| (date, time)))
}
