//! What one instance keeps in memory: its requests in flight, recent records, and the writes that Redis
//! has not yet accepted. One mutex covers all three, so a key moves from one to the next without a gap.

mod backlog;
mod cache;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use self::backlog::Backlog;
pub(super) use self::backlog::Completion;
use self::cache::RecordCache;
use super::digest::Digest;
use super::identity::Identity;
use super::record::{DedupRecord, Lock, RedisValue};
use super::store::SwapResult;
use super::{Options, Outcome, Undrained};

/// What a leader sends to its followers. If it drops their channels instead, they start again.
#[derive(Clone)]
pub(super) enum LeaderMessage {
    Recorded(DedupRecord, Outcome),
    /// The handler ran and left no record, so one of the followers takes over.
    Failed,
}

pub(super) struct LocalState {
    flights: HashMap<Digest, Flight>,
    pub cache: RecordCache,
    pub backlog: Backlog,
    /// Counts up from a random start, so that no two locks anywhere have the same owner.
    last_owner: u128,
}

/// The requests on this instance that have one key: a leader, which talks to Redis, and its followers.
struct Flight {
    lock: Lock,
    stage: Stage,
    has_run: bool,
    followers: Vec<(Digest, oneshot::Sender<LeaderMessage>)>,
}

/// What a flight's leader is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Asking Redis for the lock. The key may turn out to belong to a different request.
    Locking,
    /// Waiting for another instance that is running the same request.
    Waiting,
    /// Running the handler, under a lease that is being renewed.
    Running,
    /// Storing the response or freeing the key.
    Completing,
}

/// What an arriving request is to do.
pub(super) enum NextStep {
    Replay(DedupRecord),
    /// A different request has the key.
    Conflict,
    Lead(Lock),
    Follow(oneshot::Receiver<LeaderMessage>),
}

impl LocalState {
    pub fn new(options: &Options) -> Self {
        Self {
            flights: HashMap::new(),
            cache: RecordCache::new(options.cache_bytes),
            backlog: Backlog::new(options.backlog_bytes),
            last_owner: uuid::Uuid::new_v4().as_u128(),
        }
    }

    pub fn enter(&mut self, identity: &Identity, now: Instant) -> NextStep {
        if let Some((record, _)) = self.cache.get(identity.id, now)
            && !identity.supersedes(record)
        {
            return NextStep::Replay(record.clone());
        }
        let flight = match self.flights.entry(identity.id) {
            Entry::Occupied(slot) => slot.into_mut(),
            Entry::Vacant(slot) => {
                self.last_owner = self.last_owner.wrapping_add(1);
                let lock = Lock::new(identity.fingerprint, self.last_owner);
                slot.insert(Flight { lock, stage: Stage::Locking, has_run: false, followers: Vec::new() });
                return NextStep::Lead(lock);
            }
        };
        if flight.owns_key() && !flight.lock.is_for(identity.fingerprint) {
            return NextStep::Conflict;
        }
        // Before the list grows, drop the followers whose clients have gone.
        if flight.followers.len() == flight.followers.capacity() {
            flight.followers.retain(|(_, follower)| !follower.is_closed());
        }
        let (follower, message) = oneshot::channel();
        flight.followers.push((identity.fingerprint, follower));
        NextStep::Follow(message)
    }

    pub fn advance(&mut self, id: Digest, stage: Stage) {
        let Some(flight) = self.flights.get_mut(&id) else { return };
        flight.stage = stage;
        flight.has_run |= stage == Stage::Running;
        if flight.owns_key() {
            // A different request need not wait for the handler to be refused.
            flight.followers.retain(|(fingerprint, _)| flight.lock.is_for(*fingerprint));
        }
    }

    /// Ends a flight, and sends its followers the record if there is one.
    pub fn leave(&mut self, id: Digest, result: Option<(DedupRecord, Outcome)>) {
        let Some(flight) = self.flights.remove(&id) else { return };
        let message = match result {
            Some((record, outcome)) => LeaderMessage::Recorded(record, outcome),
            None if flight.has_run => LeaderMessage::Failed,
            None => return,
        };
        for (_, follower) in flight.followers {
            follower.send(message.clone()).ok();
        }
    }

    /// Ends a flight whose handler has answered, given the result of sending its completion to Redis.
    pub fn conclude(&mut self, completion: Completion, swapped: SwapResult) {
        let record = completion.record.as_ref().filter(|_| swapped != SwapResult::Lost);
        if let Some(record) = record
            && (completion.cacheable || swapped == SwapResult::Unavailable)
        {
            self.cache.insert(completion.id, record.clone(), completion.expires);
        }
        self.leave(completion.id, record.map(|record| (record.clone(), Outcome::Waited)));
        if swapped == SwapResult::Unavailable {
            self.backlog.push(completion);
        }
    }

    /// Applies the results of sending [`Backlog::oldest`] to Redis.
    pub fn retried(&mut self, results: &[SwapResult]) {
        for (completion, swapped) in self.backlog.take_answered(results) {
            let Some(record) = completion.record else { continue };
            if swapped == SwapResult::Lost {
                metrics::counter!("dedup_leases_lost_total").increment(1);
                tracing::warn!(
                    target: "solveonce::dedup",
                    event = "lease_lost",
                    id = %completion.id,
                    "another owner took a key before its response could be stored"
                );
            }
            if swapped == SwapResult::Lost || !completion.cacheable {
                self.cache.remove(completion.id, &record);
            }
        }
    }

    pub fn running(&self) -> impl Iterator<Item = (Digest, Lock)> {
        let running = self.flights.iter().filter(|(_, flight)| flight.stage == Stage::Running);
        running.map(|(id, flight)| (*id, flight.lock))
    }

    pub fn look_up(&self, id: Digest, now: Instant) -> Option<(RedisValue, Option<Duration>)> {
        if let Some((record, time_left)) = self.cache.get(id, now) {
            return Some((RedisValue::Record(record.clone()), Some(time_left)));
        }
        self.flights.get(&id).map(|flight| (RedisValue::Lock(flight.lock), None))
    }

    pub fn unfinished(&self) -> Undrained {
        Undrained { running: self.flights.len(), unsaved: self.backlog.records() }
    }

    /// Drops what has expired, and returns the bytes left in the cache and in the backlog.
    pub fn sweep(&mut self, now: Instant) -> (usize, usize) {
        self.flights.shrink_to(1024.max(2 * self.flights.len()));
        (self.cache.sweep(now), self.backlog.sweep(now))
    }
}

impl Flight {
    /// Whether the key is known to belong to this flight's request. A completing leader may be freeing it.
    fn owns_key(&self) -> bool {
        matches!(self.stage, Stage::Waiting | Stage::Running)
    }
}
