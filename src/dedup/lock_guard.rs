//! Makes sure that, however a request ends, its response is stored or its key is freed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Outcome;
use super::detach::detach;
use super::handle::DedupState;
use super::identity::Identity;
use super::local::{Completion, Stage};
use super::record::{DedupRecord, Lock, RedisValue};
use super::store::{LockResult, SwapResult};

/// How long to keep trying to free a lock. It is longer than a lease, because a frozen Redis takes the lock
/// only when it wakes and reads the command.
const RELEASE_RETRY_LIMIT: Duration = Duration::from_secs(60);

/// The largest record from another instance that is cached. Caching one means reading it from Redis a second
/// time, and a large one pushes hundreds of small ones out.
const LARGEST_FETCHED_COPY: usize = 32 << 10;

/// Held by the request that leads a key on this instance. Dropping it frees the key, here and in Redis.
pub(super) struct LockGuard {
    pub state: Arc<DedupState>,
    pub identity: Identity,
    lock: Lock,
    /// Also true when a command got no answer, since Redis may still run it.
    may_hold_lock: bool,
    is_released: bool,
}

impl LockGuard {
    pub fn new(state: Arc<DedupState>, identity: Identity, lock: Lock) -> Self {
        Self { state, identity, lock, may_hold_lock: false, is_released: false }
    }

    pub async fn try_lock(&mut self) -> LockResult {
        self.may_hold_lock = true;
        match self.state.store.lock(self.identity.id, self.lock).await {
            // An earlier attempt took the lock, and its reply was lost.
            LockResult::Held(RedisValue::Lock(lock)) if lock == self.lock => LockResult::Granted,
            answer => {
                self.may_hold_lock = !matches!(answer, LockResult::Held(_));
                answer
            }
        }
    }

    /// Takes the lock in place of a superseded record or an unreadable value.
    pub async fn replace(&mut self, obsolete: RedisValue) -> SwapResult {
        self.may_hold_lock = true;
        let lock = Some((RedisValue::Lock(self.lock), self.state.options.lease));
        self.state.store.swap(self.identity.id, obsolete, lock).await
    }

    pub fn advance(&self, stage: Stage) {
        self.state.local().advance(self.identity.id, stage);
    }

    /// Hands a record that Redis holds to the followers, and caches a small one for as long as Redis
    /// will keep it.
    pub fn share(mut self, record: DedupRecord, outcome: Outcome) {
        let id = self.identity.id;
        self.is_released = true;
        if self.identity.revision.is_some() || record.size() > LARGEST_FETCHED_COPY {
            return self.state.local().leave(id, Some((record, outcome)));
        }
        let state = self.state.clone();
        // Only Redis knows the time that is left, and the leader's own response need not wait for it.
        detach(async move {
            let asked = Instant::now();
            let found = state.store.read(id).await;
            let mut local = state.local();
            if let Some((RedisValue::Record(current), Some(left))) = found {
                local.cache.insert(id, current, asked + left);
            }
            local.leave(id, Some((record, outcome)));
        });
    }

    /// Stores `record` for `window`, or with `None` frees the key.
    pub async fn finish(mut self, record: Option<DedupRecord>, now: Instant, window: Duration) -> SwapResult {
        let expires = now + if record.is_some() { window } else { RELEASE_RETRY_LIMIT };
        let completion = self.complete(record, expires);
        let swapped = completion.send(&self.state.store, now).await;
        self.is_released = true;
        self.state.local().conclude(completion, swapped);
        swapped
    }

    /// Stops the renewals first: one sent after the completion would take the lock again.
    fn complete(&self, record: Option<DedupRecord>, expires: Instant) -> Completion {
        self.advance(Stage::Completing);
        let cacheable = self.identity.revision.is_none();
        Completion { id: self.identity.id, lock: self.lock, record, expires, cacheable }
    }
}

impl Drop for LockGuard {
    /// Reached by a refusal, an error, a panic, or a client that left before its handler started.
    fn drop(&mut self) {
        if self.is_released {
            return;
        }
        if self.may_hold_lock {
            let now = Instant::now();
            let completion = self.complete(None, now + RELEASE_RETRY_LIMIT);
            let (sent, state) = (completion.send(&self.state.store, now), self.state.clone());
            detach(async move {
                if sent.await == SwapResult::Unavailable {
                    state.local().backlog.push(completion);
                }
            });
        }
        self.state.local().leave(self.identity.id, None);
    }
}
