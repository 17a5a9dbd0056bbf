//! Every route, by what stands in front of it.

use axum::Router;
use axum::extract::State;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, get};

use super::error::{AppError, AppResult};
use super::league::League;
use super::sessions::middleware::{finish_logout, require_caller};
use super::state::App;
use super::transactions::{corrections, gifts};
use super::{
    accounts, assets, flow, friends, guards, history, host, leaderboard, pages, profile, puzzles, rewards,
    sessions, windows,
};
use crate::api::{ErrorCode, auth};

pub(crate) fn router(app: &App) -> anyhow::Result<Router> {
    let api = api(app);
    let router = pages::router(app, api.clone())
        .merge(api)
        .layer(from_fn_with_state(app.clone(), finish_logout))
        .merge(assets::router())
        .route("/healthz", get(async || "ok"))
        .route("/readyz", get(ready).with_state(app.clone()));
    guards::guard(app, router)
}

fn api(app: &App) -> Router {
    // Any write added here is deduplicated, whether or not `windows` lists it.
    let game = Router::new()
        .merge(profile::router())
        .merge(puzzles::router())
        .merge(rewards::router())
        .merge(gifts::router())
        .merge(history::router())
        .merge(leaderboard::router())
        .merge(friends::router())
        .merge(host::router())
        .merge(corrections::router())
        .merge(flow::router())
        .merge(windows::router())
        .route_layer(windows::layer(app));

    // These carry or return secrets, which a dedup record would keep.
    let signed_in = game
        .merge(accounts::router())
        .merge(host::secrets_router())
        .merge(flow::sign_in_router())
        .route(auth::SESSION, get(sessions::describe))
        .route_layer(from_fn_with_state(app.clone(), require_caller));

    signed_in
        .merge(accounts::public_router())
        .merge(sessions::public_router())
        .method_not_allowed_fallback(async || AppError::from(ErrorCode::MethodNotAllowed))
        .route("/api/{*unknown}", any(async || AppError::from(ErrorCode::NotFound)))
        .with_state(app.clone())
}

/// The dedup Redis is not asked: without it, the league still serves and still pays once.
async fn ready(State(app): State<App>) -> AppResult<&'static str> {
    League::load(&app.store).await?;
    Ok("ok")
}
