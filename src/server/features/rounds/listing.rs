//! The list of rounds.

use std::cmp::Reverse;

use axum::extract::State;
use jiff::{SignedDuration, Timestamp};
use redis::Cmd;
use serde::Deserialize;

use crate::api::RoundId;
use crate::api::rounds::{RoundList, RoundState, RoundSummary};
use crate::server::league::calendar::Calendar;
use crate::server::league::rounds::{ROUNDS, ROUNDS_BY_END, RoundRecord};
use crate::server::store::{AppResult, Stored};
use crate::server::web::events::ChangesIn;
use crate::server::web::extract::{Json, Query};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

const PAGE_SIZE: usize = 100;
/// How long before its start, and after its end, a round counts as current.
const CURRENT_MARGIN: SignedDuration = SignedDuration::from_hours(24);

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct ListQuery {
    #[serde(default)]
    current: bool,
    /// How many rounds to pass over, from the one that ends last.
    #[serde(default)]
    cursor: u32,
}

pub(super) async fn list(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<ListQuery>,
) -> AppResult<(ChangesIn, Json<RoundList>)> {
    let now = caller.now;
    let earliest_end = if query.current { now - CURRENT_MARGIN } else { Timestamp::MIN };
    let (offset, count) = (query.cursor as isize, PAGE_SIZE as isize + 1);
    let latest = Cmd::zrevrangebyscore_limit(
        ROUNDS_BY_END.name(),
        "+inf",
        earliest_end.as_millisecond(),
        offset,
        count,
    );
    let mut ids: Vec<RoundId> = app.store.query(&latest).await?;
    let next = (ids.len() > PAGE_SIZE).then(|| (query.cursor as usize + PAGE_SIZE).to_string());
    ids.truncate(PAGE_SIZE);

    let mut pipeline = redis::pipe();
    for id in &ids {
        pipeline.hget(ROUNDS.name(), id.as_str());
    }
    let records: Vec<Option<Stored<RoundRecord>>> = app.store.batch(&pipeline).await?;
    // A round that was deleted between the two reads has no record.
    let mut rounds: Vec<(RoundId, RoundRecord)> =
        ids.into_iter().zip(records).filter_map(|(id, record)| Some((id, record?.0))).collect();

    let soonest = rounds.iter().filter_map(|(_, record)| record.next_change(now)).min();
    let changes_in = soonest.and_then(|change| u64::try_from(change.duration_since(now).as_millis()).ok());
    rounds.retain(|(_, record)| !query.current || record.starts <= now + CURRENT_MARGIN);
    rounds.sort_by_key(|(_, record)| {
        (
            record.state(now) != RoundState::Open,
            record.next_change(now).unwrap_or(Timestamp::MAX),
            Reverse(record.ends),
        )
    });
    let calendar = &caller.league.calendar;
    let rounds = rounds.iter().map(|(id, record)| summary(id, record, now, calendar)).collect();
    Ok((ChangesIn(changes_in), Json(RoundList { rounds, next })))
}

pub(super) fn summary(
    id: &RoundId,
    record: &RoundRecord,
    now: Timestamp,
    calendar: &Calendar,
) -> RoundSummary {
    RoundSummary {
        id: id.clone(),
        title: record.title.clone(),
        state: record.state(now),
        starts_at: calendar.format(record.starts),
        ends_at: calendar.format(record.ends),
        when: record.describe_state(now, calendar),
    }
}
