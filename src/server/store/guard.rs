//! What keeps a [`Store`](super::Store) from answering with less than was acknowledged.

use std::io;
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
}

impl Guard {
    pub fn before_command(&self) -> RedisResult<()> {
        self.health.outage().map_or(Ok(()), |cause| Err(io::Error::other(cause).into()))
    }

    /// Fails if the reply must not be believed, because what it reports may not be on the disk.
    pub fn after_reply(&self) -> RedisResult<()> {
        let Some(witness) = &self.witness else { return Ok(()) };
        witness.confirm().map_err(|error| io::Error::other(error.to_string()).into())
    }
}
