//! Seeing a request through: one task per key, which tries until the request settles or must wait.

use std::mem;

use futures_channel::{mpsc, oneshot};
use futures_util::StreamExt;

use super::exchange::Setback;
use super::{Intent, KeyParams, Outcome, Record, RequestState, Tracker, TrackerError, Wait};
use crate::client::{ErrorBody, Response, RetryPolicy, lock};
use crate::protocol::IdempotencyKey;

/// This page's part in an unsettled request.
pub(super) struct Delivery {
    pub key: IdempotencyKey,
    pub wait: Option<Wait>,
    /// The error in the latest answer.
    error: Option<ErrorBody>,
    /// Cuts the task's pause short. Present while there is a task.
    nudge: Option<mpsc::UnboundedSender<()>>,
    /// Dropped when the task ends.
    watchers: Vec<oneshot::Sender<()>>,
}

impl Delivery {
    /// The record's wait and objection.
    pub fn standing(&self) -> (Option<Wait>, Option<ErrorBody>) {
        (self.wait, self.error.clone().filter(|_| self.wait == Some(Wait::Permission)))
    }
}

impl Tracker {
    /// Stores `intent` and sends it in the background. If the same request is unsettled already, as after a
    /// double click, that one is resumed with its key.
    pub fn submit(&self, intent: Intent) -> Result<Record, TrackerError> {
        let record = match self.find(&intent) {
            Some(record) => record,
            None => {
                self.clean_up();
                let (operation, user_context) = (intent.operation.as_str(), Some(self.0.user.as_str()));
                let key = self.generate_key(KeyParams { operation, user_context, timestamp: None })?;
                self.register(key, intent)?
            }
        };
        self.resume(&record.key);
        Ok(self.get(&record.key).unwrap_or(record))
    }

    /// Tries an unsettled request now, at the user's wish. This is also their [consent](Wait::Consent).
    pub fn resume(&self, key: &IdempotencyKey) {
        self.start(key, self.0.options.retry, false);
    }

    /// Takes up every unsettled request that needs no consent. Call it on load, on coming online and after
    /// signing in.
    pub fn recover(&self) {
        self.clean_up();
        for record in self.unsettled().iter().filter(|record| record.wait != Some(Wait::Consent)) {
            self.start(&record.key, self.0.options.retry, true);
        }
    }

    /// Recovers one request, and returns its record once it has settled or the tries have stopped.
    pub async fn recover_request(&self, key: &IdempotencyKey, retry: RetryPolicy) -> Option<Record> {
        let (watcher, stopped) = oneshot::channel();
        self.start(key, retry, true);
        self.watch_task(key, watcher);
        let _ = stopped.await;
        self.get(key)
    }

    /// Waits for as long as it takes for a request to settle, here or in another tab.
    pub async fn settled(&self, key: &IdempotencyKey) -> Option<Record> {
        let (sender, mut changes) = mpsc::unbounded();
        let _subscription = self.subscribe(move |_| sender.unbounded_send(()).unwrap_or(()));
        loop {
            let record = self.get(key)?;
            if record.state.is_settled() {
                return Some(record);
            }
            changes.next().await;
        }
    }

    /// Fails a request that was never sent, with the error code `cancelled`.
    pub fn cancel(&self, key: &IdempotencyKey) -> Result<Record, TrackerError> {
        if self.get(key).ok_or(TrackerError::NotFound)?.state != RequestState::Pending {
            return Err(TrackerError::AlreadySent);
        }
        self.fail(key, "cancelled", "Cancelled. Nothing was sent.")
    }

    /// Fails a request that waits for [permission](Wait::Permission), with the error code `given_up`.
    pub fn give_up(&self, key: &IdempotencyKey) -> Result<Record, TrackerError> {
        if self.get(key).ok_or(TrackerError::NotFound)?.wait != Some(Wait::Permission) {
            return Err(TrackerError::NotTurnedAway);
        }
        self.fail(key, "given_up", "Given up. If an earlier try got through, it still counts.")
    }

    fn fail(&self, key: &IdempotencyKey, code: &str, message: &str) -> Result<Record, TrackerError> {
        let error = ErrorBody { code: code.into(), message: message.into() };
        self.update_state(key, RequestState::Failed, Outcome { error: Some(error), ..Outcome::default() })
    }

    /// Keeps `watcher` until the key's task ends, if it has one.
    fn watch_task(&self, key: &IdempotencyKey, watcher: oneshot::Sender<()>) {
        let mut all = lock(&self.0.deliveries);
        if let Some(delivery) = all.iter_mut().find(|own| own.key == *key && own.nudge.is_some()) {
            delivery.watchers.push(watcher);
        }
    }

    fn start(&self, key: &IdempotencyKey, retry: RetryPolicy, background: bool) {
        let Some(mut record) = self.get(key).filter(|record| !record.state.is_settled()) else { return };
        let (nudge, nudges) = mpsc::unbounded();
        let was_running = self.with_delivery(key, |delivery| match &delivery.nudge {
            Some(running) => running.unbounded_send(()).is_ok(),
            None => delivery.nudge.replace(nudge).is_some(),
        });
        if was_running {
            return;
        }
        if record.state != RequestState::Pending {
            // What an earlier page left as IN_FLIGHT, this one stores as it sees it.
            record.state = RequestState::Unknown;
            self.save(record);
        }
        self.set_wait(key, None);
        self.0.client.clock.spawn(Box::pin(self.clone().deliver(key.clone(), retry, background, nudges)));
    }

    async fn deliver(
        self,
        key: IdempotencyKey,
        retry: RetryPolicy,
        mut background: bool,
        mut nudges: mpsc::UnboundedReceiver<()>,
    ) {
        let clock = &self.0.client.clock;
        let mut attempt = 0;
        let wait = loop {
            // Only the first try can be the user's own doing.
            let Err(Setback { wait, response }) =
                self.exchange(&key, mem::replace(&mut background, true)).await
            else {
                return self.drop_delivery(&key);
            };
            let error = response.as_ref().and_then(Response::error);
            self.with_delivery(&key, |delivery| delivery.error = error);
            if wait == Wait::SignIn || (wait == Wait::Permission && attempt >= retry.retries) {
                break wait;
            }
            if attempt >= retry.retries {
                break Wait::Recovery;
            }
            self.set_wait(&key, Some(wait));
            let pause = retry.delay(attempt, response.as_ref(), self.now());
            attempt = match clock.within(pause, nudges.next()).await {
                None => attempt + 1,
                Some(None) => return,
                Some(Some(())) => {
                    // Ten impatient clicks are one nudge.
                    while nudges.try_recv().is_ok() {}
                    0
                }
            };
        };
        let _watchers = self.with_delivery(&key, |delivery| {
            delivery.nudge = None;
            mem::take(&mut delivery.watchers)
        });
        self.set_wait(&key, Some(wait));
    }

    pub(super) fn set_wait(&self, key: &IdempotencyKey, wait: Option<Wait>) {
        if self.with_delivery(key, |delivery| mem::replace(&mut delivery.wait, wait)) != wait
            && let Some(record) = self.get(key)
        {
            self.announce(&record);
        }
    }

    pub(super) fn with_delivery<T>(
        &self,
        key: &IdempotencyKey,
        change: impl FnOnce(&mut Delivery) -> T,
    ) -> T {
        let mut all = lock(&self.0.deliveries);
        let index = all.iter().position(|own| own.key == *key).unwrap_or_else(|| {
            all.push(Delivery {
                key: key.clone(),
                wait: None,
                error: None,
                nudge: None,
                watchers: Vec::new(),
            });
            all.len() - 1
        });
        change(&mut all[index])
    }

    pub(super) fn drop_delivery(&self, key: &IdempotencyKey) {
        lock(&self.0.deliveries).retain(|own| own.key != *key);
    }
}
