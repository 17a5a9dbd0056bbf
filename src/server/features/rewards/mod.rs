//! Listing and claiming rewards, and the daily bonus.

mod bonus;
mod claim_all;

use std::time::Duration;

use axum::extract::State;
use http::Method;

use crate::api::RewardId;
use crate::api::rewards::{CLAIM, CLAIMS, DAILY_BONUS, Paid, REWARDS, Unclaimed};
use crate::dedup::Policy;
use crate::server::league::rewards;
use crate::server::store::{AppResult, Key, keys};
use crate::server::web::extract::{Json, Path};
use crate::server::web::limits::Cost;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes).storing(&KEYS);

keys! {
    /// Exists if a player was shown the bonus of a date.
    BONUS_OFFER = Key::passing("offer:{player}:{date}");
}

const LISTED: isize = 100;

fn routes() -> Routes {
    let once_per_date = Policy::combination(Duration::from_hours(24), "daily-bonus", bonus::period);
    Routes::default()
        .read(REWARDS, unclaimed)
        .write(Method::POST, CLAIM, claim, Policy::client_or_derived(Duration::from_mins(10)))
        .write(Method::POST, CLAIMS, claim_all::claim_all, Policy::client_or_derived(Duration::from_mins(10)))
        .costing(Cost::HEAVY)
        .write(Method::POST, DAILY_BONUS, bonus::claim, once_per_date)
}

async fn unclaimed(State(app): State<App>, caller: Caller) -> AppResult<Json<Unclaimed>> {
    let (rewards, total) = rewards::unclaimed(&app.store, caller.id(), LISTED).await?;
    Ok(Json(Unclaimed { rewards, total, bonus: bonus::offer(&app.store, &caller).await? }))
}

async fn claim(State(app): State<App>, caller: Caller, Path(id): Path<RewardId>) -> AppResult<Json<Paid>> {
    Ok(Json(rewards::claim(&app.store, caller.id(), &id, caller.today).await?.paid()))
}
