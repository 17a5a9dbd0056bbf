//! One at a time for each player, so that nobody's requests can take every core.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::OwnedMutexGuard;

/// Holds the same player's other heavy work back until it is dropped.
pub(crate) type OwnTurn = OwnedMutexGuard<()>;

#[derive(Default)]
pub(super) struct Turns(Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>);

impl Turns {
    pub async fn wait(&self, who: &str) -> OwnTurn {
        let queue =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(who.into()).or_default().clone();
        queue.lock_owned().await
    }

    pub fn forget_idle(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|_, queue| Arc::strong_count(queue) > 1);
    }
}
