//! The host's table of players.

use std::cmp::Reverse;

use axum::extract::State;
use redis::Cmd;
use serde::Deserialize;

use crate::api::host::{self, PlayerOrder, Players};
use crate::api::{ErrorCode, Points, UserId};
use crate::server::league::keys::DIRECTORY;
use crate::server::league::players::{self, Player};
use crate::server::league::{names, rewards};
use crate::server::store::{AppResult, Store};
use crate::server::web::extract::{Json, Query};
use crate::server::web::sessions::Host;
use crate::server::web::state::App;

const PAGE: usize = 50;
/// How many players are read in one round trip, so that sorting a large league holds nobody up.
const BATCH: usize = 500;
/// As a count or a last position, Redis takes this for no limit.
const ALL: isize = -1;

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub(super) struct Selection {
    search: String,
    sort: PlayerOrder,
    cursor: Option<String>,
}

pub(super) async fn list(
    State(app): State<App>,
    Host(host): Host,
    Query(selection): Query<Selection>,
) -> AppResult<Json<Players>> {
    // A cursor is the number of players on the earlier pages.
    let bad_cursor = |_| ErrorCode::BadRequest.with("A cursor is the `next` of an earlier page.");
    let start = selection.cursor.as_deref().map_or(Ok(0), str::parse::<u32>).map_err(bad_cursor)? as usize;

    let is_searching = !selection.search.trim().is_empty();
    let mut rows = if is_searching || selection.sort != PlayerOrder::Name {
        let ids = match is_searching {
            true => players::search(&app.store, &selection.search, ALL).await?,
            false => in_order_of_name(&app.store, 0, ALL).await?,
        };
        let mut rows = load(&app.store, &ids).await?;
        sort(&mut rows, selection.sort);
        rows.split_off(start.min(rows.len()))
    } else {
        // One more than the page is read, to learn whether another page follows.
        let ids = in_order_of_name(&app.store, start.cast_signed(), (start + PAGE).cast_signed()).await?;
        load(&app.store, &ids).await?
    };
    let next = (rows.len() > PAGE).then(|| (start + PAGE).to_string());
    rows.truncate(PAGE);

    let describe = |(player, unclaimed): (Player, Points)| {
        let last_seen = player.last_seen.map(|time| host.league.calendar.date_at(time).to_string());
        let Player {
            id,
            name,
            display_name,
            score,
            balance,
            name_locked,
            unranked,
            host,
            banned,
            version,
            ..
        } = player;
        host::Player {
            id,
            name,
            display_name,
            score,
            balance,
            unclaimed,
            last_seen,
            name_locked,
            ranked: !unranked,
            host,
            banned,
            version,
        }
    };
    Ok(Json(Players { players: rows.into_iter().map(describe).collect(), next }))
}

async fn in_order_of_name(store: &Store, first: isize, last: isize) -> AppResult<Vec<UserId>> {
    let entries: Vec<String> = store.query(&Cmd::zrange(DIRECTORY.name(), first, last)).await?;
    let ids = entries.iter().filter_map(|entry| entry.split('\0').nth(1));
    ids.map(|id| Ok(id.to_owned().try_into()?)).collect()
}

/// Each player, with their unclaimed points.
async fn load(store: &Store, ids: &[UserId]) -> AppResult<Vec<(Player, Points)>> {
    let mut rows = Vec::new();
    for ids in ids.chunks(BATCH) {
        let (players, unclaimed) =
            tokio::try_join!(players::load_all(store, ids.to_vec()), rewards::unclaimed_points(store, ids))?;
        rows.extend(players.into_iter().zip(unclaimed));
    }
    Ok(rows)
}

/// Players who are equal in the chosen order come in order of name.
fn sort(rows: &mut [(Player, Points)], order: PlayerOrder) {
    rows.sort_by_cached_key(|(player, _)| names::fold(&player.name));
    match order {
        PlayerOrder::Name => (),
        PlayerOrder::Score => rows.sort_by_key(|(player, _)| Reverse(player.score)),
        PlayerOrder::Unclaimed => rows.sort_by_key(|(_, unclaimed)| Reverse(*unclaimed)),
        PlayerOrder::LastSeen => rows.sort_by_key(|(player, _)| player.last_seen),
    }
}
