//! Reading all that follows from the ledger for some players, at one moment.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context;
use redis::{FromRedisValue, Pipeline, Value};
use tokio::sync::mpsc;

use super::account::history_names;
use crate::api::{Points, UserId};
use crate::server::league::keys::{ACCOUNT, BOARD, CAUSES, DAYS, HISTORY, LEDGER, REWARDS, UNRANKED, USER};
use crate::server::league::players::{Player, Totals};
use crate::server::store::{AppResult, Fields, Store};

/// Few enough that a snapshot holds no other client up.
const PLAYERS_PER_SNAPSHOT: usize = 20;

pub(super) type Figures = BTreeMap<String, Points>;

pub(super) struct Snapshot {
    /// The ledger's length at that moment.
    pub end: u64,
    /// An error for each player whose keys hold something that cannot be read.
    pub players: Vec<anyhow::Result<Found>>,
}

/// What Redis holds for one player.
pub(super) struct Found {
    pub player: Player,
    pub is_listed_as_unranked: bool,
    pub account: Figures,
    pub days: Figures,
    /// By period.
    pub standings: Figures,
    /// In the order of [`history_names`].
    pub histories: Vec<Vec<String>>,
    pub causes: Vec<(String, u64)>,
    pub unclaimed: Vec<String>,
}

/// Takes snapshots of `users` in a task of its own, each later than the one before, with their standing in `periods`.
pub(super) fn take_all(
    store: &Store,
    users: Vec<UserId>,
    periods: BTreeSet<String>,
) -> mpsc::Receiver<AppResult<Snapshot>> {
    let (store, (sender, snapshots)) = (store.clone(), mpsc::channel(1));
    tokio::spawn(async move {
        for users in users.chunks(PLAYERS_PER_SNAPSHOT) {
            if sender.send(take(&store, users, &periods).await).await.is_err() {
                return;
            }
        }
    });
    snapshots
}

async fn take(store: &Store, users: &[UserId], periods: &BTreeSet<String>) -> AppResult<Snapshot> {
    let ids: Vec<&str> = users.iter().map(UserId::as_str).collect();
    let mut transaction = redis::pipe();
    transaction.atomic().xlen(LEDGER.name());
    for user in users {
        ask_about(&mut transaction, user);
    }
    let replies_per_player = (transaction.len() - 1) / users.len();
    for period in periods {
        transaction.zscore_multiple(BOARD.of(period), &ids);
    }

    let mut replies = Replies(store.batch::<Vec<Value>>(&transaction).await?.into_iter());
    let end = replies.next()?;
    let read = |user| {
        let found = replies.split_off(replies_per_player).about(user);
        found.with_context(|| format!("the player {user} cannot be read"))
    };
    let mut players: Vec<_> = users.iter().map(read).collect();
    for period in periods {
        for (found, score) in players.iter_mut().zip(replies.next::<Vec<Option<Points>>>()?) {
            if let (Ok(found), Some(score)) = (found, score) {
                found.standings.insert(period.clone(), score);
            }
        }
    }
    Ok(Snapshot { end, players })
}

/// [`Replies::about`] reads the answers in the same order.
fn ask_about(transaction: &mut Pipeline, user: &UserId) {
    transaction.hgetall(USER.of(user)).hexists(UNRANKED.name(), user.as_str());
    transaction.hgetall(ACCOUNT.of(user)).zrange_withscores(DAYS.of(user), 0, -1);
    for name in history_names() {
        transaction.lrange(HISTORY.of(format_args!("{user}:{name}")), 0, -1);
    }
    transaction.hgetall(CAUSES.of(user)).hkeys(REWARDS.of(user));
}

struct Replies(std::vec::IntoIter<Value>);

impl Replies {
    fn next<T: FromRedisValue>(&mut self) -> anyhow::Result<T> {
        Ok(T::from_redis_value(self.0.next().unwrap_or(Value::Nil))?)
    }

    /// Takes the next `count` of them.
    fn split_off(&mut self, count: usize) -> Self {
        Self(Vec::from_iter(self.0.by_ref().take(count)).into_iter())
    }

    fn about(mut self, user: &UserId) -> anyhow::Result<Found> {
        Ok(Found {
            player: Player::from_fields(user.clone(), &self.next::<Fields>()?, Totals::default())?,
            is_listed_as_unranked: self.next()?,
            account: self.next()?,
            days: self.next()?,
            standings: Figures::new(),
            histories: history_names().map(|_| self.next()).collect::<Result<_, _>>()?,
            causes: self.next()?,
            unclaimed: self.next()?,
        })
    }
}
