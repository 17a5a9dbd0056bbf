//! Sign-ins: a short-lived access token, renewed with a refresh token until the player is idle.
//!
//! The refresh token is never rotated and a refresh withdraws no access token, so neither two
//! tabs refreshing together nor a lost response can sign anyone out.

mod caller;
mod cookies;
pub(crate) mod middleware;

use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::post;
use axum::{Extension, Router};
use http::{HeaderMap, StatusCode};
use redis::Cmd;
use serde_json::json;

pub(crate) use caller::{Caller, Host, access_token};
pub(crate) use cookies::{Cookie, Cookies, SetCookies};

use super::accounts::is_form;
use super::error::AppResult;
use super::extract::Json;
use super::guards::Peer;
use super::league::League;
use super::players::Player;
use super::secret;
use super::state::App;
use super::store::{Script, keys};
use crate::api::ErrorCode;
use crate::api::auth::{self, Refreshed, SessionInfo};

/// The idle time of "Keep me signed in".
const REMEMBERED_SECS: u32 = 30 * 24 * 3600;

static START: Script = Script::new(&[include_str!("start.lua")]);

/// The routes that need no access token.
pub(crate) fn public_router() -> Router<App> {
    Router::new().route(auth::REFRESH, post(refresh)).route(auth::LOGOUT, post(logout))
}

pub(crate) async fn describe(State(app): State<App>, caller: Caller) -> Json<SessionInfo> {
    Json(caller.session_info(&app))
}

/// Signs `player` in. Returns the access token and the cookies.
pub(crate) async fn start(
    app: &App,
    peer: Peer,
    league: &League,
    player: &Player,
    remember: bool,
) -> AppResult<(String, SetCookies)> {
    let (access, refresh) = (secret::token(), secret::token());
    let idle_secs = app.settings.session_idle_secs.max(if remember { REMEMBERED_SECS } else { 0 });
    let args = json!({
        "session": secret::digest(&refresh),
        "user": player.id,
        "generation": player.generation,
        "epoch": league.epoch,
        "idle_secs": idle_secs,
        "access": secret::digest(&access),
        "access_secs": app.settings.session_access_secs,
    });
    START.run::<()>(&app.store, args).await?;
    let cookies = app.cookies.response(peer).set(Cookie::Access, &access);
    let cookies = if remember {
        cookies.keep(Cookie::Refresh, &refresh)
    } else {
        cookies.set(Cookie::Refresh, &refresh)
    };
    Ok((access, cookies))
}

async fn refresh(
    State(app): State<App>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> AppResult<Response> {
    let (caller, token) = Caller::refresh(&app, &headers).await?.ok_or(ErrorCode::SessionExpired)?;
    let cookies = app.cookies.response(peer).set(Cookie::Access, &token);
    Ok((cookies, [caller.deadline_header()], Json(Refreshed { token })).into_response())
}

async fn logout(
    State(app): State<App>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> AppResult<Response> {
    let by_refresh = app.cookies.read(&headers, Cookie::Refresh).map(|token| secret::digest(&token));
    let by_access = Caller::authenticate(&app, &headers).await?.map(|caller| caller.session.clone());
    for session in by_refresh.into_iter().chain(by_access) {
        end(&app, &session).await?;
    }
    let cookies = app.cookies.response(peer).sign_out();
    Ok(if is_form(&headers) {
        (cookies, Redirect::to("/")).into_response()
    } else {
        (cookies, StatusCode::NO_CONTENT).into_response()
    })
}

async fn end(app: &App, session: &str) -> AppResult<()> {
    Ok(app.store.query(&Cmd::del(keys::session(session))).await?)
}
