//! A request's hold on its key. However the request ends, the key is stored or freed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Outcome;
use super::detach::detach;
use super::handle::Shared;
use super::identity::Identity;
use super::local::{Ending, Stage};
use super::record::{Lock, Record, Stored};
use super::store::{Locked, Swapped};

/// How long to go on trying to free a lock. A frozen Redis applies the command that took it on waking.
const RELEASE_PATIENCE: Duration = Duration::from_secs(60);

/// The lead of one key on this instance, and perhaps its lock in Redis.
pub(super) struct Claim {
    pub shared: Arc<Shared>,
    pub identity: Identity,
    lock: Lock,
    /// Also true when a command got no answer, since it may yet land.
    may_hold_lock: bool,
    has_left: bool,
}

impl Claim {
    pub fn new(shared: Arc<Shared>, identity: Identity, lock: Lock) -> Self {
        Self { shared, identity, lock, may_hold_lock: false, has_left: false }
    }

    pub async fn ask(&mut self) -> Locked {
        self.may_hold_lock = true;
        match self.shared.store.lock(self.identity.id, self.lock).await {
            // An earlier attempt landed, and its answer was lost.
            Locked::Held(Stored::Lock(lock)) if lock == self.lock => Locked::Granted,
            answer => {
                self.may_hold_lock = !matches!(answer, Locked::Held(_));
                answer
            }
        }
    }

    /// Takes the lock in place of a value that no longer counts.
    pub async fn replace(&mut self, ended: Stored) -> Swapped {
        self.may_hold_lock = true;
        let lock = Some((Stored::Lock(self.lock), self.shared.options.lease));
        self.shared.store.swap(self.identity.id, ended, lock).await
    }

    pub fn advance(&self, stage: Stage) {
        self.shared.local().advance(self.identity.id, stage);
    }

    /// Hands a record that Redis holds to the followers, and caches it for as long as Redis will keep it.
    pub fn adopt(mut self, record: Record, outcome: Outcome) {
        let id = self.identity.id;
        self.has_left = true;
        if self.identity.revision.is_some() {
            return self.shared.local().leave(id, Some((record, outcome)));
        }
        let shared = self.shared.clone();
        // Only Redis knows the time that is left, and the leader's own response need not wait for it.
        detach(async move {
            let asked = Instant::now();
            let found = shared.store.read(id).await;
            let mut local = shared.local();
            if let Some((Stored::Record(current), Some(left))) = found {
                local.cache.insert(id, current, asked + left);
            }
            local.leave(id, Some((record, outcome)));
        });
    }

    /// Stores `record` for `window`, or with `None` frees the key.
    pub async fn finish(mut self, record: Option<Record>, now: Instant, window: Duration) -> Swapped {
        let expires = now + if record.is_some() { window } else { RELEASE_PATIENCE };
        let ending = self.end(record, expires);
        let swapped = ending.send(&self.shared.store, now).await;
        self.has_left = true;
        self.shared.local().conclude(ending, swapped);
        swapped
    }

    /// Stops the renewals first: one that followed the ending would take the lock again.
    fn end(&self, record: Option<Record>, expires: Instant) -> Ending {
        self.advance(Stage::Ending);
        let cacheable = self.identity.revision.is_none();
        Ending { id: self.identity.id, lock: self.lock, record, expires, cacheable }
    }
}

impl Drop for Claim {
    /// Reached by a refusal, an error, a panic, or a client that left before its handler started.
    fn drop(&mut self) {
        if self.has_left {
            return;
        }
        if self.may_hold_lock {
            let now = Instant::now();
            let ending = self.end(None, now + RELEASE_PATIENCE);
            let (sent, shared) = (ending.send(&self.shared.store, now), self.shared.clone());
            detach(async move {
                if sent.await == Swapped::Unavailable {
                    shared.local().backlog.push(ending);
                }
            });
        }
        self.shared.local().leave(self.identity.id, None);
    }
}
