//! The request tracker: one intent has one key until its outcome is known.

mod delivery;
mod exchange;
mod intent;
mod key;
mod order;
mod outcome;
mod record;
mod recovery;
mod storage;

use std::fmt;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use self::delivery::Delivery;
pub use self::intent::Intent;
pub use self::key::KeyParams;
pub use self::record::{Duplicate, DuplicateReason, Outcome, Record, RequestState, Wait};
use self::storage::RecordStorage;
use super::clock::millis;
use super::listeners::Listeners;
use super::{ApiClient, Request, RetryPolicy, StorageStrategy, Storages, Subscription, lock};
use crate::protocol::{IdempotencyKey, InvalidKey};

/// Where a tracker keeps its records, and how it recovers them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TrackerOptions {
    /// For intents that name no storage of their own.
    pub storage: StorageStrategy,
    /// How long a settled record is kept. An unsettled one never expires.
    pub ttl: Duration,
    /// Whether a settled record is kept until [`Tracker::mark_seen`], with `ttl` counted from then.
    pub keep_unseen: bool,
    /// Begins the name of each entry in storage.
    pub key_prefix: String,
    /// With a key appended, answers a GET with a [`RequestRecord`](crate::protocol::RequestRecord).
    pub lookup_path: String,
    /// How often to ask and send again before a request is left to the next recovery.
    pub retry: RetryPolicy,
}

impl Default for TrackerOptions {
    fn default() -> Self {
        Self {
            storage: StorageStrategy::default(),
            ttl: Duration::from_secs(30 * 60),
            keep_unseen: false,
            key_prefix: "request".into(),
            lookup_path: "/api/requests/".into(),
            retry: RetryPolicy { retries: 10, ..RetryPolicy::default() },
        }
    }
}

/// The tracker refused a step.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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
    storage: RecordStorage,
    /// The unsettled requests that this page has taken on.
    deliveries: Mutex<Vec<Delivery>>,
    listeners: Listeners<Record>,
    /// Tells of each request that succeeds on the client, for as long as the tracker lives.
    _successes: Subscription,
}

impl fmt::Debug for Tracker {
    /// Leaves out the records, whose bodies may be private.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Tracker")
            .field("user", &self.0.user)
            .field("options", &self.0.options)
            .finish_non_exhaustive()
    }
}

impl Tracker {
    /// A tracker for the user with the id `user`. It sends nothing until it is asked to.
    pub fn new(client: ApiClient, storages: Storages, user: &str, options: TrackerOptions) -> Self {
        Self(Arc::new_cyclic(|inner: &Weak<Inner>| {
            let inner = inner.clone();
            let recover = move |request: &Request| {
                if let Some(inner) = inner.upgrade() {
                    Self(inner).recover_after_success(request);
                }
            };
            Inner {
                _successes: client.successes.add(Arc::new(recover)),
                storage: RecordStorage::new(storages, &options.key_prefix, millis(options.ttl)),
                client,
                user: user.to_owned(),
                options,
                deliveries: Mutex::default(),
                listeners: Listeners::new(),
            }
        }))
    }

    /// Stores `intent` and sends it in the background, when its turn has come. If the same request is
    /// unsettled already, as after a double click, that one is resumed with its key.
    pub fn submit(&self, intent: Intent) -> Result<Record, TrackerError> {
        let record = match self.repeated_by(&intent) {
            Some(record) => record,
            None => {
                let user_context = Some(self.0.user.as_str());
                let params = KeyParams { operation: &intent.operation, user_context, timestamp: None };
                let record = self.register(self.generate_key(params)?, intent)?;
                self.clean_up();
                record
            }
        };
        self.resume(&record.key);
        Ok(self.get(&record.key).unwrap_or(record))
    }

    /// Calls `listener` with a record when it is registered, when its state or its wait changes, and when its
    /// outcome is [marked as seen](Self::mark_seen).
    pub fn subscribe(&self, listener: impl Fn(&Record) + Send + Sync + 'static) -> Subscription {
        self.0.listeners.add(Arc::new(listener))
    }

    /// The record with `key`.
    pub fn get(&self, key: &IdempotencyKey) -> Option<Record> {
        self.get_even_if_expired(key).filter(|record| !self.0.storage.is_expired(record, self.now()))
    }

    fn get_even_if_expired(&self, key: &IdempotencyKey) -> Option<Record> {
        let mut record = self.0.storage.read(key).filter(|record| record.user == self.0.user)?;
        let deliveries = lock(&self.0.deliveries);
        let delivery = deliveries.iter().find(|own| own.key == *key);
        match (record.state, delivery) {
            (RequestState::Completed | RequestState::Failed, _) => {}
            (_, Some(delivery)) => {
                record.wait = delivery.wait;
                record.objection.clone_from(&delivery.objection);
            }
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
        for record in self.0.storage.keys().iter().filter_map(|key| self.get(key)) {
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

    /// The newest unsettled record for the same request as `intent`.
    pub fn find(&self, intent: &Intent) -> Option<Record> {
        self.unsettled().into_iter().rfind(|record| record.intent.is_same_request(intent))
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
        if self.0.storage.get(&key, self.now()).is_some() {
            return Err(TrackerError::Duplicate);
        }
        if let Some(prerequisite) = intent.prerequisite.as_ref().and_then(|key| self.get(key)) {
            intent.storage = Some(prerequisite.kept_in);
        }
        let kept_in = *intent.storage.get_or_insert(self.0.options.storage);
        Ok(self.save(Record {
            key,
            user: self.0.user.clone(),
            intent,
            state: RequestState::Pending,
            outcome: Outcome::default(),
            created_at: self.next_creation_time(),
            updated_at: self.now(),
            is_unseen: false,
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
        let is_unseen = state.is_settled() && self.0.options.keep_unseen;
        Ok(self.save(Record { state, outcome, is_unseen, updated_at: self.now(), ..record }))
    }

    /// Removes settled records that are past their time, and corrupt ones. Returns how many.
    pub fn clean_up(&self) -> usize {
        self.0.storage.clean_up(self.now())
    }

    /// Tells the subscribers that another tab has written the storage entry `name`.
    pub fn storage_changed(&self, name: &str) {
        let Some(key) = self.0.storage.key_of(name) else { return };
        match self.get(&key) {
            Some(record) => self.announce(&record),
            // The record has been removed, so nothing need wait for it any longer.
            None => self.advance_queues(),
        }
    }

    fn save(&self, mut record: Record) -> Record {
        record.wait = None;
        record.objection = None;
        self.0.storage.put(&mut record);
        self.with_delivery(&record.key, |delivery| {
            delivery.wait = None;
            delivery.objection = None;
        });
        self.announce(&record);
        record
    }

    fn announce(&self, record: &Record) {
        if record.state.is_settled() {
            self.drop_delivery(&record.key);
        }
        self.0.listeners.notify(record);
        if record.state.is_settled() {
            self.advance_queues();
        }
    }

    fn now(&self) -> u64 {
        self.0.client.clock.now_ms()
    }
}
