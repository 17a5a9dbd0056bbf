//! The dedup layer in this app: how long each route's responses are kept, and under which key.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use http::Method;
use http::request::Parts;

use super::error::{AppError, AppResult};
use super::extract::{Json, Path, parse_json};
use super::rewards::bonus;
use super::sessions::Caller;
use super::state::App;
use crate::api::{self, ErrorCode, flow, friends, gifts, host, me, puzzles, rewards};
use crate::dedup::{DedupLayer, Policy, Refusal, Revision};
use crate::protocol::{IdempotencyKey, InvalidKey, RequestRecord};

const MINUTE: Duration = Duration::from_mins(1);
const HOUR: Duration = Duration::from_hours(1);
const DAY: Duration = Duration::from_hours(24);

pub(crate) fn layer(app: &App) -> DedupLayer {
    let any_key = Policy::client_or_derived;
    let profile = revision(|caller| caller.player.version);
    let friendships = revision(|caller| caller.player.friends_version);
    let settings = revision(|caller| caller.league.version);
    let moderation = revision(|caller| caller.league.moderation);

    app.dedup
        .layer(|parts| parts.extensions.get().map(scope))
        .route(Method::POST, puzzles::SUBMISSIONS, any_key(5 * MINUTE))
        .route(Method::POST, rewards::CLAIM, any_key(10 * MINUTE))
        .route(Method::POST, friends::REQUESTS, any_key(HOUR).until_revised(friendships))
        .route(Method::PUT, me::ME, any_key(MINUTE).until_revised(profile))
        .route(Method::POST, rewards::DAILY_BONUS, Policy::combination(DAY, "daily-bonus", bonus_date))
        .route(Method::POST, gifts::TRANSFERS, Policy::client_key(DAY))
        .route(Method::POST, host::CORRECTIONS, Policy::client_key(DAY))
        .route(Method::PUT, host::LEAGUE, any_key(MINUTE).until_revised(settings))
        .route(Method::PATCH, host::PLAYER, any_key(MINUTE).until_revised(moderation))
        .route(Method::POST, flow::BRIEF_COUNTER, any_key(Duration::from_millis(flow::BRIEF_WINDOW_MS)))
        // A hint is counted once by the game itself, and quotes a price that later hints change.
        .route(Method::POST, puzzles::HINTS, Policy::read_only())
        .default_policy(any_key(5 * MINUTE))
        .render(render)
}

/// Whose records a caller's are. With the epoch in it, none outlives a restore.
pub(crate) fn scope(caller: &Caller) -> String {
    format!("{}.{}", caller.id(), caller.league.epoch)
}

fn revision(of: fn(&Caller) -> u64) -> impl Fn(&Parts) -> Option<Revision> {
    move |parts| parts.extensions.get().map(of).map(Revision)
}

fn bonus_date(parts: &Parts, body: &[u8]) -> Option<String> {
    Some(bonus::date_of(&parse_json(body).ok()?, parts.extensions.get()?).ok()?.to_string())
}

fn render(refusal: Refusal) -> Response {
    let code = ErrorCode::from_name(refusal.code()).unwrap_or(ErrorCode::BadRequest);
    AppError::from(code.with(refusal.to_string())).into_response()
}

/// The route by which a tracker learns what became of a request.
pub(crate) fn router() -> Router<App> {
    Router::new().route(api::REQUEST, get(look_up))
}

async fn look_up(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
) -> AppResult<Json<RequestRecord>> {
    let key: IdempotencyKey =
        key.parse().map_err(|error: InvalidKey| ErrorCode::InvalidKey.with(error.to_string()))?;
    Ok(Json(app.dedup.look_up(&scope(&caller), key.as_str()).await))
}
