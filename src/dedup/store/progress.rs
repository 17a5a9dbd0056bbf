//! Timeouts that tell a Redis that is silent from one that has a lot to send.

use std::io;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use redis::{RedisError, RedisResult};
use tokio::time::timeout;

/// Records that replies to a batch are arriving. The replies to one batch can hold hundreds of large
/// stored responses, so no fixed time is enough for all of them.
#[derive(Default)]
pub(super) struct Progress {
    has_new_reply: AtomicBool,
}

impl Progress {
    pub fn note_reply(&self) {
        self.has_new_reply.store(true, Ordering::Relaxed);
    }

    /// Runs `work`, and gives up after a whole period of `limit` in which no reply arrived.
    pub async fn unless_silent_for<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = RedisResult<T>>,
    ) -> RedisResult<T> {
        let mut work = pin!(work);
        loop {
            if let Ok(result) = timeout(limit, &mut work).await {
                return result;
            }
            if !self.has_new_reply.swap(false, Ordering::Relaxed) {
                return Err(timed_out());
            }
        }
    }
}

/// Runs `work`, and gives up after `limit`.
pub(super) async fn within<T>(limit: Duration, work: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
    timeout(limit, work).await.map_err(|_| timed_out())?
}

fn timed_out() -> RedisError {
    io::Error::from(io::ErrorKind::TimedOut).into()
}
