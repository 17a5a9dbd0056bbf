//! Reading players.

use std::collections::HashMap;

use redis::{Cmd, Value};

use super::error::AppResult;
use super::league::League;
use super::name::Name;
use super::rewards::streak::Streak;
use super::store::{Fields, Store, keys};
use crate::api::me::Me;
use crate::api::{ErrorCode, Points, UserId};

/// What stands for the name of a player who has deleted their account.
const FORMER_PLAYER: &str = "A former player";

#[derive(Clone)]
pub(crate) struct Player {
    pub id: UserId,
    pub name: String,
    pub display_name: String,
    pub password_hash: String,
    pub host: bool,
    pub banned: bool,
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

impl Player {
    pub fn new(id: UserId, user: &Fields, (score, balance): Totals) -> Self {
        let name = |field: &str| user.optional(field).unwrap_or_else(|| FORMER_PLAYER.to_owned());
        Self {
            id,
            name: name("name"),
            display_name: name("display_name"),
            password_hash: user.get("password"),
            host: user.get("host"),
            banned: user.get("banned"),
            deleted: user.is_empty() || user.get("deleted"),
            version: user.get("version"),
            friends_version: user.get("friends_version"),
            generation: user.get("generation"),
            streak: Streak { days: user.get("streak"), last: user.optional("streak_date") },
            score: score.unwrap_or(0),
            balance: balance.unwrap_or(0),
        }
    }

    /// Whether others can see and reach them.
    pub fn is_active(&self) -> bool {
        !self.banned && !self.deleted
    }

    pub fn me(&self, league: &League) -> Me {
        Me {
            id: self.id.clone(),
            name: self.name.clone(),
            display_name: self.display_name.clone(),
            score: self.score,
            balance: self.balance,
            streak: self.streak.length(league.calendar.today()),
            host: self.host,
            version: self.version,
        }
    }
}

/// Reads players in one round trip, in the order of `ids`.
pub(crate) async fn load_all(store: &Store, ids: Vec<UserId>) -> AppResult<Vec<Player>> {
    let mut pipeline = redis::pipe();
    for id in &ids {
        pipeline.hgetall(keys::user(id)).hmget(keys::account(id), &["score", "balance"]);
    }
    let mut replies = store.batch::<Vec<Value>>(&pipeline).await?.into_iter();
    let player = |id: UserId| {
        let (user, totals) = redis::from_redis_value(Value::Array(replies.by_ref().take(2).collect()))
            .map_err(anyhow::Error::from)?;
        Ok(Player::new(id, &user, totals))
    };
    ids.into_iter().map(player).collect()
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
        pipeline.hmget(keys::user(id), &["name", "display_name"]);
    }
    let names: Vec<Vec<Option<String>>> = store.batch(&pipeline).await?;
    let name = |name: Option<Option<String>>| name.flatten().unwrap_or_else(|| FORMER_PLAYER.to_owned());
    Ok(names.into_iter().map(Vec::into_iter).map(|mut both| [both.next(), both.next()].map(name)).collect())
}

/// Finds the player who has, or once had, this name.
pub(crate) async fn find(store: &Store, name: &str) -> AppResult<Option<Player>> {
    let Ok(name) = Name::parse(name) else { return Ok(None) };
    let id: Option<String> = store.query(&Cmd::hget(keys::NAMES, name.digest())).await?;
    let players = load_all(store, id.map(UserId::try_from).transpose()?.into_iter().collect()).await?;
    Ok(players.into_iter().find(|player| !player.deleted))
}

/// Finds the player whom `caller` means by `name`, or the reason why they cannot be reached.
pub(crate) async fn find_other(
    store: &Store,
    caller: &UserId,
    name: &str,
) -> AppResult<Result<Player, ErrorCode>> {
    Ok(match find(store, name).await?.filter(Player::is_active) {
        None => Err(ErrorCode::UnknownPlayer),
        Some(player) if player.id == *caller => Err(ErrorCode::Yourself),
        Some(player) => Ok(player),
    })
}
