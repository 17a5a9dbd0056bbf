//! The background work. Each task ends when the last handle is dropped.

use std::sync::Weak;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::time::sleep;

use super::handle::DedupState;
use super::record::RedisValue;
use super::store::SwapResult;

const RETRY_PAUSE: Duration = Duration::from_millis(100);
const SWEEP_PAUSE: Duration = Duration::from_secs(1);

/// Renews the lease of every running handler, so that no request needs a timer of its own.
///
/// A lock that is missing is taken again: Redis may have restarted, or been down when the handler began.
pub(super) async fn renew_leases(state: Weak<DedupState>, lease: Duration) {
    loop {
        sleep(lease / 4).await;
        let Some(state) = state.upgrade() else { return };
        // Queued under the mutex, so that each renewal is sent before its request's completion.
        for (id, lock) in state.local().running() {
            drop(state.store.swap(id, RedisValue::Lock(lock), Some((RedisValue::Lock(lock), lease))));
        }
    }
}

/// Sends the backlog to Redis again, and drops the local records that have expired.
pub(super) async fn tidy(state: Weak<DedupState>) {
    let mut swept = Instant::now();
    loop {
        sleep(RETRY_PAUSE).await;
        let Some(state) = state.upgrade() else { return };
        while retry_oldest(&state).await {}
        if swept.elapsed() >= SWEEP_PAUSE {
            swept = Instant::now();
            let (cache, backlog) = state.local().sweep(swept);
            metrics::gauge!("dedup_cache_bytes").set(cache as f64);
            metrics::gauge!("dedup_backlog_bytes").set(backlog as f64);
        }
    }
}

/// Sends the start of the backlog, and tells whether Redis took all of it.
async fn retry_oldest(state: &DedupState) -> bool {
    let now = Instant::now();
    let completions = state.local().backlog.oldest();
    let results = join_all(completions.iter().map(|completion| completion.send(&state.store, now))).await;
    let took_all = !results.is_empty() && !results.contains(&SwapResult::Unavailable);
    state.local().retried(&results);
    took_all
}
