//! Sign-ins: a short-lived access token, renewed with a refresh token until the player is idle.
//!
//! The refresh token is never rotated and a refresh withdraws no access token, so neither two
//! tabs refreshing together nor a lost response can sign anyone out.

mod caller;
mod middleware;

use std::time::Duration;

pub(crate) use caller::{Caller, Host, access_token, revision};
pub(crate) use middleware::{charge_storage, require_caller};
use serde::Serialize;

use super::cookies::{Cookie, SetCookies};
use super::peer::Peer;
use super::state::App;
use crate::api::UserId;
use crate::server::league::players::Player;
use crate::server::league::{self, League};
use crate::server::store::{AppResult, Key, Lua, keys, script, secret};

keys! {
    /// A hash of one sign-in, by its refresh token's digest. It expires when the sign-in has been idle.
    SESSION = Key::passing("session:{digest}");
    /// The session of an access token.
    ACCESS = Key::passing("access:{digest}");
}

static LUA: Lua = Lua::new(include_str!("sessions.lua"), &[&KEYS, &league::keys::KEYS]);

/// The idle time of "Keep me signed in".
const REMEMBERED_SECS: u32 = 30 * 24 * 3600;

/// About what Redis needs for a session and for the mark of a known browser.
const SIGN_IN_BYTES: u32 = 700;

#[derive(Serialize)]
struct StartSession<'a> {
    session: String,
    user: &'a UserId,
    generation: u64,
    epoch: &'a str,
    idle_secs: u32,
    access: String,
    access_secs: u32,
}
script!(StartSession<'_> => (), "start.lua", [LUA]);

#[derive(Serialize)]
struct ReadTimeLeft<'a> {
    session: &'a str,
}
script!(ReadTimeLeft<'_> => Option<u64>, "time_left.lua", [LUA]);

#[derive(Serialize)]
struct EndSessions<'a> {
    session: Option<&'a str>,
    access: Option<String>,
}
script!(EndSessions<'_> => Vec<String>, "end.lua", [KEYS]);

/// Signs `player` in. Returns the access token and the cookies.
pub(crate) async fn start(
    app: &App,
    peer: Peer,
    league: &League,
    player: &Player,
    remember: bool,
) -> AppResult<(String, SetCookies)> {
    app.limits.keep(&format!("sign-ins of {}", player.id), SIGN_IN_BYTES)?;
    let access = secret::token();
    // The player's id grants nothing. It lets a page tell whose sign-in this was, once Redis has forgotten it.
    let refresh = format!("{}.{}", player.id, secret::token());
    let session = StartSession {
        session: secret::digest(&refresh),
        user: &player.id,
        generation: player.generation,
        epoch: &league.epoch,
        idle_secs: app.settings.session_idle_secs.max(if remember { REMEMBERED_SECS } else { 0 }),
        access: secret::digest(&access),
        access_secs: app.settings.session_access_secs,
    };
    app.store.run(&session).await?;
    let cookies = app.cookies.response(peer).set(Cookie::Access, &access);
    let cookies = if remember {
        cookies.keep(Cookie::Refresh, &refresh)
    } else {
        cookies.set(Cookie::Refresh, &refresh)
    };
    Ok((access, cookies))
}

/// The player whom a refresh token was made for. Nothing vouches for this, so it may only choose a page's words.
pub(crate) fn claimed_player(refresh_token: &str) -> Option<UserId> {
    let (player, _) = refresh_token.split_once('.')?;
    player.to_owned().try_into().ok()
}

/// Ends `session`, and the session of the `access` token if that is another. Returns the ids of both.
pub(crate) async fn end(app: &App, session: Option<&str>, access: Option<&str>) -> AppResult<Vec<String>> {
    app.store.run(&EndSessions { session, access: access.map(secret::digest) }).await
}

/// How long a session lasts if its player stays idle, or `None` if it is over.
pub(crate) async fn time_left(app: &App, session: &str) -> AppResult<Option<Duration>> {
    Ok(app.store.run(&ReadTimeLeft { session }).await?.map(Duration::from_millis))
}
