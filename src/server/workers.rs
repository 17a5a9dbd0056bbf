//! Heavy work, kept off the async threads and bounded.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::error::AppResult;
use crate::api::ErrorCode;

/// How long work waits for its turn before the request is answered with 503.
const PATIENCE: Duration = Duration::from_secs(20);

/// One turn per core.
pub(crate) struct Workers(Arc<Semaphore>);

/// The right to use a core.
pub(crate) struct Turn(Arc<OwnedSemaphorePermit>);

impl Default for Workers {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get))))
    }
}

impl Workers {
    pub async fn turn(&self) -> AppResult<Turn> {
        let permit = tokio::time::timeout(PATIENCE, self.0.clone().acquire_owned()).await;
        Ok(Turn(Arc::new(permit.ok().and_then(Result::ok).ok_or(ErrorCode::Unavailable)?)))
    }

    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
        self.turn().await?.run(work).await
    }
}

impl Turn {
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
        // The work goes on if its request is dropped, so it holds the turn too.
        let permit = self.0.clone();
        Ok(tokio::task::spawn_blocking(move || (work(), permit).0).await?)
    }
}
