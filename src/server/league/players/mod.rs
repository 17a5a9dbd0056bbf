//! Reading players.

mod search;

use std::collections::HashMap;

use jiff::Timestamp;
pub(crate) use search::search;

use jiff::civil::Date;
use redis::{Cmd, Value};
use serde::Serialize;

use super::boards::{self, Period};
use super::keys::{ACCOUNT, DIRECTORY, LOOKALIKES, NAMES, UNRANKED, USER};
use super::names;
use super::streak::Streak;
use crate::api::me::Me;
use crate::api::{ErrorCode, Points, UserId};
use crate::server::store::{AppResult, FieldList, Fields, Lua, Store};

/// The Lua functions that write names and streaks, and those of the boards.
pub(crate) static LUA: Lua = Lua::new(include_str!("players.lua"), &[&boards::LUA]);

/// About what a new account takes in Redis.
pub(crate) const ACCOUNT_BYTES: u32 = 1000;

/// How many matches of a search are looked at for one whole display name. Those sort first.
const NAMESAKES_READ: isize = 50;
/// What stands for the name of a player who has deleted their account.
const FORMER_PLAYER: &str = "A former player";

/// What a [`Player`] is made from. Their record also has every name that they have had, which few requests need.
pub(crate) static PLAYER_FIELDS: FieldList = FieldList {
    lua_name: "PLAYER_FIELDS",
    names: &[
        "name",
        "display_name",
        "password",
        "host",
        "banned",
        "name_locked",
        "unranked",
        "card",
        "seen",
        "deleted",
        "version",
        "friends_version",
        "generation",
        "streak",
        "streak_date",
    ],
};

#[derive(Clone)]
pub(crate) struct Player {
    pub id: UserId,
    pub name: String,
    pub display_name: String,
    pub password_hash: String,
    pub host: bool,
    pub banned: bool,
    pub name_locked: bool,
    /// Whether they are a host who stays off the boards.
    pub unranked: bool,
    /// The pass phrase on the card that a class list gave them, until they set a password of their own.
    pub card: Option<String>,
    /// When they last did anything, to about a minute.
    pub last_seen: Option<Timestamp>,
    pub deleted: bool,
    /// Rises with each change to the names or the ban.
    pub version: u64,
    /// Rises with each change to a friendship.
    pub friends_version: u64,
    /// Rises to end every session and reset link made before.
    pub generation: u64,
    pub streak: Streak,
    pub score: Points,
    pub balance: Points,
}

/// An account's `score` and `balance`, as `HMGET` gives them.
pub(crate) type Totals = (Option<Points>, Option<Points>);

/// What the Lua function `change_streak` takes. The dates are those of the last solve, or empty.
#[derive(Serialize)]
pub(crate) struct StreakChange {
    from: String,
    to: String,
    days: u32,
}

impl Player {
    /// Takes the `values` of the [`PLAYER_FIELDS`]. An id that has no record counts as a deleted account.
    pub fn new(id: UserId, values: Vec<Option<String>>, (score, balance): Totals) -> anyhow::Result<Self> {
        let user = Fields::named(PLAYER_FIELDS.names, values);
        let deleted = user.is_empty() || user.flag("deleted")?;
        let unless_deleted =
            |field: &str, instead: &str| if deleted { Ok(instead.to_owned()) } else { user.required(field) };
        Ok(Self {
            id,
            name: unless_deleted("name", FORMER_PLAYER)?,
            display_name: unless_deleted("display_name", FORMER_PLAYER)?,
            password_hash: unless_deleted("password", "")?,
            host: user.flag("host")?,
            banned: user.flag("banned")?,
            name_locked: user.flag("name_locked")?,
            unranked: user.flag("unranked")?,
            card: user.optional("card")?,
            last_seen: user.optional("seen")?.map(Timestamp::from_millisecond).transpose()?,
            deleted,
            version: user.counter("version")?,
            friends_version: user.counter("friends_version")?,
            generation: user.counter("generation")?,
            streak: Streak {
                days: user.optional("streak")?.unwrap_or(0),
                last: user.optional("streak_date")?,
            },
            score: score.unwrap_or_default(),
            balance: balance.unwrap_or_default(),
        })
    }

    /// What a solve `today` does to their streak.
    pub fn streak_change(&self, today: Date) -> StreakChange {
        let date = |streak: Streak| streak.last.map(|date| date.to_string()).unwrap_or_default();
        let extended = self.streak.extended(today);
        StreakChange { from: date(self.streak), to: date(extended), days: extended.days }
    }

    /// Whether others can see and reach them.
    pub fn is_active(&self) -> bool {
        !self.banned && !self.deleted
    }

    /// Whether they are on the boards. The Lua function `is_ranked` must agree.
    pub fn is_ranked(&self) -> bool {
        self.is_active() && !self.unranked
    }

    pub fn me(&self, today: Date) -> Me {
        Me {
            id: self.id.clone(),
            name: self.name.clone(),
            display_name: self.display_name.clone(),
            score: self.score,
            balance: self.balance,
            streak: self.streak.length(today),
            host: self.host,
            name_locked: self.name_locked,
            version: self.version,
        }
    }
}

/// Reads players in one round trip, in the order of `ids`.
pub(crate) async fn load_all(store: &Store, ids: Vec<UserId>) -> AppResult<Vec<Player>> {
    let (mut pipeline, score) = (redis::pipe(), Period::AllTime.score_field());
    for id in &ids {
        pipeline.hmget(USER.of(id), PLAYER_FIELDS.names).hmget(ACCOUNT.of(id), &[score.as_str(), "balance"]);
    }
    let mut replies = store.batch::<Vec<Value>>(&pipeline).await?.into_iter();
    let player = |id: UserId| {
        let (user, totals) = redis::from_redis_value(Value::Array(replies.by_ref().take(2).collect()))
            .map_err(anyhow::Error::from)?;
        Ok(Player::new(id, user, totals)?)
    };
    ids.into_iter().map(player).collect()
}

/// The ids of all the league's players, or none if there are more than `limit`.
pub(crate) async fn all_if_at_most(store: &Store, limit: usize) -> AppResult<Vec<UserId>> {
    let listed: Vec<String> = store.query(&Cmd::zrange(DIRECTORY.name(), 0, limit as isize)).await?;
    if listed.len() > limit {
        return Ok(Vec::new());
    }
    let ids = listed.iter().filter_map(|member| member.rsplit('\0').next());
    ids.map(|id| Ok(id.to_owned().try_into()?)).collect()
}

/// The players who are banned, or are hosts who stay off the boards.
pub(crate) async fn unranked(store: &Store) -> AppResult<Vec<UserId>> {
    Ok(store.query(&Cmd::hkeys(UNRANKED.name())).await?)
}

/// Reads a player whose account exists.
pub(crate) async fn load(store: &Store, id: UserId) -> AppResult<Player> {
    let player = load_all(store, vec![id]).await?.pop().filter(|player| !player.deleted);
    Ok(player.ok_or(ErrorCode::NotFound)?)
}

/// Reads the names of players, each once.
pub(crate) async fn names(store: &Store, mut ids: Vec<UserId>) -> AppResult<HashMap<UserId, String>> {
    ids.sort_unstable();
    ids.dedup();
    let names = both_names(store, &ids).await?;
    Ok(ids.into_iter().zip(names).map(|(id, [name, _])| (id, name)).collect())
}

/// Reads each player's name and display name, at a fraction of the cost of [`load_all`].
pub(crate) async fn both_names(store: &Store, ids: &[UserId]) -> AppResult<Vec<[String; 2]>> {
    let mut pipeline = redis::pipe();
    for id in ids {
        pipeline.hmget(USER.of(id), &["name", "display_name"]);
    }
    let names: Vec<Vec<Option<String>>> = store.batch(&pipeline).await?;
    let complete = |names: Vec<Option<String>>| match <[_; 2]>::try_from(names) {
        Ok([Some(name), Some(display_name)]) => [name, display_name],
        _ => [FORMER_PLAYER.to_owned(), FORMER_PLAYER.to_owned()],
    };
    Ok(names.into_iter().map(complete).collect())
}

/// Reads each player's balance.
pub(crate) async fn balances(store: &Store, ids: &[UserId]) -> AppResult<Vec<Points>> {
    let mut pipeline = redis::pipe();
    for id in ids {
        pipeline.hget(ACCOUNT.of(id), "balance");
    }
    let balances: Vec<Option<Points>> = store.batch(&pipeline).await?;
    Ok(balances.into_iter().map(Option::unwrap_or_default).collect())
}

/// Finds the player who has, or once had, this name or one that reads the same.
pub(crate) async fn find(store: &Store, name: &str) -> AppResult<Option<Player>> {
    Ok(find_even_if_deleted(store, name).await?.filter(|player| !player.deleted))
}

/// A deleted account's names stay taken.
pub(crate) async fn find_even_if_deleted(store: &Store, name: &str) -> AppResult<Option<Player>> {
    Ok(load_all(store, owner_of(store, name).await?.into_iter().collect()).await?.pop())
}

/// Like [`find_other`], and failing that, finds the one player who has this display name.
pub(crate) async fn find_other_by_either_name(
    store: &Store,
    caller: &UserId,
    name: &str,
) -> AppResult<Result<Player, ErrorCode>> {
    let by_name = find_other(store, caller, name).await?;
    if !matches!(by_name, Err(ErrorCode::UnknownPlayer)) {
        return Ok(by_name);
    }
    let wanted = names::searchable(name);
    let mut namesakes = load_all(store, search(store, name, NAMESAKES_READ).await?).await?;
    namesakes.retain(|player| player.is_active() && names::searchable(&player.display_name) == wanted);
    Ok(match (namesakes.pop(), namesakes.is_empty()) {
        (None, _) => Err(ErrorCode::UnknownPlayer),
        (Some(_), false) => Err(ErrorCode::SharedName),
        (Some(player), true) if player.id == *caller => Err(ErrorCode::Yourself),
        (Some(player), true) => Ok(player),
    })
}

/// The name itself decides first, since a league may have twins from before look-alikes were refused.
async fn owner_of(store: &Store, name: &str) -> AppResult<Option<UserId>> {
    let Some(name) = names::tidy(name, names::MAX_CHARS) else { return Ok(None) };
    if let Some(owner) = store.query(&Cmd::hget(NAMES.name(), names::digest(&name))).await? {
        return Ok(Some(owner));
    }
    let mut lookup = redis::pipe();
    for reading in names::readings(&name) {
        lookup.zrangebylex(LOOKALIKES.name(), format!("[{reading}:"), format!("({reading};"));
    }
    let members: Vec<Vec<String>> = store.batch(&lookup).await?;
    let mut owners = members.iter().flatten().filter_map(|member| Some(member.split_once(':')?.1));
    let only_owner = owners.next().filter(|owner| owners.all(|other| other == *owner));
    Ok(only_owner.map(|owner| owner.to_owned().try_into()).transpose()?)
}

/// Finds the player whom `caller` means by `name`, or the reason why they cannot be reached. A name may also be
/// written as the pages show it: `@name`, or `Display Name @name`.
pub(crate) async fn find_other(
    store: &Store,
    caller: &UserId,
    name: &str,
) -> AppResult<Result<Player, ErrorCode>> {
    let mut found = find(store, name).await?;
    if let (None, Some((_, after_at))) = (&found, name.rsplit_once('@')) {
        found = find(store, after_at).await?;
    }
    Ok(match found.filter(Player::is_active) {
        None => Err(ErrorCode::UnknownPlayer),
        Some(player) if player.id == *caller => Err(ErrorCode::Yourself),
        Some(player) => Ok(player),
    })
}
