//! A host's changes to a player.

use axum::Extension;
use axum::extract::State;
use http::HeaderMap;
use serde::Serialize;

use crate::api::auth::{ResetLink, ResetLinkRequest};
use crate::api::host::PlayerUpdate;
use crate::api::{Done, ErrorCode, UserId};
use crate::dedup::Revision;
use crate::server::features::accounts::reset;
use crate::server::league::names::Name;
use crate::server::league::players;
use crate::server::store::{AppResult, script};
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::Host;
use crate::server::web::state::App;
use crate::server::web::{Peer, address};

#[derive(Serialize)]
struct UpdatePlayer<'a> {
    user: &'a UserId,
    version: Option<u64>,
    name: Option<Name>,
    banned: Option<bool>,
    host: Option<bool>,
    name_locked: Option<bool>,
    ranked: Option<bool>,
}
script!(UpdatePlayer<'_> => u64, "update_player.lua", [players::LUA]);

pub(super) async fn update(
    State(app): State<App>,
    Host(host): Host,
    Path(user): Path<UserId>,
    Json(update): Json<PlayerUpdate>,
) -> AppResult<(Extension<Revision>, Json<Done>)> {
    if update.banned == Some(true) && user == *host.id() {
        return Err(ErrorCode::Yourself.with("A host cannot ban themselves.").into());
    }
    let name = update.name.as_deref().map(Name::parse).transpose()?;
    let PlayerUpdate { version, banned, name_locked, ranked, .. } = update;
    let change = UpdatePlayer { user: &user, version, name, banned, host: update.host, name_locked, ranked };
    let moderation = app.store.run(&change).await?;
    tracing::info!(host = %host.id(), %user, renamed = change.name.is_some(), banned, hosting = update.host, "player changed");
    Ok((Extension(Revision(moderation)), Json(Done {})))
}

pub(super) async fn reset_link(
    State(app): State<App>,
    _: Host,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    Json(request): Json<ResetLinkRequest>,
) -> AppResult<Json<ResetLink>> {
    let player = players::load(&app.store, request.player).await?;
    Ok(Json(ResetLink {
        url: reset::make_link(&app.store, &address::for_links(&app, peer, &headers), &player).await?,
    }))
}
