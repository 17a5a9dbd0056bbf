//! The trait through which the client tells the time, sleeps and spawns tasks.

use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, pending, select};

use super::BoxFuture;

/// Tells the time, waits, and runs tasks in the background.
pub trait Clock: Send + Sync + 'static {
    /// Milliseconds since the Unix epoch. It may be wrong, but it keeps counting while the device sleeps.
    fn now_ms(&self) -> u64;

    /// Ends after `duration`.
    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()>;

    /// Runs `task` to its end, whatever becomes of the caller.
    fn spawn(&self, task: BoxFuture<'static, ()>);
}

impl dyn Clock {
    /// The output of `future`, unless `limit` passes first.
    pub(super) async fn within<T>(&self, limit: Duration, future: impl Future<Output = T>) -> Option<T> {
        match select(pin!(future), self.sleep(limit)).await {
            Either::Left((output, _)) => Some(output),
            Either::Right(_) => None,
        }
    }
}

/// The clock of a client that never waits and starts no task.
pub(super) struct Stopped;

impl Clock for Stopped {
    fn now_ms(&self) -> u64 {
        0
    }

    fn sleep(&self, _: Duration) -> BoxFuture<'static, ()> {
        Box::pin(pending())
    }

    fn spawn(&self, _: BoxFuture<'static, ()>) {}
}

pub(super) fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
