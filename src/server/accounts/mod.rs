//! Accounts and their passwords.

mod deletion;
mod entrance;
mod passwords;
pub(crate) mod reset;
mod sign_in;
mod throttle;

use axum::Router;
use axum::routing::post;

pub(crate) use entrance::is_form;
pub(crate) use passwords::Passwords;

use super::state::App;
use crate::api::auth;

/// The Lua functions that keep the indexes of players.
pub(crate) const DIRECTORY_LUA: &str = include_str!("directory.lua");

/// The ways in.
pub(crate) fn public_router() -> Router<App> {
    Router::new()
        .route(auth::REGISTER, post(sign_in::register))
        .route(auth::LOGIN, post(sign_in::login))
        .route(auth::RESET_PASSWORD, post(reset::use_link))
}

/// What a signed-in player can do with a secret.
pub(crate) fn router() -> Router<App> {
    Router::new()
        .route(auth::CHANGE_PASSWORD, post(reset::change_password))
        .route(auth::DELETE_ACCOUNT, post(deletion::delete))
}
