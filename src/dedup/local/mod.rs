//! What one instance knows by itself: its requests in flight, recent records, and what Redis has yet to
//! hear. One mutex covers all three, so a key passes from one to the next with no gap between.

mod backlog;
mod cache;

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use self::backlog::Backlog;
pub(super) use self::backlog::Ending;
use self::cache::Cache;
use super::digest::Digest;
use super::identity::Identity;
use super::record::{Lock, Record, Stored};
use super::store::Swapped;
use super::{Options, Outcome, Undrained};

/// What a leader tells its followers. If it hangs up instead, they start again.
#[derive(Clone)]
pub(super) enum News {
    Recorded(Record, Outcome),
    /// The handler ran and left no record, so one of them takes over.
    Failed,
}

pub(super) struct Local {
    flights: HashMap<Digest, Flight>,
    pub cache: Cache,
    pub backlog: Backlog,
    /// Counts up from a random start, so that no two locks anywhere have the same owner.
    last_owner: u128,
}

/// The requests that are busy with one key.
struct Flight {
    lock: Lock,
    stage: Stage,
    has_run: bool,
    followers: Vec<(Digest, oneshot::Sender<News>)>,
}

/// What a flight's leader is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Asking Redis, which may say that the key belongs to a different request.
    Asking,
    /// Waiting for another instance that is running the same request.
    Watching,
    /// Running the handler, under a lease that is being renewed.
    Running,
    /// Storing the response or freeing the key.
    Ending,
}

/// What an arriving request is to do.
pub(super) enum Entry {
    Recorded(Record),
    /// A different request has the key.
    Taken,
    Lead(Lock),
    Follow(oneshot::Receiver<News>),
}

impl Local {
    pub fn new(options: &Options) -> Self {
        Self {
            flights: HashMap::new(),
            cache: Cache::new(options.cache_bytes),
            backlog: Backlog::new(options.backlog_bytes),
            last_owner: uuid::Uuid::new_v4().as_u128(),
        }
    }

    pub fn enter(&mut self, identity: &Identity, now: Instant) -> Entry {
        if let Some((record, _)) = self.cache.get(identity.id, now)
            && !identity.supersedes(record)
        {
            return Entry::Recorded(record.clone());
        }
        let flight = match self.flights.entry(identity.id) {
            Slot::Occupied(slot) => slot.into_mut(),
            Slot::Vacant(slot) => {
                self.last_owner = self.last_owner.wrapping_add(1);
                let lock = Lock::new(identity.fingerprint, self.last_owner);
                slot.insert(Flight { lock, stage: Stage::Asking, has_run: false, followers: Vec::new() });
                return Entry::Lead(lock);
            }
        };
        if flight.owns_key() && !flight.lock.is_for(identity.fingerprint) {
            return Entry::Taken;
        }
        if flight.followers.len() == flight.followers.capacity() {
            flight.followers.retain(|(_, follower)| !follower.is_closed());
        }
        let (follower, news) = oneshot::channel();
        flight.followers.push((identity.fingerprint, follower));
        Entry::Follow(news)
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

    pub fn leave(&mut self, id: Digest, result: Option<(Record, Outcome)>) {
        let Some(flight) = self.flights.remove(&id) else { return };
        let news = match result {
            Some((record, outcome)) => News::Recorded(record, outcome),
            None if flight.has_run => News::Failed,
            None => return,
        };
        for (_, follower) in flight.followers {
            follower.send(news.clone()).ok();
        }
    }

    /// Ends a flight whose handler has answered, according to what Redis made of its ending.
    pub fn conclude(&mut self, ending: Ending, swapped: Swapped) {
        let record = ending.record.as_ref().filter(|_| swapped != Swapped::Lost);
        if let Some(record) = record
            && (ending.cacheable || swapped == Swapped::Unavailable)
        {
            self.cache.insert(ending.id, record.clone(), ending.expires);
        }
        self.leave(ending.id, record.map(|record| (record.clone(), Outcome::Waited)));
        if swapped == Swapped::Unavailable {
            self.backlog.push(ending);
        }
    }

    /// Takes note of what Redis made of [`Backlog::oldest`].
    pub fn retried(&mut self, results: &[Swapped]) {
        for (ending, swapped) in self.backlog.take_answered(results) {
            let Some(record) = ending.record else { continue };
            if swapped == Swapped::Lost {
                metrics::counter!("dedup_leases_lost_total").increment(1);
                tracing::warn!(
                    target: "solveonce::dedup",
                    event = "lease_lost",
                    id = %ending.id,
                    "another owner took a key before its response could be stored"
                );
            }
            if swapped == Swapped::Lost || !ending.cacheable {
                self.cache.remove(ending.id, &record);
            }
        }
    }

    pub fn running(&self) -> impl Iterator<Item = (Digest, Lock)> {
        let running = self.flights.iter().filter(|(_, flight)| flight.stage == Stage::Running);
        running.map(|(id, flight)| (*id, flight.lock))
    }

    pub fn look_up(&self, id: Digest, now: Instant) -> Option<(Stored, Option<Duration>)> {
        let record =
            self.cache.get(id, now).map(|(record, left)| (Stored::Record(record.clone()), Some(left)));
        record.or_else(|| Some((Stored::Lock(self.flights.get(&id)?.lock), None)))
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
    /// Whether the key is known to belong to this flight's request. An ending one may be freeing it.
    fn owns_key(&self) -> bool {
        matches!(self.stage, Stage::Watching | Stage::Running)
    }
}
