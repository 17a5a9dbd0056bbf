//! The daily bonus: once per player and league date.

use axum::extract::State;
use jiff::civil::Date;
use serde_json::json;

use crate::api::history::EntryKind;
use crate::api::rewards::{BonusClaim, DailyBonus, Paid};
use crate::api::{ErrorCode, Points};
use crate::server::error::AppResult;
use crate::server::extract::Json;
use crate::server::ledger::{Entry, LEDGER_LUA, Posting};
use crate::server::sessions::Caller;
use crate::server::state::App;
use crate::server::store::{Script, Store, keys};

const POINTS: Points = 5;
/// How long after the player saw a bonus their claim of it may arrive.
const OFFER_SECS: u64 = 7 * 24 * 3600;

static CLAIM: Script = Script::new(&[LEDGER_LUA, include_str!("bonus.lua")]);

/// The date whose bonus `claim` asks for.
pub(crate) fn date_of(claim: &BonusClaim, caller: &Caller) -> AppResult<Date> {
    let date = claim.date.as_deref().map_or(Ok(caller.today), str::parse);
    Ok(date.map_err(|_| ErrorCode::BadRequest.with("A date is written YYYY-MM-DD."))?)
}

fn cause(date: Date) -> String {
    format!("bonus:{date}")
}

/// Today's bonus. Having seen it, the player may have their claim arrive after midnight.
pub(super) async fn offer(store: &Store, caller: &Caller) -> AppResult<DailyBonus> {
    let mut pipeline = redis::pipe();
    pipeline
        .cmd("SET")
        .arg((keys::bonus_offer(caller.id(), caller.today), 1, "NX", "EX", OFFER_SECS))
        .ignore();
    let (claimed,) = store.batch(pipeline.hexists(keys::causes(caller.id()), cause(caller.today))).await?;
    Ok(DailyBonus { date: caller.today.to_string(), points: POINTS, claimed })
}

pub(super) async fn claim(
    State(app): State<App>,
    caller: Caller,
    Json(claim): Json<BonusClaim>,
) -> AppResult<Json<Paid>> {
    let date = date_of(&claim, &caller)?;
    let posting = Posting::new(caller.id(), EntryKind::DailyBonus, POINTS, caller.today, cause(date));
    let args = json!({ "draft": Posting { note: date.to_string(), ..posting }.draft(), "date": date });
    Ok(Json(CLAIM.run::<Entry>(&app.store, args).await?.paid()))
}
