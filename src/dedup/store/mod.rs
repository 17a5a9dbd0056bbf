//! The three things that the layer asks of Redis. Each is safe to send twice.
//!
//! A command is queued when its method is called, not when it is awaited, and is sent in that order.

mod batch;
mod command;
mod link;
mod socket;
mod target;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use self::command::{Command, Encoder, Swap};
use self::link::Link;
use self::target::Target;
use super::digest::Digest;
use super::record::{Lock, Stored};
use super::{Options, SetupError};

/// The answer to a request for a lock.
pub(super) enum Locked {
    Granted,
    Held(Stored),
    Unavailable,
}

/// The answer to a swap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Swapped {
    Done,
    /// The key holds something else, which was left alone.
    Lost,
    /// Redis refused or did not answer. The swap may still land.
    Unavailable,
}

/// A key's value, and the time that it has left.
type Found = Option<(Stored, Option<Duration>)>;

pub(super) struct Store {
    /// Holds at most a command or two for each request in flight.
    queue: mpsc::UnboundedSender<Command>,
    connected: Arc<AtomicBool>,
}

impl Store {
    pub fn open(url: &str, options: &Options) -> Result<Self, SetupError> {
        let target = Target::parse(url, &options.certificates)
            .map_err(|error| SetupError::Redis(error.to_string()))?;
        let (queue, commands) = mpsc::unbounded_channel();
        let connected = Arc::new(AtomicBool::new(false));
        let link = Link {
            target,
            encoder: Encoder::new(options),
            timeout: options.redis_timeout,
            connected: connected.clone(),
        };
        tokio::spawn(link.run(commands));
        Ok(Self { queue, connected })
    }

    pub fn is_connected(&self) -> bool {
        self.connected.load(Ordering::Relaxed)
    }

    /// Takes the lock for one lease if the key is free, and else tells what the key holds.
    pub async fn lock(&self, id: Digest, lock: Lock) -> Locked {
        match self.ask(|reply| Command::Lock(id, lock, reply)).await {
            // A full Redis refuses the command even where the key exists, but it still reads.
            Ok(Locked::Unavailable) => {
                self.read(id).await.map_or(Locked::Unavailable, |(stored, _)| Locked::Held(stored))
            }
            answer => answer.unwrap_or(Locked::Unavailable),
        }
    }

    /// If the key holds `expected` or nothing, makes it hold `next` for the given time, or nothing.
    pub fn swap(
        &self,
        id: Digest,
        expected: Stored,
        next: Option<(Stored, Duration)>,
    ) -> impl Future<Output = Swapped> + use<> {
        let answer = self.ask(|reply| Command::Swap(Swap { id, expected, next, reply }));
        async { answer.await.unwrap_or(Swapped::Unavailable) }
    }

    /// What the key holds. `None` also means that Redis did not answer.
    pub async fn read(&self, id: Digest) -> Found {
        self.ask(|reply| Command::Read(id, reply)).await.ok()?
    }

    /// A command that fails is dropped, which its receiver sees as an error.
    fn ask<T>(&self, command: impl FnOnce(oneshot::Sender<T>) -> Command) -> oneshot::Receiver<T> {
        let (reply, answer) = oneshot::channel();
        self.queue.send(command(reply)).ok();
        answer
    }
}
