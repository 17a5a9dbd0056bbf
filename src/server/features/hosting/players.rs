//! The host's list of players, and changes to them.

use axum::Extension;
use axum::extract::State;
use http::HeaderMap;
use redis::Cmd;
use serde::{Deserialize, Serialize};

use crate::api::auth::{ResetLink, ResetLinkRequest};
use crate::api::host::{self, PlayerUpdate, Players};
use crate::api::{Done, ErrorCode, UserId};
use crate::dedup::Revision;
use crate::server::features::accounts::reset;
use crate::server::league::keys::DIRECTORY;
use crate::server::league::names::{self, Name};
use crate::server::league::players::{self, Player};
use crate::server::store::AppResult;
use crate::server::store::script;
use crate::server::web::Peer;
use crate::server::web::address;
use crate::server::web::extract::{Json, Path, Query};
use crate::server::web::sessions::Host;
use crate::server::web::state::App;

const PAGE: usize = 50;

#[derive(Serialize)]
struct UpdatePlayer<'a> {
    user: &'a UserId,
    version: Option<u64>,
    name: Option<Name>,
    banned: Option<bool>,
}
script!(UpdatePlayer<'_> => u64, "update_player.lua", [players::LUA]);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Selection {
    search: String,
    /// The folded name with which the page starts.
    cursor: String,
}

pub(super) async fn list(
    State(app): State<App>,
    _: Host,
    Query(selection): Query<Selection>,
) -> AppResult<Json<Players>> {
    let prefix = names::fold(&selection.search);
    let first = format!("[{}", prefix.as_str().max(&selection.cursor));
    // No UTF-8 text has this byte, so every name with the prefix sorts before it.
    let end = [b"(", prefix.as_bytes(), b"\xff"].concat();
    let lookup = Cmd::zrangebylex_limit(DIRECTORY.name(), first, end, 0, PAGE.cast_signed() + 1);
    let entries: Vec<String> = app.store.query(&lookup).await?;
    let mut entries = entries.iter().filter_map(|entry| entry.split_once('\0'));

    let ids = entries
        .by_ref()
        .take(PAGE)
        .map(|(_, id)| UserId::try_from(id.to_owned()))
        .collect::<Result<_, _>>()?;
    let next = entries.next().map(|(folded, _)| folded.to_owned());
    let players = players::load_all(&app.store, ids).await?.into_iter().map(
        |Player { id, name, display_name, score, balance, host, banned, version, .. }| host::Player {
            id,
            name,
            display_name,
            score,
            balance,
            host,
            banned,
            version,
        },
    );
    Ok(Json(Players { players: players.collect(), next }))
}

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
    let change = UpdatePlayer { user: &user, version: update.version, name, banned: update.banned };
    let moderation = app.store.run(&change).await?;
    tracing::info!(host = %host.id(), %user, renamed = change.name.is_some(), banned = update.banned, "player changed");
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
