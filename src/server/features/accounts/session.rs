//! Describing, renewing and ending the caller's sign-in.

use axum::Extension;
use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use http::{HeaderMap, StatusCode};

use crate::api::ErrorCode;
use crate::api::auth::{Ending, Refreshed, SessionInfo};
use crate::server::league::players;
use crate::server::store::{AppResult, secret};
use crate::server::web::Peer;
use crate::server::web::cookies::Cookie;
use crate::server::web::extract::{Json, is_form};
use crate::server::web::sessions::{self, Caller};
use crate::server::web::state::App;

pub(super) async fn describe(State(app): State<App>, caller: Caller) -> Json<SessionInfo> {
    Json(caller.session_info(&app))
}

pub(super) async fn refresh(
    State(app): State<App>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> AppResult<Response> {
    let (caller, token) = Caller::refresh(&app, &headers).await?.ok_or(ErrorCode::SessionExpired)?;
    let cookies = app.cookies.response(peer).set(Cookie::Access, &token);
    Ok((cookies, [caller.deadline_header()], Json(Refreshed { token })).into_response())
}

pub(super) async fn ending(State(app): State<App>, headers: HeaderMap) -> AppResult<Json<Ending>> {
    let id = app.cookies.read(&headers, Cookie::Refresh).and_then(|token| sessions::claimed_player(&token));
    let players = players::load_all(&app.store, id.into_iter().collect()).await?;
    Ok(Json(Ending { banned: players.iter().any(|player| player.banned) }))
}

pub(super) async fn logout(
    State(app): State<App>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> AppResult<Response> {
    let by_refresh = app.cookies.read(&headers, Cookie::Refresh).map(|token| secret::digest(&token));
    let access = sessions::access_token(&app, &headers);
    let mut cookies = app.cookies.response(peer).sign_out();
    for session in sessions::end(&app, by_refresh.as_deref(), access.as_deref()).await? {
        cookies = cookies.tell_tabs_of_logout(&session);
    }
    Ok(if is_form(&headers) {
        (cookies, Redirect::to("/")).into_response()
    } else {
        (cookies, StatusCode::NO_CONTENT).into_response()
    })
}
