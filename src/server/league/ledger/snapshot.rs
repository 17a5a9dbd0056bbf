//! Reading all that follows from the ledger for some players, at one moment.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context;
use futures_util::{Stream, StreamExt, stream};
use redis::{FromRedisValue, Pipeline, Value};
use tokio::sync::mpsc;

use super::account::history_names;
use crate::api::{Points, UserId};
use crate::server::league::keys::{ACCOUNT, BOARD, CAUSES, DAYS, HISTORY, LEDGER, REWARDS, UNRANKED, USER};
use crate::server::league::players::{PLAYER_FIELDS, Player, Totals};
use crate::server::store::{AppResult, Store};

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

/// Takes snapshots of `users`, each later than the one before, with their standing in `periods`.
pub(super) fn take_all<'a>(
    store: &Store,
    users: &'a [UserId],
    periods: &'a BTreeSet<String>,
) -> impl Stream<Item = AppResult<Snapshot>> + use<'a> {
    let (sender, mut answers) = mpsc::channel(1);
    let (store, asked_about, asked_for) = (store.clone(), users.to_vec(), periods.clone());
    // A task of its own keeps Redis at work while the caller is.
    tokio::spawn(async move {
        for users in asked_about.chunks(PLAYERS_PER_SNAPSHOT) {
            if sender.send(store.batch(&ask(users, &asked_for)).await).await.is_err() {
                return;
            }
        }
    });
    stream::poll_fn(move |context| answers.poll_recv(context))
        .zip(stream::iter(users.chunks(PLAYERS_PER_SNAPSHOT)))
        .map(|(replies, users)| read(replies?, users, periods))
}

/// [`read`] takes the answers in the same order.
fn ask(users: &[UserId], periods: &BTreeSet<String>) -> Pipeline {
    let ids: Vec<&str> = users.iter().map(UserId::as_str).collect();
    let mut transaction = redis::pipe();
    transaction.atomic().xlen(LEDGER.name());
    for user in users {
        ask_about(&mut transaction, user);
    }
    for period in periods {
        transaction.zscore_multiple(BOARD.of(period), &ids);
    }
    transaction
}

fn read(replies: Vec<Value>, users: &[UserId], periods: &BTreeSet<String>) -> AppResult<Snapshot> {
    let replies_per_player = (replies.len() - 1 - periods.len()) / users.len();
    let mut replies = Replies(replies.into_iter());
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
    transaction.hmget(USER.of(user), PLAYER_FIELDS.names).hexists(UNRANKED.name(), user.as_str());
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
            player: Player::new(user.clone(), self.next()?, Totals::default())?,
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
