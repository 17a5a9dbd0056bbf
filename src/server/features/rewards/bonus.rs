//! The daily bonus: once per player and league date.

use axum::extract::State;
use http::request::Parts;
use jiff::civil::Date;
use serde::Serialize;

use super::{BONUS_OFFER, KEYS};
use crate::api::history::EntryKind;
use crate::api::rewards::{BonusClaim, DailyBonus, Paid};
use crate::api::{ErrorCode, Points};
use crate::server::league::keys::CAUSES;
use crate::server::league::ledger::{self, Draft, LedgerEntry, Posting, Reason};
use crate::server::store::AppResult;
use crate::server::store::{Store, script};
use crate::server::web::extract::{Json, parse_json};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

const POINTS: Points = Points(5);
/// How long after the player saw a bonus their claim of it may arrive.
const OFFER_SECS: u64 = 7 * 24 * 3600;

#[derive(Serialize)]
struct ClaimBonus {
    draft: Draft,
    date: Date,
}
script!(ClaimBonus => LedgerEntry, "bonus.lua", [KEYS, ledger::LUA]);

/// For the dedup layer: the date whose bonus a request asks for.
pub(super) fn period(request: &Parts, body: &[u8]) -> Option<String> {
    let claim = parse_json(body).ok()?;
    let date = date_of(&claim, request.extensions.get()?).ok()?;
    Some(date.to_string())
}

pub(super) fn date_of(claim: &BonusClaim, caller: &Caller) -> AppResult<Date> {
    let date = claim.date.as_deref().map_or(Ok(caller.today), str::parse);
    Ok(date.map_err(|_| ErrorCode::BadRequest.with("A date is written YYYY-MM-DD."))?)
}

fn cause(date: Date) -> String {
    format!("bonus:{date}")
}

/// Today's bonus. Having seen it, the player may have their claim arrive after midnight.
pub(super) async fn offer(store: &Store, caller: &Caller) -> AppResult<DailyBonus> {
    let offer = BONUS_OFFER.of(format_args!("{}:{}", caller.id(), caller.today));
    let mut pipeline = redis::pipe();
    pipeline.cmd("SET").arg((offer, 1, "NX", "EX", OFFER_SECS)).ignore();
    let (claimed,) = store.batch(pipeline.hexists(CAUSES.of(caller.id()), cause(caller.today))).await?;
    Ok(DailyBonus { date: caller.today.to_string(), points: POINTS, claimed })
}

pub(super) async fn claim(
    State(app): State<App>,
    caller: Caller,
    Json(claim): Json<BonusClaim>,
) -> AppResult<Json<Paid>> {
    let date = date_of(&claim, &caller)?;
    Ok(Json(pay(&app.store, &caller, date).await?))
}

/// Pays the bonus of `date`, or returns the payment that has been made.
pub(super) async fn pay(store: &Store, caller: &Caller, date: Date) -> AppResult<Paid> {
    let reason = Reason::Bonus(date);
    let posting = Posting::new(caller.id(), EntryKind::DailyBonus, POINTS, caller.today, cause(date), reason);
    Ok(store.run(&ClaimBonus { draft: posting.draft(), date }).await?.paid())
}
