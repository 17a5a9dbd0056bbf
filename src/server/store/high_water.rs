//! Noticing that an outside Redis has come back with an older league.
//!
//! The app cannot see that Redis's files. Instead, each script that changes a record also raises a counter,
//! which is read behind the script, in the same round trip. A Redis that restarts or fails over breaks its
//! connections, so the counter is held against its highest known value once for each new connection.

use std::sync::{Mutex, MutexGuard, PoisonError};

use redis::{Cmd, FromRedisValue, Pipeline, RedisResult, Value};

use super::link::Link;
use super::own_keys::{CHANGES, LEAGUE};

/// The field of the league's record that closes it, for every instance, until a host has decided what to do.
pub(crate) const ROLLED_BACK: &str = "rolled_back";

#[derive(Default)]
pub(super) struct HighWaterMark(Mutex<Seen>);

#[derive(Default, Clone)]
struct Seen {
    highest: Option<Reading>,
    /// Each restore or recovery begins a new epoch, in which the counter may start lower.
    past_epochs: Vec<String>,
}

#[derive(Clone)]
struct Reading {
    epoch: String,
    changes: u64,
}

impl HighWaterMark {
    /// Sends `command`, and raises the mark to where the league is after it.
    pub async fn send(&self, link: &Link, command: &Cmd) -> RedisResult<Value> {
        let mut pipeline = Pipeline::with_capacity(3);
        pipeline.add_command(command.clone());
        Reading::ask(&mut pipeline);
        let mut replies = link.commands(&pipeline, 0, pipeline.len()).await?;
        self.raise(Reading::from_replies(replies.split_off(1)));
        Ok(replies.remove(0))
    }

    /// Closes the league if the Redis at the end of this new connection has less than was seen before.
    pub async fn compare(&self, link: &Link) -> RedisResult<()> {
        // Copied first, since replies on the old connection can still raise the mark.
        let before = self.seen().clone();
        let mut pipeline = Pipeline::new();
        Reading::ask(&mut pipeline);
        let replies = link.commands(&pipeline, 0, pipeline.len()).await?;
        let reading =
            Reading::from_replies(replies.into_iter().map(Value::extract_error).collect::<Result<_, _>>()?);
        if reading.as_ref().is_some_and(|reading| before.is_ahead_of(reading)) {
            link.command(&Cmd::hset(LEAGUE.name(), ROLLED_BACK, "true")).await?.extract_error()?;
        }
        self.raise(reading);
        Ok(())
    }

    fn raise(&self, reading: Option<Reading>) {
        let Some(reading) = reading else { return };
        let seen = &mut *self.seen();
        match &mut seen.highest {
            Some(highest) if highest.epoch == reading.epoch => {
                highest.changes = highest.changes.max(reading.changes);
            }
            _ if seen.past_epochs.contains(&reading.epoch) => (),
            highest => seen.past_epochs.extend(highest.replace(reading).map(|past| past.epoch)),
        }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Seen {
    fn is_ahead_of(&self, reading: &Reading) -> bool {
        let is_higher =
            |highest: &Reading| highest.epoch == reading.epoch && highest.changes > reading.changes;
        self.past_epochs.contains(&reading.epoch) || self.highest.as_ref().is_some_and(is_higher)
    }
}

impl Reading {
    fn ask(pipeline: &mut Pipeline) {
        pipeline.hget(LEAGUE.name(), "epoch").get(CHANGES.name());
    }

    /// `None` while the league is missing or being restored. It is not served then anyway.
    fn from_replies(replies: Vec<Value>) -> Option<Self> {
        let (epoch, changes): (Option<String>, Option<u64>) =
            FromRedisValue::from_redis_value(Value::Array(replies)).ok()?;
        Some(Self { epoch: epoch?, changes: changes.unwrap_or(0) })
    }
}
