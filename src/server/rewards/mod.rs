//! Rewards: earned by a solve, paid by a claim.

pub(crate) mod bonus;
pub(crate) mod streak;

use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use redis::Cmd;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::error::AppResult;
use super::extract::{Json, Path};
use super::ledger::{Entry, LEDGER_LUA, Posting};
use super::secret;
use super::sessions::Caller;
use super::state::App;
use super::store::{Script, keys};
use crate::api::history::EntryKind;
use crate::api::rewards::{CLAIM, DAILY_BONUS, Paid, REWARDS, Reward, Unclaimed};
use crate::api::{Points, PuzzleId, RewardId, UserId};

const LISTED: isize = 100;

static CLAIM_REWARD: Script = Script::new(&[LEDGER_LUA, include_str!("claim.lua")]);

pub(crate) fn router() -> Router<App> {
    Router::new()
        .route(REWARDS, get(unclaimed))
        .route(CLAIM, post(claim))
        .route(DAILY_BONUS, post(bonus::claim))
}

/// A reward as Redis holds it. It never changes; the ledger tells whether it has been paid.
#[derive(Serialize, Deserialize)]
pub(crate) struct Earned {
    pub points: Points,
    pub note: String,
    /// When, in milliseconds.
    pub at: i64,
}

/// The id of the one reward that `user` can earn with `puzzle`.
pub(crate) fn id_for(user: &UserId, puzzle: &PuzzleId) -> AppResult<RewardId> {
    Ok(secret::digest(&format!("{user}:{puzzle}")).try_into()?)
}

/// Reads a stored [`Earned`].
pub(crate) fn parse(id: RewardId, stored: &str) -> AppResult<Reward> {
    let Earned { points, note, .. } = serde_json::from_str(stored)?;
    Ok(Reward { id, points, note })
}

async fn unclaimed(State(app): State<App>, caller: Caller) -> AppResult<Json<Unclaimed>> {
    let index = keys::unclaimed(caller.id());
    let (ids, total): (Vec<String>, u64) =
        app.store.batch(redis::pipe().zrevrange(&index, 0, LISTED - 1).zcard(&index)).await?;
    let mut rewards = Vec::new();
    if !ids.is_empty() {
        let stored: Vec<String> = app.store.query(&Cmd::hmget(keys::rewards(caller.id()), &ids)).await?;
        for (id, stored) in ids.into_iter().zip(stored) {
            rewards.push(parse(id.try_into()?, &stored)?);
        }
    }
    Ok(Json(Unclaimed { rewards, total, bonus: bonus::offer(&app.store, &caller).await? }))
}

async fn claim(State(app): State<App>, caller: Caller, Path(id): Path<RewardId>) -> AppResult<Json<Paid>> {
    // The script fills in the points and the note, which saves a round trip.
    let posting = Posting::new(caller.id(), EntryKind::Reward, 0, caller.today, id.to_string());
    let entry: Entry = CLAIM_REWARD.run(&app.store, json!({ "draft": posting.draft() })).await?;
    Ok(Json(entry.paid()))
}
