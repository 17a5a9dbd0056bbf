//! Sending a request until it settles. Each key has one task, which ends when the request settles or must
//! wait for something other than time.

use std::mem;

use futures_channel::{mpsc, oneshot};
use futures_util::StreamExt;

use super::exchange::Unsettled;
use super::{RequestState, Tracker, Wait};
use crate::client::{ErrorBody, Response, RetryPolicy, lock};
use crate::protocol::IdempotencyKey;

/// What this page knows about an unsettled request, beyond what is stored.
pub(super) struct Delivery {
    pub key: IdempotencyKey,
    pub wait: Option<Wait>,
    pub objection: Option<ErrorBody>,
    /// Wakes the task from its pause between tries. It is `None` while there is no task.
    wake: Option<mpsc::UnboundedSender<()>>,
    /// Dropped when the task ends, which tells their receivers.
    watchers: Vec<oneshot::Sender<()>>,
}

impl Delivery {
    fn new(key: IdempotencyKey) -> Self {
        Self { key, wait: None, objection: None, wake: None, watchers: Vec::new() }
    }
}

impl Tracker {
    /// Starts the key's task, or wakes it if it is running already.
    pub(super) fn start(&self, key: &IdempotencyKey, retry: RetryPolicy, background: bool) {
        let Some(mut record) = self.get(key).filter(|record| !record.state.is_settled()) else { return };
        let (wake, wake_ups) = mpsc::unbounded();
        let was_running = self.with_delivery(key, |delivery| match &delivery.wake {
            Some(running) => running.unbounded_send(()).is_ok(),
            None => {
                delivery.wake = Some(wake);
                false
            }
        });
        if was_running {
            return;
        }
        if record.state != RequestState::Pending {
            // An earlier page may have left it as IN_FLIGHT, but no answer to that try can arrive here.
            record.state = RequestState::Unknown;
            self.save(record);
        }
        self.set_wait(key, None, None);
        self.0.client.clock.spawn(Box::pin(self.clone().deliver(key.clone(), retry, background, wake_ups)));
    }

    async fn deliver(
        self,
        key: IdempotencyKey,
        retry: RetryPolicy,
        mut background: bool,
        mut wake_ups: mpsc::UnboundedReceiver<()>,
    ) {
        let clock = &self.0.client.clock;
        let mut attempt = 0;
        let (wait, objection) = loop {
            let Err(Unsettled { wait, response }) = self.exchange(&key, background).await else {
                self.drop_delivery(&key);
                // Another tab may have settled it, in which case this one has not necessarily been told.
                return self.advance_queues();
            };
            // Only the first try can be the user's own doing.
            background = true;
            let is_turned_away = |response: &&Response| wait == Wait::Permission || response.status == 429;
            let objection = response.as_ref().filter(is_turned_away).and_then(Response::error);
            let is_last_try = attempt >= retry.retries;
            match wait {
                Wait::SignIn | Wait::Turn => break (wait, None),
                Wait::Permission if is_last_try => break (wait, objection),
                _ if is_last_try => break (Wait::Recovery, objection),
                _ => self.set_wait(&key, Some(wait), objection),
            }
            let pause = retry.delay(attempt, response.as_ref(), self.now());
            match clock.within(pause, wake_ups.next()).await {
                None => attempt += 1,
                // The sender is gone because the request has settled in the meantime.
                Some(None) => return,
                Some(Some(())) => {
                    // Several clicks in a row cause one try, not one each.
                    while wake_ups.try_recv().is_ok() {}
                    attempt = 0;
                }
            }
        };
        // Held until the wait is set, so that a watcher reads the record as it ends up.
        let _watchers = self.with_delivery(&key, |delivery| {
            delivery.wake = None;
            mem::take(&mut delivery.watchers)
        });
        self.set_wait(&key, Some(wait), objection);
        if wait == Wait::Turn {
            self.advance_queues();
        }
    }

    /// Keeps `watcher` until the key's task ends, if it has one.
    pub(super) fn watch_task(&self, key: &IdempotencyKey, watcher: oneshot::Sender<()>) {
        let mut all = lock(&self.0.deliveries);
        if let Some(delivery) = all.iter_mut().find(|own| own.key == *key && own.wake.is_some()) {
            delivery.watchers.push(watcher);
        }
    }

    /// Whether this page has a task for `key`.
    pub(super) fn is_delivering(&self, key: &IdempotencyKey) -> bool {
        lock(&self.0.deliveries).iter().any(|own| own.key == *key && own.wake.is_some())
    }

    pub(super) fn keys_waiting_for(&self, wait: Wait) -> Vec<IdempotencyKey> {
        let all = lock(&self.0.deliveries);
        all.iter().filter(|own| own.wait == Some(wait)).map(|own| own.key.clone()).collect()
    }

    fn set_wait(&self, key: &IdempotencyKey, wait: Option<Wait>, objection: Option<ErrorBody>) {
        let has_changed = self.with_delivery(key, |delivery| {
            let has_changed = delivery.wait != wait || delivery.objection != objection;
            delivery.wait = wait;
            delivery.objection = objection;
            has_changed
        });
        if has_changed && let Some(record) = self.get(key) {
            self.announce(&record);
        }
    }

    /// Changes the key's delivery, which is made first if there is none.
    pub(super) fn with_delivery<T>(
        &self,
        key: &IdempotencyKey,
        change: impl FnOnce(&mut Delivery) -> T,
    ) -> T {
        let mut all = lock(&self.0.deliveries);
        let index = all.iter().position(|own| own.key == *key).unwrap_or_else(|| {
            all.push(Delivery::new(key.clone()));
            all.len() - 1
        });
        change(&mut all[index])
    }

    pub(super) fn drop_delivery(&self, key: &IdempotencyKey) {
        lock(&self.0.deliveries).retain(|own| own.key != *key);
    }
}
