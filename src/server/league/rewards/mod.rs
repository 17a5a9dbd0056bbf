//! Rewards: points that a feature has promised a player, which a claim then pays once.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use redis::Cmd;
use serde::{Deserialize, Serialize};

use super::keys::{self, REWARDS, UNCLAIMED};
use super::ledger::{self, Draft, LedgerEntry, Reason};
use crate::api::rewards::Reward;
use crate::api::{Points, RewardId, UserId};
use crate::server::store::{AppResult, Lua, Store, Stored, script, secret};

/// The Lua function `grant`, which takes a [`Grant`]. Any feature's script can call it.
pub(crate) static LUA: Lua = Lua::new(include_str!("rewards.lua"), &[&keys::KEYS]);

/// The Lua function `pay`, which takes a [`Draft::for_reward`].
pub(crate) static PAYING: Lua = Lua::new(include_str!("pay.lua"), &[&ledger::LUA]);

/// An id only has to differ from the others of its player. Redis stores up to 14 characters most compactly.
const ID_LENGTH: usize = 14;

/// An unclaimed reward, as Redis holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Earned {
    points: Points,
    reason: Reason,
    /// In milliseconds.
    at: i64,
}

#[derive(Serialize)]
pub(crate) struct Grant {
    user: UserId,
    id: RewardId,
    at: i64,
    /// An [`Earned`], as JSON.
    record: String,
}

impl Earned {
    pub fn new(points: Points, reason: Reason, at: Timestamp) -> Self {
        Self { points, reason, at: at.as_millisecond() }
    }

    pub fn grant(&self, user: &UserId, id: &RewardId) -> AppResult<Grant> {
        Ok(Grant { user: user.clone(), id: id.clone(), at: self.at, record: serde_json::to_string(self)? })
    }

    pub fn describe(&self, id: RewardId) -> Reward {
        Reward { id, points: self.points, note: self.reason.note(&HashMap::new()) }
    }
}

/// The id of the one reward that each player can earn with `achievement`, such as a puzzle's id.
pub(crate) fn id_for(achievement: &str) -> AppResult<RewardId> {
    Ok(secret::digest(achievement)[..ID_LENGTH].to_owned().try_into()?)
}

#[derive(Serialize)]
struct Claim {
    draft: Draft,
}
script!(Claim => LedgerEntry, "claim.lua", [PAYING]);

/// Pays a reward, or returns the entry that has paid it.
pub(crate) async fn claim(
    store: &Store,
    user: &UserId,
    id: &RewardId,
    today: Date,
) -> AppResult<LedgerEntry> {
    store.run(&Claim { draft: Draft::for_reward(user, today, id.to_string()) }).await
}

#[derive(Serialize)]
struct Find<'a> {
    user: &'a UserId,
    id: &'a RewardId,
}
script!(Find<'_> => (Option<Stored<Earned>>, Option<LedgerEntry>), "find.lua", [ledger::LUA]);

/// A reward that has been granted, and whether it has been claimed.
pub(crate) async fn find(store: &Store, user: &UserId, id: &RewardId) -> AppResult<(Reward, bool)> {
    match store.run(&Find { user, id }).await? {
        (_, Some(LedgerEntry { posting, at, .. })) => {
            Ok((Earned::new(posting.points, posting.reason, at).describe(id.clone()), true))
        }
        (Some(Stored(earned)), None) => Ok((earned.describe(id.clone()), false)),
        (None, None) => Err(anyhow::anyhow!("the reward {id} of {user} is missing").into()),
    }
}

/// The sum of each player's unclaimed rewards.
pub(crate) async fn unclaimed_points(store: &Store, users: &[UserId]) -> AppResult<Vec<Points>> {
    let mut pipeline = redis::pipe();
    for user in users {
        pipeline.hvals(REWARDS.of(user));
    }
    let rewards: Vec<Vec<Stored<Earned>>> = store.batch(&pipeline).await?;
    Ok(rewards.iter().map(|own| Points(own.iter().map(|Stored(reward)| reward.points.0).sum())).collect())
}

/// The `newest` so many of a player's unclaimed rewards, and how many there are in all.
pub(crate) async fn unclaimed(store: &Store, user: &UserId, newest: isize) -> AppResult<(Vec<Reward>, u64)> {
    let index = UNCLAIMED.of(user);
    let (ids, total): (Vec<RewardId>, u64) =
        store.batch(redis::pipe().zrevrange(&index, 0, newest - 1).zcard(&index)).await?;
    if ids.is_empty() {
        return Ok((Vec::new(), total));
    }
    let fields: Vec<&str> = ids.iter().map(RewardId::as_str).collect();
    let records: Vec<Option<Stored<Earned>>> = store.query(&Cmd::hmget(REWARDS.of(user), fields)).await?;
    // A reward that was claimed between the two reads has no record.
    let rewards = ids.into_iter().zip(records).filter_map(|(id, record)| Some(record?.0.describe(id)));
    Ok((rewards.collect(), total))
}
