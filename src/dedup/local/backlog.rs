//! The writes that Redis could not accept, kept in order until it can.

use std::collections::VecDeque;
use std::time::Instant;

use crate::dedup::digest::Digest;
use crate::dedup::record::{DedupRecord, Lock, RedisValue};
use crate::dedup::store::{RecordStore, SwapResult};

/// How much is offered at a time, so that live requests do not queue behind the whole backlog.
const RETRY_BYTES: usize = 256 << 10;

/// The last step of a request: replacing its lock with a record, or deleting the lock.
#[derive(Clone)]
pub(in crate::dedup) struct Completion {
    pub id: Digest,
    pub lock: Lock,
    pub record: Option<DedupRecord>,
    pub expires: Instant,
    /// Whether this instance may keep a copy once Redis has the record.
    pub cacheable: bool,
}

impl Completion {
    pub fn send(&self, store: &RecordStore, now: Instant) -> impl Future<Output = SwapResult> + use<> {
        let next = match (&self.record, self.expires.checked_duration_since(now)) {
            (Some(record), Some(time_left)) => Some((RedisValue::Record(record.clone()), time_left)),
            _ => None,
        };
        store.swap(self.id, RedisValue::Lock(self.lock), next)
    }

    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.record.as_ref().map_or(0, DedupRecord::size)
    }
}

/// Any request may push. Only the upkeep task removes from the front, so the front does not change while
/// that task waits for Redis.
pub(in crate::dedup) struct Backlog {
    completions: VecDeque<Completion>,
    bytes: usize,
    limit: usize,
}

impl Backlog {
    pub fn new(limit: usize) -> Self {
        Self { completions: VecDeque::new(), bytes: 0, limit }
    }

    pub fn push(&mut self, completion: Completion) {
        if self.bytes + completion.bytes() <= self.limit {
            self.bytes += completion.bytes();
            self.completions.push_back(completion);
        } else if completion.record.is_some() {
            metrics::counter!("dedup_records_dropped_total").increment(1);
        }
    }

    /// Copies of the completions that are to be tried next.
    pub fn oldest(&self) -> Vec<Completion> {
        let mut oldest = Vec::new();
        let mut bytes = 0;
        for completion in &self.completions {
            if bytes >= RETRY_BYTES {
                break;
            }
            bytes += completion.bytes();
            oldest.push(completion.clone());
        }
        oldest
    }

    /// Removes those of the oldest completions for which `results` has an answer.
    pub fn take_answered(&mut self, results: &[SwapResult]) -> Vec<(Completion, SwapResult)> {
        let tried = self.completions.drain(..results.len()).zip(results.iter().copied());
        let (unanswered, answered): (Vec<_>, Vec<_>) =
            tried.partition(|(_, result)| *result == SwapResult::Unavailable);
        for (completion, _) in unanswered.into_iter().rev() {
            self.completions.push_front(completion);
        }
        self.bytes -= answered.iter().map(|(completion, _)| completion.bytes()).sum::<usize>();
        answered
    }

    pub fn records(&self) -> usize {
        self.completions.iter().filter(|completion| completion.record.is_some()).count()
    }

    /// Drops what has expired, and returns the bytes that remain.
    pub fn sweep(&mut self, now: Instant) -> usize {
        self.completions.retain(|completion| completion.expires > now);
        self.completions.shrink_to(4 * self.completions.len());
        self.bytes = self.completions.iter().map(Completion::bytes).sum();
        self.bytes
    }
}
