//! Noticing that an outside Redis has come back with an older league.
//!
//! The app cannot see that Redis's files. It remembers instead the highest value that it has seen of some
//! counts that only ever rise. They are read behind each script, in the same round trip. A Redis that
//! restarts or fails over breaks its connections, so they are compared once for each new connection.

use std::sync::{Mutex, MutexGuard, PoisonError};

use redis::aio::{ConnectionLike, MultiplexedConnection};
use redis::{Cmd, FromRedisValue, Pipeline, RedisResult, Value};

use super::own_keys::LEAGUE;

/// The field of the league's record that closes it, for every instance, until a host has decided what to do.
pub(crate) const ROLLED_BACK: &str = "rolled_back";

pub(super) struct HighWaterMark {
    /// The league's state, and then the counts.
    questions: Vec<Cmd>,
    seen: Mutex<Seen>,
}

#[derive(Default, Clone)]
struct Seen {
    highest: Option<Reading>,
    /// Each restore begins a new epoch, in which the counts start from wherever the backup was.
    past_epochs: Vec<String>,
}

#[derive(Clone)]
struct Reading {
    epoch: String,
    counts: Vec<u64>,
}

impl HighWaterMark {
    /// Each of `counts` answers with a number that never falls, or with nil for zero.
    pub fn new(counts: Vec<Cmd>) -> Self {
        let state = Cmd::hmget(LEAGUE.name(), &["epoch", "migration"]);
        Self { questions: [state].into_iter().chain(counts).collect(), seen: Mutex::default() }
    }

    /// Sends `command`, and raises the mark to where the league is after it.
    pub async fn send(&self, connection: &mut MultiplexedConnection, command: &Cmd) -> RedisResult<Value> {
        let pipeline = self.pipeline(Some(command));
        let mut replies = connection.req_packed_commands(&pipeline, 0, pipeline.len()).await?.into_iter();
        let reply = replies.next().unwrap_or(Value::Nil);
        self.raise(Reading::from_replies(replies));
        Ok(reply)
    }

    /// Closes the league if the Redis at the end of this new connection has less than was seen before.
    pub async fn compare(&self, connection: &mut MultiplexedConnection) -> RedisResult<()> {
        // Copied first, since replies on the old connection can still raise the mark.
        let before = self.seen().clone();
        let replies: Vec<Value> = self.pipeline(None).query_async(connection).await?;
        let reading = Reading::from_replies(replies.into_iter());
        if reading.as_ref().is_some_and(|reading| before.is_ahead_of(reading)) {
            Cmd::hset(LEAGUE.name(), ROLLED_BACK, "true").exec_async(connection).await?;
        }
        self.raise(reading);
        Ok(())
    }

    fn pipeline(&self, first: Option<&Cmd>) -> Pipeline {
        let mut pipeline = Pipeline::with_capacity(self.questions.len() + 1);
        for command in first.into_iter().chain(&self.questions) {
            pipeline.add_command(command.clone());
        }
        pipeline
    }

    fn raise(&self, reading: Option<Reading>) {
        let Some(reading) = reading else { return };
        let seen = &mut *self.seen();
        match &mut seen.highest {
            Some(highest) if highest.epoch == reading.epoch => {
                for (highest, count) in highest.counts.iter_mut().zip(reading.counts) {
                    *highest = count.max(*highest);
                }
            }
            _ if seen.past_epochs.contains(&reading.epoch) => (),
            highest => seen.past_epochs.extend(highest.replace(reading).map(|past| past.epoch)),
        }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Seen {
    fn is_ahead_of(&self, reading: &Reading) -> bool {
        let is_higher = |highest: &Reading| {
            let mut pairs = highest.counts.iter().zip(&reading.counts);
            highest.epoch == reading.epoch && pairs.any(|(highest, count)| highest > count)
        };
        self.past_epochs.contains(&reading.epoch) || self.highest.as_ref().is_some_and(is_higher)
    }
}

impl Reading {
    /// `None` while the league is missing, being restored or being migrated. It is not served then anyway.
    fn from_replies(mut replies: impl Iterator<Item = Value>) -> Option<Self> {
        let (epoch, migration): (Option<String>, Option<String>) =
            FromRedisValue::from_redis_value(replies.next()?).ok()?;
        let count = |reply| Some(Option::<u64>::from_redis_value(reply).ok()?.unwrap_or(0));
        let counts = replies.map(count).collect::<Option<_>>()?;
        epoch.filter(|_| migration.is_none()).map(|epoch| Self { epoch, counts })
    }
}
