//! Becoming a host: by a one-time link or from the command line, never by registering first.

use axum::extract::State;
use http::StatusCode;
use redis::Cmd;
use serde::Serialize;

use super::{HOST_LINK, KEYS};
use crate::api::UserId;
use crate::api::auth::HostToken;
use crate::server::league;
use crate::server::store::AppResult;
use crate::server::store::secret;
use crate::server::store::{Store, script};
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

const LINK_SECS: u64 = 30 * 24 * 3600;

#[derive(Serialize)]
struct Appoint<'a> {
    user: &'a UserId,
    /// The digest of a link's token.
    link: Option<String>,
}
script!(Appoint<'_> => (), "appoint.lua", [KEYS, league::players::LUA]);

/// A sentence with a new link to the role, unless the league has a host. From then on no such link works.
pub(crate) async fn offer(
    store: &Store,
    league: &league::League,
    address: &str,
) -> AppResult<Option<String>> {
    if league.hosted {
        return Ok(None);
    }
    let token = secret::token();
    store.query::<()>(&Cmd::set_ex(HOST_LINK.of(secret::digest(&token)), 1, LINK_SECS)).await?;
    Ok(Some(format!("To become the league's host, open this one-time link: {address}/host?token={token}")))
}

/// The join code, if `token` is that of a link which still works.
pub(crate) async fn join_code_for_link(store: &Store, token: &str) -> AppResult<Option<String>> {
    let league = league::League::load(store).await?;
    let exists: bool = store.query(&Cmd::exists(HOST_LINK.of(secret::digest(token)))).await?;
    Ok((exists && !league.hosted).then_some(league.join_code))
}

pub(crate) async fn appoint(store: &Store, user: &UserId) -> AppResult<()> {
    store.run(&Appoint { user, link: None }).await
}

pub(super) async fn use_link(
    State(app): State<App>,
    caller: Caller,
    Json(link): Json<HostToken>,
) -> AppResult<StatusCode> {
    app.store.run(&Appoint { user: caller.id(), link: Some(secret::digest(&link.token)) }).await?;
    tracing::info!(user = %caller.id(), "the host link was used");
    Ok(StatusCode::NO_CONTENT)
}
