//! A player's own part of the ledger.

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use jiff::civil::Date;
use serde::Deserialize;

use super::error::AppResult;
use super::extract::{Json, Query};
use super::ledger::{self, Entry, Place};
use super::sessions::Caller;
use super::state::App;
use super::store::keys;
use crate::api::ErrorCode;
use crate::api::history::{EntryKind, HISTORY, MAX_LIMIT, Page};

const DEFAULT_LIMIT: usize = 50;

pub(crate) fn router() -> Router<App> {
    Router::new().route(HISTORY, get(page))
}

#[derive(Deserialize)]
struct Selection {
    kind: Option<EntryKind>,
    from: Option<Date>,
    to: Option<Date>,
    cursor: Option<String>,
    limit: Option<usize>,
}

async fn page(
    State(app): State<App>,
    caller: Caller,
    Query(selection): Query<Selection>,
) -> AppResult<Json<Page>> {
    let limit = selection.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT);
    let bad_cursor = || ErrorCode::BadRequest.with("A cursor is the `next` of an earlier page.");
    let cursor = selection.cursor.map(|cursor| Place::parse(&cursor).ok_or_else(bad_cursor)).transpose()?;

    let calendar = &caller.league.calendar;
    let start_of = |date: Date| Place::before(calendar.start_of(date));
    let start = selection.from.map(start_of);
    let end = selection.to.and_then(|date| date.tomorrow().ok()).map(start_of);
    let bound = |place: Option<Place>, open: &str| {
        place.map_or(open.into(), |place| format!("({}", place.sortable()))
    };
    let (oldest, newest) = (bound(start, "-"), bound(end, "+"));
    let page_newest = bound(cursor.into_iter().chain(end).min(), "+");

    let index = keys::history(caller.id(), selection.kind);
    let mut lookup = redis::pipe();
    // One more than the page, to learn whether another follows.
    lookup.zrevrangebylex_limit(&index, page_newest, &oldest, 0, limit.cast_signed() + 1);
    let (places, total): (Vec<String>, u64) =
        app.store.batch(lookup.zlexcount(&index, &oldest, newest)).await?;

    let mut fetch = redis::pipe();
    for id in places.iter().take(limit).filter_map(|place| Place::parse(place)).map(Place::stream_id) {
        fetch.xrange(keys::LEDGER, &id, &id);
    }
    let entries: Vec<Vec<Entry>> = app.store.batch(&fetch).await?;
    Ok(Json(Page {
        entries: ledger::describe(&app.store, calendar, entries.into_iter().flatten().collect()).await?,
        next: (places.len() > limit).then(|| places[limit - 1].clone()),
        total,
    }))
}
