//! The append-only ledger: the one source of every score and balance.

mod account;
mod audit;
mod entry;
mod reason;
mod rebuild;
mod snapshot;

use std::ops::RangeInclusive;

use anyhow::Context;
pub(crate) use audit::audit;
pub(crate) use entry::{Draft, LedgerEntry, Posting};
use futures_util::{Stream, StreamExt, stream};
use jiff::civil::Date;
pub(crate) use reason::{Reason, Solve};
pub(crate) use rebuild::{rebuild_accounts, rebuild_causes};
use redis::Cmd;

use super::calendar::Calendar;
use super::keys::{HISTORY, LEDGER};
use super::{boards, players};
use crate::api::UserId;
use crate::api::history::{EntryKind, HistoryEntry};
use crate::server::store::{AppResult, Lua, Store};

/// The Lua functions with which a script reads and appends to the ledger.
pub(crate) static LUA: Lua = Lua::new(include_str!("ledger.lua"), &[&boards::LUA]);

/// How many entries are read at a time.
const BATCH: u64 = 1000;
/// How many batches Redis is asked for at once, so that it works while the caller does.
const READ_AHEAD: usize = 2;

/// Reads the entries with these sequence numbers, a batch at a time.
pub(crate) fn read(
    store: &Store,
    sequences: RangeInclusive<u64>,
) -> impl Stream<Item = AppResult<Vec<LedgerEntry>>> + use<> {
    let (store, last) = (store.clone(), *sequences.end());
    let read_from = move |first: u64| {
        let (start, end) = (stream_id(first), stream_id(first + BATCH - 1));
        let range = Cmd::xrange_count(LEDGER.name(), start, end, BATCH.min(last - first + 1));
        let store = store.clone();
        let reading = tokio::spawn(async move { store.query(&range).await });
        async { Ok(reading.await??) }
    };
    stream::iter(sequences.step_by(BATCH as usize)).map(read_from).buffered(READ_AHEAD)
}

fn stream_id(sequence: u64) -> String {
    format!("0-{sequence}")
}

/// The sequence number of the newest entry.
pub(crate) async fn length(store: &Store) -> AppResult<u64> {
    Ok(store.query(&Cmd::xlen(LEDGER.name())).await?)
}

/// The league date of the first entry.
pub(crate) async fn first_date(store: &Store) -> AppResult<Option<Date>> {
    Ok(entries(store, &[1]).await?.first().map(|first| first.posting.date))
}

/// The sequence numbers of a player's latest `count` entries of one kind, newest first.
pub(crate) async fn latest(
    store: &Store,
    user: &UserId,
    kind: EntryKind,
    count: isize,
) -> AppResult<Vec<u64>> {
    history(store, user, kind.as_str(), -count, count).await
}

/// The sequence numbers in a stretch of the player's history with this `name`, newest first. A negative `start`
/// counts from its end.
pub(crate) async fn history(
    store: &Store,
    user: &UserId,
    name: &str,
    start: isize,
    length: isize,
) -> AppResult<Vec<u64>> {
    if length == 0 {
        return Ok(Vec::new());
    }
    let stretch = Cmd::lrange(HISTORY.of(format_args!("{user}:{name}")), start, start + length - 1);
    let items: Vec<String> = store.query(&stretch).await?;
    let sequences = items.iter().rev().map(|item| item.split_once(':')?.1.parse().ok());
    Ok(sequences.collect::<Option<_>>().context("a history has an item that is not valid")?)
}

/// Reads the entries with these sequence numbers, in one round trip.
pub(crate) async fn entries(store: &Store, sequences: &[u64]) -> AppResult<Vec<LedgerEntry>> {
    let (ledger, mut pipeline) = (LEDGER.name(), redis::pipe());
    for id in sequences.iter().copied().map(stream_id) {
        pipeline.xrange(&ledger, &id, &id);
    }
    let entries: Vec<Vec<LedgerEntry>> = store.batch(&pipeline).await?;
    Ok(entries.into_iter().flatten().collect())
}

/// Entries as people read them. A gift names the other player as they are called now.
pub(crate) async fn describe(
    store: &Store,
    calendar: &Calendar,
    entries: Vec<LedgerEntry>,
) -> AppResult<Vec<HistoryEntry>> {
    let others = entries.iter().filter_map(|entry| entry.posting.reason.other_player().cloned());
    let names = players::names(store, others.collect()).await?;
    let describe = |LedgerEntry { sequence, at, posting, balance }| HistoryEntry {
        sequence,
        at: calendar.format(at),
        note: posting.reason.note(&names),
        id: posting.id,
        kind: posting.kind,
        points: posting.points,
        balance,
    };
    Ok(entries.into_iter().map(describe).collect())
}
