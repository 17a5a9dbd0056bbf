//! The background work. Each task ends when the last handle is dropped.

use std::sync::Weak;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::time::sleep;

use super::handle::Shared;
use super::record::Stored;
use super::store::Swapped;

const RETRY_PAUSE: Duration = Duration::from_millis(100);
const SWEEP_PAUSE: Duration = Duration::from_secs(1);

/// Renews the lease of every running handler, so that no request needs a timer of its own.
///
/// A lock that is missing is taken again: Redis may have restarted, or been down when the handler began.
pub(super) async fn renew_leases(shared: Weak<Shared>, lease: Duration) {
    loop {
        sleep(lease / 4).await;
        let Some(shared) = shared.upgrade() else { return };
        // Queued under the mutex, so that each renewal is ahead of its request's ending.
        for (id, lock) in shared.local().running() {
            drop(shared.store.swap(id, Stored::Lock(lock), Some((Stored::Lock(lock), lease))));
        }
    }
}

/// Gives Redis what it could not take before, and drops what has expired.
pub(super) async fn tidy(shared: Weak<Shared>) {
    let mut swept = Instant::now();
    loop {
        sleep(RETRY_PAUSE).await;
        let Some(shared) = shared.upgrade() else { return };
        while retry_oldest(&shared).await {}
        if swept.elapsed() >= SWEEP_PAUSE {
            swept = Instant::now();
            let (cache, backlog) = shared.local().sweep(swept);
            metrics::gauge!("dedup_cache_bytes").set(cache as f64);
            metrics::gauge!("dedup_backlog_bytes").set(backlog as f64);
        }
    }
}

/// Sends the start of the backlog, and tells whether Redis took all of it.
async fn retry_oldest(shared: &Shared) -> bool {
    let now = Instant::now();
    let endings = shared.local().backlog.oldest();
    let results = join_all(endings.iter().map(|ending| ending.send(&shared.store, now))).await;
    let took_all = !results.is_empty() && !results.contains(&Swapped::Unavailable);
    shared.local().retried(&results);
    took_all
}
