//! Running the league.

pub(crate) mod exports;
mod league;
mod players;
pub(crate) mod role;

use axum::Router;
use axum::routing::{get, patch, post};

use super::state::App;
use crate::api::{auth, host};

pub(crate) fn router() -> Router<App> {
    Router::new()
        .route(host::LEAGUE, get(league::show).put(league::update))
        .route(host::PLAYERS, get(players::list))
        .route(host::PLAYER, patch(players::update))
}

/// The writes that carry or return a secret.
pub(crate) fn secrets_router() -> Router<App> {
    Router::new()
        .route(auth::BECOME_HOST, post(role::use_link))
        .route(auth::JOIN_CODE, post(league::set_join_code))
        .route(auth::RESET_LINK, post(players::reset_link))
}
