//! Copies of recent records, so that a replay needs no Redis. The oldest goes first when it is full.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use crate::dedup::digest::Digest;
use crate::dedup::record::Record;

/// An entry's share of the two tables, with their spare capacity, and of the allocator's bookkeeping.
const OVERHEAD: usize = 256;

pub(in crate::dedup) struct Cache {
    records: HashMap<Digest, (Record, Instant)>,
    /// One per insertion. Its bytes count until it leaves, even if its record has gone before.
    arrivals: VecDeque<Arrival>,
    bytes: usize,
    limit: usize,
}

#[derive(Clone, Copy)]
struct Arrival {
    id: Digest,
    expires: Instant,
    bytes: usize,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self { records: HashMap::new(), arrivals: VecDeque::new(), bytes: 0, limit }
    }

    /// The record, and the time that it has left.
    pub fn get(&self, id: Digest, now: Instant) -> Option<(&Record, Duration)> {
        let (record, expires) = self.records.get(&id)?;
        Some((record, expires.checked_duration_since(now)?))
    }

    pub fn insert(&mut self, id: Digest, record: Record, expires: Instant) {
        let bytes = record.size() + OVERHEAD;
        if bytes > self.limit {
            return;
        }
        while self.bytes + bytes > self.limit
            && let Some(oldest) = self.arrivals.pop_front()
        {
            self.evict(oldest);
        }
        self.bytes += bytes;
        self.arrivals.push_back(Arrival { id, expires, bytes });
        self.records.insert(id, (record, expires));
    }

    /// Removes `record`, but not a later one with its id.
    pub fn remove(&mut self, id: Digest, record: &Record) {
        if self.records.get(&id).is_some_and(|(cached, _)| cached == record) {
            self.records.remove(&id);
        }
    }

    /// Drops what has expired, and returns the bytes that remain.
    pub fn sweep(&mut self, now: Instant) -> usize {
        let mut arrivals = std::mem::take(&mut self.arrivals);
        arrivals.retain(|arrival| {
            let expired = arrival.expires <= now;
            if expired {
                self.evict(*arrival);
            }
            !expired
        });
        arrivals.shrink_to(4 * arrivals.len());
        self.records.shrink_to(4 * arrivals.len());
        self.arrivals = arrivals;
        self.bytes
    }

    fn evict(&mut self, arrival: Arrival) {
        self.bytes -= arrival.bytes;
        if let Some(later) =
            self.records.remove(&arrival.id).filter(|(_, expires)| *expires != arrival.expires)
        {
            self.records.insert(arrival.id, later);
        }
    }
}
