//! What keeps a [`Store`](super::Store) from answering with less than was acknowledged.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use redis::RedisResult;

use super::health::Health;
use super::high_water::HighWaterMark;
use super::private::Witness;

#[derive(Default)]
pub(super) struct Guard {
    pub health: Arc<Health>,
    /// For the private Redis, whose log the app can see.
    pub witness: Option<Arc<Witness>>,
    /// For an outside Redis, once it is being served.
    pub high_water: OnceLock<HighWaterMark>,
    /// Whether the witness has found the log wanting when it last looked.
    pub is_in_doubt: AtomicBool,
}

impl Guard {
    pub fn before_command(&self) -> RedisResult<()> {
        self.health.outage().map_or(Ok(()), |cause| Err(io::Error::other(cause).into()))
    }

    /// Fails if the reply must not be believed, because what it reports may not be on the disk. A read reports
    /// only what earlier writes have had confirmed, unless one of those has failed here.
    pub fn after_reply(&self, may_change_records: bool) -> RedisResult<()> {
        let Some(witness) = &self.witness else { return Ok(()) };
        if !may_change_records && !self.is_in_doubt.load(Ordering::Relaxed) {
            return Ok(());
        }
        let confirmed = witness.confirm();
        self.is_in_doubt.store(confirmed.is_err(), Ordering::Relaxed);
        confirmed.map_err(|error| io::Error::other(error.to_string()).into())
    }
}
