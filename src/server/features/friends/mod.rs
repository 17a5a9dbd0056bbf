//! Friend requests and friendships. Two players have at most one record between them.

use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use http::Method;
use redis::Cmd;
use serde::{Deserialize, Serialize};

use crate::api::friends::{
    ACCEPT, DECLINE, FRIEND, FRIENDS, Friend, FriendRequest, Friends, REQUEST, REQUESTS, Standing,
};
use crate::api::{Done, ErrorCode, FriendshipId, UserId};
use crate::dedup::{Policy, Revision};
use crate::server::league;
use crate::server::league::players::{self, Player};
use crate::server::store::{
    AppError, AppResult, IndexEntry, Key, Lua, RecordField, Shape, Store, Stored, keys, script,
};
use crate::server::web::extract::{Json, Path};
use crate::server::web::limits::Cost;
use crate::server::web::sessions::{Caller, revision};
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes).storing(&KEYS).on_account_deletion(&FORGET);

keys! {
    /// Every friend request and friendship, by pair of players.
    FRIENDSHIPS = Key::record("friendships");
    /// The pair of each of a player's friendships, by its id.
    FRIENDS_OF = Key::index("friends:{player}", Shape::Hash, &FRIENDSHIPS, index_friendship);
    /// The players whose requests a player has yet to answer.
    ASKED_BY = Key::index("asked-by:{player}", Shape::Hash, &FRIENDSHIPS, index_request);
}

static LUA: Lua = Lua::new(include_str!("friendship.lua"), &[&KEYS, &league::keys::KEYS]);
static FORGET: Lua = Lua::new(include_str!("forget.lua"), &[&LUA]);

const MAX_FRIENDS: u32 = 500;

fn routes() -> Routes {
    let for_an_hour = Policy::client_or_derived(Duration::from_hours(1));
    let handler = |action| move |app, caller, id| change(app, caller, id, action);
    Routes::default()
        .read(FRIENDS, list)
        .costing(Cost::WRITE)
        .write(Method::POST, REQUESTS, ask, for_an_hour.until_revised(revision(|c| c.player.friends_version)))
        .costing(Cost::RARE)
        .write(Method::POST, ACCEPT, handler(Action::Accept), Policy::default())
        .write(Method::POST, DECLINE, handler(Action::Decline), Policy::default())
        .write(Method::DELETE, REQUEST, handler(Action::Cancel), Policy::default())
        .write(Method::DELETE, FRIEND, handler(Action::Remove), Policy::default())
}

#[derive(Serialize)]
struct Ask<'a> {
    id: FriendshipId,
    user: &'a UserId,
    other: &'a UserId,
    limit: u32,
}
script!(Ask<'_> => (Stored<Friendship>, u64), "ask.lua", [LUA]);

#[derive(Serialize)]
struct Change<'a> {
    id: FriendshipId,
    user: &'a UserId,
    action: Action,
}
script!(Change<'_> => (), "change.lua", [LUA]);

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Accept,
    Decline,
    Cancel,
    Remove,
}

fn index_friendship(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let Friendship { id, from, to, .. } = serde_json::from_str(field.value)?;
    Ok([from, to].map(|user| IndexEntry::new(FRIENDS_OF.of(user), &id, field.name)).into())
}

fn index_request(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let Friendship { from, to, accepted, .. } = serde_json::from_str(field.value)?;
    Ok(Vec::from_iter((!accepted).then(|| IndexEntry::new(ASKED_BY.of(to), from, "true"))))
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

    /// The friendship as it is shown to the player whose friend is `other`.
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

/// A player's friends and requests, in order of name. Those with a banned player are left out.
pub(crate) async fn of(store: &Store, user: &UserId) -> AppResult<Vec<Friend>> {
    let friendships = friendships_of(store, user).await?;
    let others = friendships.iter().map(|friendship| friendship.other(user).clone()).collect();
    let pairs = friendships.into_iter().zip(players::load_all(store, others).await?);
    let mut friends: Vec<Friend> = pairs
        .filter(|(_, other)| other.is_active())
        .map(|(friendship, other)| friendship.with(other))
        .collect();
    friends.sort_by_cached_key(|friend| friend.display_name.to_lowercase());
    Ok(friends)
}

/// The ids of a player's friends.
pub(crate) async fn accepted(store: &Store, user: &UserId) -> AppResult<Vec<UserId>> {
    let friendships = friendships_of(store, user).await?.into_iter().filter(|friendship| friendship.accepted);
    Ok(friendships.map(|friendship| friendship.other(user).clone()).collect())
}

/// Whether two players are friends.
pub(crate) async fn are(store: &Store, one: &UserId, other: &UserId) -> AppResult<bool> {
    // Which of them comes first in their pair is up to Redis's locale.
    let pairs = [format!("{one}:{other}"), format!("{other}:{one}")];
    let stored: Vec<Option<Stored<Friendship>>> =
        store.query(&Cmd::hmget(FRIENDSHIPS.name(), &pairs)).await?;
    Ok(stored.into_iter().flatten().any(|Stored(friendship)| friendship.accepted))
}

/// How many requests a player has yet to answer.
pub(crate) async fn requests_to(store: &Store, user: &UserId) -> AppResult<usize> {
    let askers = store.query(&Cmd::hkeys(ASKED_BY.of(user))).await?;
    Ok(players::load_all(store, askers).await?.iter().filter(|asker| asker.is_active()).count())
}

async fn friendships_of(store: &Store, user: &UserId) -> AppResult<Vec<Friendship>> {
    let pairs: Vec<String> = store.query(&Cmd::hvals(FRIENDS_OF.of(user))).await?;
    if pairs.is_empty() {
        return Ok(vec![]);
    }
    let stored: Vec<Option<Stored<Friendship>>> = store.query(&Cmd::hmget(FRIENDSHIPS.name(), pairs)).await?;
    Ok(stored.into_iter().flatten().map(|stored| stored.0).collect())
}

async fn list(State(app): State<App>, caller: Caller) -> AppResult<Json<Friends>> {
    Ok(Json(Friends { friends: of(&app.store, caller.id()).await? }))
}

async fn ask(
    State(app): State<App>,
    caller: Caller,
    Json(request): Json<FriendRequest>,
) -> AppResult<(Extension<Revision>, Json<Friend>)> {
    let other = players::find_other_by_either_name(&app.store, caller.id(), &request.to).await??;
    let request = Ask { id: FriendshipId::random(), user: caller.id(), other: &other.id, limit: MAX_FRIENDS };
    let (Stored(friendship), version) = app.store.run(&request).await?;
    Ok((Extension(Revision(version)), Json(friendship.with(other))))
}

async fn change(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<FriendshipId>,
    action: Action,
) -> AppResult<Json<Done>> {
    match app.store.run(&Change { id, user: caller.id(), action }).await {
        Ok(()) => Ok(Json(Done {})),
        Err(AppError::Refused(error)) if error.code == ErrorCode::NotFound => {
            Err(error.code.with("That friend request was withdrawn, or already declined.").into())
        }
        Err(error) => Err(error),
    }
}
