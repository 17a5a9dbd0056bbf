//! The endings that Redis could not take, in order, until it can.

use std::collections::VecDeque;
use std::time::Instant;

use crate::dedup::digest::Digest;
use crate::dedup::record::{Lock, Record, Stored};
use crate::dedup::store::{Store, Swapped};

/// How much is offered at a time, so that live requests do not queue behind the whole backlog.
const RETRY_BYTES: usize = 256 << 10;

/// The last step of a request: its lock gives way to a record, or to nothing.
#[derive(Clone)]
pub(in crate::dedup) struct Ending {
    pub id: Digest,
    pub lock: Lock,
    pub record: Option<Record>,
    pub expires: Instant,
    /// Whether this instance may keep a copy once Redis has the record.
    pub cacheable: bool,
}

impl Ending {
    pub fn send(&self, store: &Store, now: Instant) -> impl Future<Output = Swapped> + use<> {
        let left = self.expires.checked_duration_since(now);
        store.swap(self.id, Stored::Lock(self.lock), self.record.clone().map(Stored::Record).zip(left))
    }

    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.record.as_ref().map_or(0, Record::size)
    }
}

/// Anyone may push. One task takes from the front, which therefore stays put while it waits for Redis.
pub(in crate::dedup) struct Backlog {
    endings: VecDeque<Ending>,
    bytes: usize,
    limit: usize,
}

impl Backlog {
    pub fn new(limit: usize) -> Self {
        Self { endings: VecDeque::new(), bytes: 0, limit }
    }

    pub fn push(&mut self, ending: Ending) {
        if self.bytes + ending.bytes() <= self.limit {
            self.bytes += ending.bytes();
            self.endings.push_back(ending);
        } else if ending.record.is_some() {
            metrics::counter!("dedup_records_dropped_total").increment(1);
        }
    }

    /// Copies of the endings that are to be tried next.
    pub fn oldest(&self) -> Vec<Ending> {
        let mut bytes = 0;
        let fits = |ending: &&Ending| {
            bytes += ending.bytes();
            bytes - ending.bytes() < RETRY_BYTES
        };
        self.endings.iter().take_while(fits).cloned().collect()
    }

    /// Removes those of the oldest endings for which `results` has an answer.
    pub fn take_answered(&mut self, results: &[Swapped]) -> Vec<(Ending, Swapped)> {
        let tried = self.endings.drain(..results.len()).zip(results.iter().copied());
        let (unanswered, answered): (Vec<_>, Vec<_>) =
            tried.partition(|(_, result)| *result == Swapped::Unavailable);
        for (ending, _) in unanswered.into_iter().rev() {
            self.endings.push_front(ending);
        }
        self.bytes -= answered.iter().map(|(ending, _)| ending.bytes()).sum::<usize>();
        answered
    }

    pub fn records(&self) -> usize {
        self.endings.iter().filter(|ending| ending.record.is_some()).count()
    }

    /// Drops what has expired, and returns the bytes that remain.
    pub fn sweep(&mut self, now: Instant) -> usize {
        self.endings.retain(|ending| ending.expires > now);
        self.endings.shrink_to(4 * self.endings.len());
        self.bytes = self.endings.iter().map(Ending::bytes).sum();
        self.bytes
    }
}
