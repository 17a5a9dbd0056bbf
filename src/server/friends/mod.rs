//! Friend requests and friendships. Two players have at most one record between them.

use axum::extract::State;
use axum::routing::{delete, get, post};
use axum::{Extension, Router};
use redis::Cmd;
use serde::Deserialize;
use serde_json::json;

use super::error::AppResult;
use super::extract::{Json, Path};
use super::players::{self, Player};
use super::sessions::Caller;
use super::state::App;
use super::store::{Script, Store, keys};
use crate::api::friends::{
    ACCEPT, DECLINE, FRIEND, FRIENDS, Friend, FriendRequest, Friends, REQUEST, REQUESTS, Standing,
};
use crate::api::{Done, FriendshipId, UserId};
use crate::dedup::Revision;

/// The Lua functions that write friendships.
pub(crate) const FRIENDSHIP_LUA: &str = include_str!("friendship.lua");

const MAX_FRIENDS: u32 = 500;

static ASK: Script = Script::new(&[FRIENDSHIP_LUA, include_str!("ask.lua")]);
static CHANGE: Script = Script::new(&[FRIENDSHIP_LUA, include_str!("change.lua")]);

pub(crate) fn router() -> Router<App> {
    let change = |action| move |app, caller, id| change(app, caller, id, action);
    Router::new()
        .route(FRIENDS, get(list))
        .route(REQUESTS, post(ask))
        .route(ACCEPT, post(change("accept")))
        .route(DECLINE, post(change("decline")))
        .route(REQUEST, delete(change("cancel")))
        .route(FRIEND, delete(change("remove")))
}

#[derive(Deserialize)]
struct Friendship {
    id: FriendshipId,
    from: UserId,
    to: UserId,
    accepted: bool,
}

impl Friendship {
    fn other(&self, user: &UserId) -> &UserId {
        if self.from == *user { &self.to } else { &self.from }
    }

    /// How it looks from across the table to `other`.
    fn with(self, other: Player) -> Friend {
        let standing = match (self.accepted, self.to == other.id) {
            (true, _) => Standing::Friends,
            (false, true) => Standing::Sent,
            (false, false) => Standing::Received,
        };
        Friend {
            id: self.id,
            standing,
            name: other.name,
            display_name: other.display_name,
            score: other.score,
        }
    }
}

/// A player's friends and requests, in order of name.
pub(crate) async fn of(store: &Store, user: &UserId) -> AppResult<Vec<Friend>> {
    let pairs: Vec<String> = store.query(&Cmd::hvals(keys::friends(user))).await?;
    if pairs.is_empty() {
        return Ok(vec![]);
    }
    let stored: Vec<Option<String>> = store.query(&Cmd::hmget(keys::FRIENDSHIPS, pairs)).await?;
    let friendships = stored.iter().flatten().map(|stored| serde_json::from_str(stored));
    let friendships: Vec<Friendship> = friendships.collect::<Result<_, _>>()?;
    let others = friendships.iter().map(|friendship| friendship.other(user).clone()).collect();
    let pairs = friendships.into_iter().zip(players::load_all(store, others).await?);
    let mut friends: Vec<Friend> = pairs
        .filter(|(_, other)| other.is_active())
        .map(|(friendship, other)| friendship.with(other))
        .collect();
    friends.sort_by_cached_key(|friend| friend.display_name.to_lowercase());
    Ok(friends)
}

async fn list(State(app): State<App>, caller: Caller) -> AppResult<Json<Friends>> {
    Ok(Json(Friends { friends: of(&app.store, caller.id()).await? }))
}

async fn ask(
    State(app): State<App>,
    caller: Caller,
    Json(request): Json<FriendRequest>,
) -> AppResult<(Extension<Revision>, Json<Friend>)> {
    let other = players::find_other(&app.store, caller.id(), &request.to).await??;
    let args =
        json!({ "id": FriendshipId::random(), "user": caller.id(), "other": other.id, "limit": MAX_FRIENDS });
    let (friendship, version): (String, u64) = ASK.run(&app.store, args).await?;
    Ok((Extension(Revision(version)), Json(serde_json::from_str::<Friendship>(&friendship)?.with(other))))
}

async fn change(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<FriendshipId>,
    action: &str,
) -> AppResult<Json<Done>> {
    CHANGE.run::<()>(&app.store, json!({ "id": id, "user": caller.id(), "action": action })).await?;
    Ok(Json(Done {}))
}
