//! The Flow page's experiments. Each touches only the caller's own counter or sign-in.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use http::{HeaderMap, StatusCode};
use redis::Cmd;
use serde_json::json;

use super::error::AppResult;
use super::extract::Json;
use super::secret;
use super::sessions::{Caller, access_token};
use super::state::App;
use super::store::{Script, keys};
use crate::api::ErrorCode;
use crate::api::flow::{self, Counter, Increment, MAX_DELAY_MS};

const COUNTER_SECS: u32 = 24 * 3600;

static INCREMENT: Script = Script::new(&[include_str!("increment.lua")]);

pub(crate) fn router() -> Router<App> {
    Router::new().route(flow::COUNTER, get(read).post(increment)).route(flow::BRIEF_COUNTER, post(increment))
}

/// The routes that stay outside the dedup layer, since each call is about the token that it carries.
pub(crate) fn sign_in_router() -> Router<App> {
    Router::new().route(flow::EXPIRE_TOKEN, post(expire_token)).route(flow::EXPIRE_SOON, post(expire_soon))
}

async fn read(State(app): State<App>, caller: Caller) -> AppResult<Json<Counter>> {
    let count: Option<u64> = app.store.query(&Cmd::get(keys::counter(caller.id()))).await?;
    Ok(Json(Counter { count: count.unwrap_or(0) }))
}

/// Counts every time that it runs, so a duplicate that got past the layer would show.
async fn increment(
    State(app): State<App>,
    caller: Caller,
    Json(Increment { by, delay_ms, .. }): Json<Increment>,
) -> AppResult<Json<Counter>> {
    if delay_ms > MAX_DELAY_MS {
        return Err(ErrorCode::InvalidValue.with(format!("A delay is {MAX_DELAY_MS} ms at most.")).into());
    }
    tokio::time::sleep(Duration::from_millis(delay_ms)).await;
    let args = json!({ "user": caller.id(), "run": secret::token(), "by": by, "secs": COUNTER_SECS });
    Ok(Json(Counter { count: INCREMENT.run(&app.store, args).await? }))
}

async fn expire_token(State(app): State<App>, headers: HeaderMap) -> AppResult<StatusCode> {
    let token = access_token(&app, &headers).ok_or(ErrorCode::SessionExpired)?;
    app.store.query::<()>(&Cmd::del(keys::access(&secret::digest(&token)))).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The deadline really moves, so a warning that is ignored ends the sign-in as any other does.
async fn expire_soon(State(app): State<App>, caller: Caller) -> AppResult<StatusCode> {
    let (session, secs) = (keys::session(&caller.session), app.settings.session_warning_secs);
    if secs == 0 {
        return Err(ErrorCode::InvalidValue.with("This league gives no warning.").into());
    }
    app.store.query::<()>(redis::cmd("EXPIRE").arg((session, secs, "LT"))).await?;
    Ok(StatusCode::NO_CONTENT)
}
