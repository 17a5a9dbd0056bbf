//! Heavy work, kept off the async threads and bounded.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::api::ErrorCode;
use crate::server::store::AppResult;

/// How long work waits for its turn before the request is answered with 503.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(20);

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
        let permit = tokio::time::timeout(QUEUE_TIMEOUT, self.0.clone().acquire_owned()).await;
        match permit {
            Ok(Ok(permit)) => Ok(Turn(Arc::new(permit))),
            _ => Err(ErrorCode::Unavailable.into()),
        }
    }

    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
        self.turn().await?.run(work).await
    }
}

impl Turn {
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
        // The work goes on if its request is dropped, so it holds the turn too.
        let permit = self.0.clone();
        let task = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            work()
        });
        Ok(task.await?)
    }
}
