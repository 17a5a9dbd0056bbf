//! Finding out whom a player means, before anything is sent.

use axum::extract::State;
use serde::Deserialize;

use crate::api::friends::Standing;
use crate::api::gifts::{Recipient, Suggestions};
use crate::server::features::friends;
use crate::server::league::names;
use crate::server::league::players::{self, Player};
use crate::server::store::{AppResult, Store};
use crate::server::web::extract::{Json, Query};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

const SUGGESTED: usize = 8;
/// A player can match with several words, and some of those found are friends, banned or the caller.
const MATCHES_READ: isize = 40;

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub(super) struct Lookup {
    /// A name, taken as a gift's `to` is.
    name: String,
    /// Either of a player's names, taken as a person would mean it.
    typed: String,
}

async fn friends_of(store: &Store, caller: &Caller) -> AppResult<Vec<Recipient>> {
    let all = friends::of(store, caller.id()).await?.into_iter();
    let friends = all.filter(|friend| friend.standing == Standing::Friends);
    Ok(friends
        .map(|friend| Recipient { name: friend.name, display_name: friend.display_name, friend: true })
        .collect())
}

fn describe(Player { name, display_name, .. }: Player, friends: &[Recipient]) -> Recipient {
    Recipient { friend: friends.iter().any(|friend| friend.name == name), name, display_name }
}

/// A friend's display name comes before a stranger's sign-in name, unless that is marked with an @.
pub(super) async fn find(
    State(app): State<App>,
    caller: Caller,
    Query(Lookup { name, typed }): Query<Lookup>,
) -> AppResult<Json<Recipient>> {
    let (store, own) = (&app.store, caller.id());
    if typed.is_empty() {
        let Player { id, name, display_name, .. } = players::find_other(store, own, &name).await??;
        return Ok(Json(Recipient { friend: friends::are(store, own, &id).await?, name, display_name }));
    }
    let (found, friends) =
        tokio::try_join!(players::find_other_by_either_name(store, own, &typed), friends_of(store, &caller))?;
    let found = found.map(|player| describe(player, &friends));

    let wanted = names::searchable(&typed);
    let showing_it: Vec<_> =
        friends.iter().filter(|friend| names::searchable(&friend.display_name) == wanted).collect();
    let is_certain = found.as_ref().is_ok_and(|found| found.friend || typed.contains('@'));
    Ok(Json(match showing_it[..] {
        [friend] if !is_certain => friend.clone(),
        _ => found?,
    }))
}

pub(super) async fn suggest(
    State(app): State<App>,
    caller: Caller,
    Query(lookup): Query<Lookup>,
) -> AppResult<Json<Suggestions>> {
    let (friends, start) = (friends_of(&app.store, &caller).await?, names::searchable(&lookup.typed));
    let has_word = |name: &str| format!(" {}", names::searchable(name)).contains(&format!(" {start}"));
    let matching = friends.iter().filter(|friend| has_word(&friend.name) || has_word(&friend.display_name));
    let mut players: Vec<Recipient> = matching.cloned().collect();

    if !start.is_empty() {
        let ids = players::search(&app.store, &lookup.typed, MATCHES_READ).await?;
        let others = players::load_all(&app.store, ids).await?.into_iter();
        let others = others.filter(|player| player.is_active() && player.id != *caller.id());
        players.extend(others.map(|player| describe(player, &friends)).filter(|other| !other.friend));
    }
    players.truncate(SUGGESTED);
    Ok(Json(Suggestions { players }))
}
