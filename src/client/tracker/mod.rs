//! The request tracker: one intent has one key until its outcome is known.

mod delivery;
mod exchange;
mod key;
mod record;
mod store;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use self::delivery::Delivery;
pub use self::key::KeyParams;
pub use self::record::{Duplicate, DuplicateReason, Intent, Outcome, Receipt, Record, RequestState, Wait};
use self::store::Store;
use super::clock::millis;
use super::listeners::Listeners;
use super::{ApiClient, RetryPolicy, StorageStrategy, Storages, Subscription, lock};
use crate::protocol::{IdempotencyKey, InvalidKey};

/// Where a tracker keeps its records, and how it recovers them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TrackerOptions {
    /// For intents that name no storage of their own.
    pub storage: StorageStrategy,
    /// How long a settled record is kept. An unsettled one never expires.
    pub ttl: Duration,
    /// Begins the name of each entry in storage.
    pub key_prefix: String,
    /// With a key appended, answers a GET with a [`RequestRecord`](crate::protocol::RequestRecord).
    pub lookup_path: String,
    /// The rounds of asking and resending before a request is left to the next recovery.
    pub retry: RetryPolicy,
}

impl Default for TrackerOptions {
    fn default() -> Self {
        Self {
            storage: StorageStrategy::default(),
            ttl: Duration::from_secs(30 * 60),
            key_prefix: "request".into(),
            lookup_path: "/api/requests/".into(),
            retry: RetryPolicy { retries: 10, ..RetryPolicy::default() },
        }
    }
}

/// The tracker refused a step.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TrackerError {
    /// The operation's name does not fit in a key.
    #[error(transparent)]
    Key(#[from] InvalidKey),
    /// The key has a record already.
    #[error("this key is registered already")]
    Duplicate,
    /// This user has no record with the key.
    #[error("no request has this key")]
    NotFound,
    /// The record's state does not [allow](RequestState::allows) the new one.
    #[error("a request cannot go from {} to {}", from.name(), to.name())]
    Transition {
        /// The record's state.
        from: RequestState,
        /// The state that was asked for.
        to: RequestState,
    },
    /// The request cannot be cancelled, because it may have taken effect.
    #[error("the request has been sent")]
    AlreadySent,
    /// The request cannot be given up, because its outcome can still be learned.
    #[error("the API has not turned the request away")]
    NotTurnedAway,
}

/// Stores each write before it is sent, and sends it again with the same key until the API has answered.
///
/// A tracker sees one user's records. [`submit`](Self::submit) and [`recover`](Self::recover) do the whole
/// job; the other methods are the steps, for callers who send requests themselves.
#[derive(Clone)]
pub struct Tracker(Arc<Inner>);

struct Inner {
    client: ApiClient,
    user: String,
    options: TrackerOptions,
    store: Store,
    /// The unsettled requests that this page has taken on.
    deliveries: Mutex<Vec<Delivery>>,
    listeners: Listeners<Record>,
}

impl Tracker {
    /// A tracker for the user with the id `user`. It sends nothing until it is asked to.
    pub fn new(client: ApiClient, storages: Storages, user: &str, options: TrackerOptions) -> Self {
        let store = Store::new(storages, &options.key_prefix, millis(options.ttl));
        let (deliveries, listeners) = (Mutex::default(), Listeners::new());
        Self(Arc::new(Inner { client, user: user.to_owned(), options, store, deliveries, listeners }))
    }

    /// Calls `listener` with a record when it is registered, and when its state or its wait changes.
    pub fn subscribe(&self, listener: impl Fn(&Record) + Send + Sync + 'static) -> Subscription {
        self.0.listeners.add(Arc::new(listener))
    }

    /// The record with `key`.
    pub fn get(&self, key: &IdempotencyKey) -> Option<Record> {
        let mut record = self.0.store.get(key, self.now()).filter(|record| record.user == self.0.user)?;
        let here = lock(&self.0.deliveries).iter().find(|own| own.key == *key).map(Delivery::standing);
        match (record.state, here) {
            (RequestState::Completed | RequestState::Failed, _) => {}
            (_, Some(standing)) => (record.wait, record.objection) = standing,
            // The page that sent it is gone, or is another tab. Either way this one has no answer coming.
            (RequestState::InFlight, None) => record.state = RequestState::Unknown,
            (RequestState::Pending, None) if record.intent.asks_later => record.wait = Some(Wait::Consent),
            _ => {}
        }
        Some(record)
    }

    /// Every record, oldest first.
    pub fn records(&self) -> Vec<Record> {
        let mut records: Vec<Record> = Vec::new();
        for record in self.0.store.keys().iter().filter_map(|key| self.get(key)) {
            // The list is short, and the standard sort is several kilobytes of wasm.
            records.insert(records.partition_point(|other| other.created_at <= record.created_at), record);
        }
        records
    }

    /// The records whose outcome is not known, oldest first.
    pub fn unsettled(&self) -> Vec<Record> {
        let mut records = self.records();
        records.retain(|record| !record.state.is_settled());
        records
    }

    /// The unsettled record for the same request as `intent`.
    pub fn find(&self, intent: &Intent) -> Option<Record> {
        self.unsettled().into_iter().find(|record| record.intent.is_same_request(intent))
    }

    /// Tells whether `key` is in use, and by what.
    pub fn check_duplicate(&self, key: &IdempotencyKey) -> Option<Duplicate> {
        let existing = self.get(key)?;
        let reason = match existing.state {
            RequestState::Pending | RequestState::InFlight => DuplicateReason::InProgress,
            RequestState::Unknown => DuplicateReason::OutcomeUnknown,
            RequestState::Completed | RequestState::Failed => DuplicateReason::Settled,
        };
        Some(Duplicate { reason, existing })
    }

    /// Stores `intent` as `PENDING`, without sending it.
    pub fn register(&self, key: IdempotencyKey, mut intent: Intent) -> Result<Record, TrackerError> {
        let now = self.now();
        if self.0.store.get(&key, now).is_some() {
            return Err(TrackerError::Duplicate);
        }
        let kept_in = *intent.storage.get_or_insert(self.0.options.storage);
        let (user, state, outcome) = (self.0.user.clone(), RequestState::Pending, Outcome::default());
        let (created_at, updated_at) = (now, now);
        Ok(self.save(Record {
            key,
            user,
            intent,
            state,
            outcome,
            created_at,
            updated_at,
            kept_in,
            wait: None,
            objection: None,
        }))
    }

    /// Moves a record to `state`, if its present state [allows](RequestState::allows) that.
    pub fn update_state(
        &self,
        key: &IdempotencyKey,
        state: RequestState,
        outcome: Outcome,
    ) -> Result<Record, TrackerError> {
        let record = self.get(key).ok_or(TrackerError::NotFound)?;
        if !record.state.allows(state) {
            return Err(TrackerError::Transition { from: record.state, to: state });
        }
        Ok(self.save(Record { state, outcome, updated_at: self.now(), ..record }))
    }

    /// Removes settled records that are past their time, and corrupt ones. Returns how many.
    pub fn clean_up(&self) -> usize {
        self.0.store.clean_up(self.now())
    }

    /// Tells the subscribers that another tab has written the storage entry `name`.
    pub fn storage_changed(&self, name: &str) {
        if let Some(record) = self.0.store.key_of(name).and_then(|key| self.get(&key)) {
            self.announce(&record);
        }
    }

    fn save(&self, mut record: Record) -> Record {
        (record.wait, record.objection) = (None, None);
        self.0.store.put(&mut record);
        self.with_delivery(&record.key, |delivery| delivery.wait = None);
        self.announce(&record);
        record
    }

    fn announce(&self, record: &Record) {
        if record.state.is_settled() {
            self.drop_delivery(&record.key);
        }
        self.0.listeners.notify(record);
    }

    fn now(&self) -> u64 {
        self.0.client.clock.now_ms()
    }
}
