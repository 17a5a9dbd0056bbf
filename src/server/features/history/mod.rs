//! A player's own part of the ledger.

use axum::extract::State;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::api::history::{EntryKind, HISTORY, MAX_LIMIT, Page};
use crate::api::{ErrorCode, UserId};
use crate::server::league::{self, ledger};
use crate::server::store::{AppResult, script};
use crate::server::web::extract::{Json, Query};
use crate::server::web::limits::Cost;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes);

const DEFAULT_LIMIT: usize = 50;
/// A cursor is this and a sequence number.
const CURSOR_PREFIX: &str = "before-";

fn routes() -> Routes {
    Routes::default().read(HISTORY, page).costing(Cost::HEAVY)
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Selection {
    kind: Option<EntryKind>,
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    from: Option<Date>,
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    to: Option<Date>,
    cursor: Option<String>,
    limit: Option<usize>,
}

#[derive(Serialize)]
struct FindPage<'a> {
    user: &'a UserId,
    kind: &'static str,
    /// The first second that counts.
    from: Option<i64>,
    /// The first second that no longer counts.
    before: Option<i64>,
    /// The sequence number below which the page starts.
    cursor: Option<u64>,
    count: usize,
}
script!(FindPage<'_> => (isize, isize, u64), "page.lua", [league::keys::KEYS]);

async fn page(
    State(app): State<App>,
    caller: Caller,
    Query(selection): Query<Selection>,
) -> AppResult<Json<Page>> {
    let limit = selection.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT);
    let calendar = &caller.league.calendar;
    let start_of = |date: Date| calendar.start_of(date).as_second();
    let find = FindPage {
        user: caller.id(),
        kind: selection.kind.map_or("all", EntryKind::as_str),
        from: selection.from.map(start_of),
        before: selection.to.and_then(|date| date.tomorrow().ok()).map(start_of),
        cursor: selection.cursor.as_deref().map(parse_cursor).transpose()?,
        // One more than the page is asked for, to learn whether another page follows.
        count: limit + 1,
    };
    let (start, length, total) = app.store.run_unmarked(&find).await?;
    // A history only grows, so the positions still hold.
    let mut sequences = ledger::history(&app.store, caller.id(), find.kind, start, length).await?;
    let next = (sequences.len() > limit).then(|| format!("{CURSOR_PREFIX}{}", sequences[limit - 1]));
    sequences.truncate(limit);

    let entries = ledger::entries(&app.store, &sequences).await?;
    Ok(Json(Page { entries: ledger::describe(&app.store, calendar, entries).await?, next, total }))
}

fn parse_cursor(cursor: &str) -> AppResult<u64> {
    let sequence = cursor.strip_prefix(CURSOR_PREFIX).and_then(|sequence| sequence.parse().ok());
    Ok(sequence.ok_or_else(|| ErrorCode::BadRequest.with("A cursor is the `next` of an earlier page."))?)
}
