//! Taking up requests again: on load, on request, and when the server proves to be reachable.

use futures_channel::oneshot;

use super::{Record, Tracker, Wait};
use crate::client::{Request, RetryPolicy};
use crate::protocol::IdempotencyKey;

impl Tracker {
    /// Tries an unsettled request now, at the user's wish. This is also their [consent](Wait::Consent).
    pub fn resume(&self, key: &IdempotencyKey) {
        self.start(key, self.0.options.retry, false);
    }

    /// Takes up every unsettled request that needs no consent. Call it on load, on coming online and after
    /// signing in.
    pub fn recover(&self) {
        self.clean_up();
        for record in self.unsettled() {
            if !matches!(record.wait, Some(Wait::Consent | Wait::Turn)) {
                self.start_in_background(&record.key);
            }
        }
        self.advance_queues();
    }

    /// Recovers one request, and returns its record once it has settled or the tries have stopped.
    pub async fn recover_request(&self, key: &IdempotencyKey, retry: RetryPolicy) -> Option<Record> {
        let (watcher, stopped) = oneshot::channel();
        self.start(key, retry, true);
        self.watch_task(key, watcher);
        let _ = stopped.await;
        self.get(key)
    }

    /// Any request that succeeds shows that the server is back, so what was waiting for that is tried now.
    ///
    /// A request whose server asked it to wait is left to do so.
    pub(super) fn recover_after_success(&self, request: &Request) {
        // A look-up is part of a try. If it counted, a write that keeps failing would never run out of tries.
        if request.url.starts_with(&self.0.options.lookup_path) {
            return;
        }
        for wait in [Wait::Connection, Wait::Recovery] {
            for key in self.keys_waiting_for(wait) {
                self.start_in_background(&key);
            }
        }
    }

    pub(super) fn start_in_background(&self, key: &IdempotencyKey) {
        self.start(key, self.0.options.retry, true);
    }
}
