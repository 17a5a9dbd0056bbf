//! The append-only ledger: the one source of every score and balance.

pub(crate) mod check;
mod place;

use jiff::civil::Date;
use redis::{Cmd, FromRedisValue, ParsingError, Value};
use serde::{Deserialize, Serialize};

pub(crate) use place::Place;

use super::error::AppResult;
use super::league::calendar::{Calendar, monday};
use super::players;
use super::store::{Store, keys};
use crate::api::history::{self, EntryKind};
use crate::api::rewards::Paid;
use crate::api::{Points, Receipt, ReceiptId, UserId};

/// The Lua functions with which a script reads and appends to the ledger.
pub(crate) const LEDGER_LUA: &str = include_str!("ledger.lua");

/// How many entries are read at a time.
const BATCH: usize = 1000;

/// One movement of one player's points.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Posting {
    pub id: ReceiptId,
    pub user: UserId,
    pub kind: EntryKind,
    pub points: Points,
    /// Its league date, which a later change of time zone leaves alone.
    pub date: Date,
    /// What it pays for. Each cause moves a player's points at most once.
    pub cause: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The other player of a gift, or the host behind a correction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<UserId>,
    /// The digest of the request, where the cause is an idempotency key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
}

/// A [`Posting`] as the Lua function `post` takes it.
#[derive(Serialize)]
pub(crate) struct Draft {
    posting: Posting,
    at: i64,
    /// Absent if it does not count for the score.
    #[serde(skip_serializing_if = "Option::is_none")]
    week: Option<Date>,
}

impl Posting {
    pub fn new(user: &UserId, kind: EntryKind, points: Points, date: Date, cause: String) -> Self {
        let (id, user) = (ReceiptId::random(), user.clone());
        Self { id, user, kind, points, date, cause, note: String::new(), other: None, request: None }
    }

    /// The week for whose leaderboard it counts.
    pub fn week(&self) -> Option<Date> {
        self.kind.counts_for_score().then(|| monday(self.date))
    }

    pub fn draft(self) -> Draft {
        self.draft_at(jiff::Timestamp::now().as_millisecond())
    }

    pub fn draft_at(self, millisecond: i64) -> Draft {
        Draft { week: self.week(), posting: self, at: millisecond }
    }
}

/// A [`Posting`] in the ledger.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub place: Place,
    pub posting: Posting,
    /// The player's balance after it.
    pub balance: Points,
}

impl Entry {
    pub fn paid(self) -> Paid {
        let receipt = Receipt { id: self.posting.id, sequence: self.place.sequence };
        Paid { receipt, points: self.posting.points, balance: self.balance }
    }
}

impl FromRedisValue for Entry {
    fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
        let (id, (_, posting, _, balance)): (String, (Value, Vec<u8>, Value, Points)) =
            redis::from_redis_value(value)?;
        Ok(Self {
            place: Place::parse(&id).ok_or("a ledger entry has a bad id")?,
            posting: serde_json::from_slice(&posting)
                .map_err(|error| format!("ledger entry {id}: {error}"))?,
            balance,
        })
    }
}

/// Reads the ledger from its start, a batch at a time.
#[derive(Default)]
pub(crate) struct Reader {
    last: Place,
}

impl Reader {
    /// The next entries, up to the one with the sequence number `end`. `None` once that is reached.
    pub async fn next(&mut self, store: &Store, end: u64) -> AppResult<Option<Vec<Entry>>> {
        let count = end.saturating_sub(self.last.sequence).min(BATCH as u64);
        if count == 0 {
            return Ok(None);
        }
        let after = format!("({}", self.last.stream_id());
        let entries: Vec<Entry> = store.query(&Cmd::xrange_count(keys::LEDGER, after, "+", count)).await?;
        let Some(last) = entries.last() else { return Ok(None) };
        self.last = last.place;
        Ok(Some(entries))
    }
}

/// The sequence number of the newest entry.
pub(crate) async fn length(store: &Store) -> AppResult<u64> {
    Ok(store.query(&Cmd::xlen(keys::LEDGER)).await?)
}

/// Entries as people read them. A gift names the other player as they are called now.
pub(crate) async fn describe(
    store: &Store,
    calendar: &Calendar,
    entries: Vec<Entry>,
) -> AppResult<Vec<history::Entry>> {
    let counterpart = |entry: &Entry| entry.posting.other.clone().filter(|_| entry.posting.note.is_empty());
    let names = players::names(store, entries.iter().filter_map(counterpart).collect()).await?;
    let describe = |entry: Entry| history::Entry {
        sequence: entry.place.sequence,
        at: calendar.format(entry.place.time()),
        note: counterpart(&entry).and_then(|other| names.get(&other).cloned()).unwrap_or(entry.posting.note),
        id: entry.posting.id,
        kind: entry.posting.kind,
        points: entry.posting.points,
        balance: entry.balance,
    };
    Ok(entries.into_iter().map(describe).collect())
}
