//! Becoming a host: by a one-time link or from the command line, never by registering first.

use axum::extract::State;
use http::StatusCode;
use redis::Cmd;
use serde_json::json;

use crate::api::UserId;
use crate::api::auth::HostToken;
use crate::server::error::AppResult;
use crate::server::extract::Json;
use crate::server::secret;
use crate::server::sessions::Caller;
use crate::server::state::App;
use crate::server::store::{Script, Store, keys};

const LINK_SECS: u64 = 30 * 24 * 3600;

static APPOINT: Script = Script::new(&[include_str!("appoint.lua")]);

/// Makes a link to the role. Once the league has a host, no such link works.
pub(crate) async fn make_link(store: &Store, address: &str) -> AppResult<String> {
    let token = secret::token();
    store.query::<()>(&Cmd::set_ex(keys::host_link(&secret::digest(&token)), 1, LINK_SECS)).await?;
    Ok(format!("{address}/host?token={token}"))
}

pub(crate) async fn appoint(store: &Store, user: &UserId) -> AppResult<()> {
    Ok(APPOINT.run(store, json!({ "user": user })).await?)
}

pub(super) async fn use_link(
    State(app): State<App>,
    caller: Caller,
    Json(link): Json<HostToken>,
) -> AppResult<StatusCode> {
    APPOINT
        .run::<()>(&app.store, json!({ "user": caller.id(), "link": secret::digest(&link.token) }))
        .await?;
    tracing::info!(user = %caller.id(), "the host link was used");
    Ok(StatusCode::NO_CONTENT)
}
