//! The layer's three operations on Redis: lock, swap and read. Each is safe to send twice.
//!
//! A command is queued when its method is called, not when it is awaited, and is sent in that order.

mod batch;
mod command;
mod connection_task;
mod progress;
mod socket;
mod target;
mod wire;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use self::command::{Encoder, LockReply, StoreCommand, Swap};
use self::connection_task::ConnectionTask;
use self::target::RedisTarget;
use super::digest::Digest;
use super::record::{Lock, RedisValue};
use super::{Options, SetupError};

/// The answer to a request for a lock.
pub(super) enum LockResult {
    Granted,
    Held(RedisValue),
    Unavailable,
}

/// The answer to a swap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SwapResult {
    Done,
    /// The key holds something else, which was left in force.
    Lost,
    /// Redis refused or did not answer. It may still run the swap later.
    Unavailable,
}

/// A key's value, and the time that it has left.
type ReadResult = Option<(RedisValue, Option<Duration>)>;

pub(super) struct RecordStore {
    /// Holds at most a command or two for each request in flight.
    queue: mpsc::UnboundedSender<StoreCommand>,
    connected: Arc<AtomicBool>,
}

impl RecordStore {
    pub fn open(url: &str, options: &Options) -> Result<Self, SetupError> {
        let target = RedisTarget::parse(url, &options.certificates)
            .map_err(|error| SetupError::Redis(error.to_string()))?;
        let (queue, commands) = mpsc::unbounded_channel();
        let connected = Arc::new(AtomicBool::new(false));
        let task = ConnectionTask {
            target,
            encoder: Encoder::new(options),
            timeout: options.redis_timeout,
            connected: connected.clone(),
        };
        tokio::spawn(task.run(commands));
        Ok(Self { queue, connected })
    }

    pub fn is_connected(&self) -> bool {
        self.connected.load(Ordering::Relaxed)
    }

    /// Takes the lock for one lease if the key is free, and else tells what the key holds.
    pub async fn lock(&self, id: Digest, lock: Lock) -> LockResult {
        match self.ask(|reply| StoreCommand::Lock(id, lock, reply)).await {
            Ok(LockReply::Granted) => return LockResult::Granted,
            Ok(LockReply::Held(value)) => return LockResult::Held(value),
            Err(_) => return LockResult::Unavailable,
            // A full Redis refuses the command even where the key exists, but it still reads.
            Ok(LockReply::Refused) => {}
            // The lock in front of the record may be this request's own, from an attempt that timed out.
            // Freeing it lets the request replay the record. Any other lock is left alone.
            Ok(LockReply::Parked) => drop(self.swap(id, RedisValue::Lock(lock), None)),
        }
        match self.read(id).await {
            Some((value, _)) => LockResult::Held(value),
            None => LockResult::Unavailable,
        }
    }

    /// If the key holds `expected` or nothing, makes it hold `next` for the given time, or nothing.
    ///
    /// A record that meets another owner's lock is parked behind that lock, and takes effect if the lock
    /// ends without a record of its own. See `values.lua`.
    pub fn swap(
        &self,
        id: Digest,
        expected: RedisValue,
        next: Option<(RedisValue, Duration)>,
    ) -> impl Future<Output = SwapResult> + use<> {
        let answer = self.ask(|reply| StoreCommand::Swap(Swap { id, expected, next, reply }));
        async { answer.await.unwrap_or(SwapResult::Unavailable) }
    }

    /// What the key holds. `None` also means that Redis did not answer.
    pub async fn read(&self, id: Digest) -> ReadResult {
        self.ask(|reply| StoreCommand::Read(id, reply)).await.ok()?
    }

    /// A command that fails is dropped, which its receiver sees as an error.
    fn ask<T>(&self, command: impl FnOnce(oneshot::Sender<T>) -> StoreCommand) -> oneshot::Receiver<T> {
        let (reply, answer) = oneshot::channel();
        self.queue.send(command(reply)).ok();
        answer
    }
}
