//! Copies of recent records, so that a replay needs no Redis. The oldest goes first when it is full.

use std::hash::RandomState;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use clru::{CLruCache, WeightScale};

use crate::dedup::digest::Digest;
use crate::dedup::record::DedupRecord;

/// A record's share of the cache's tables, with their spare capacity, and of the allocator's bookkeeping.
const OVERHEAD: usize = 256;

pub(in crate::dedup) struct RecordCache(CLruCache<Digest, CachedRecord, RandomState, ByBytes>);

struct CachedRecord {
    record: DedupRecord,
    expires: Instant,
}

struct ByBytes;

impl WeightScale<Digest, CachedRecord> for ByBytes {
    fn weight(&self, _: &Digest, cached: &CachedRecord) -> usize {
        cached.record.size() + OVERHEAD
    }
}

impl RecordCache {
    pub fn new(max_bytes: usize) -> Self {
        Self(CLruCache::with_scale(NonZeroUsize::new(max_bytes).unwrap_or(NonZeroUsize::MIN), ByBytes))
    }

    /// The record, and the time that it has left.
    pub fn get(&self, id: Digest, now: Instant) -> Option<(&DedupRecord, Duration)> {
        let cached = self.0.peek(&id)?;
        Some((&cached.record, cached.expires.checked_duration_since(now)?))
    }

    /// Does nothing if the record is larger than the whole cache.
    pub fn insert(&mut self, id: Digest, record: DedupRecord, expires: Instant) {
        self.0.put_with_weight(id, CachedRecord { record, expires }).ok();
    }

    /// Removes `record`, but not a later one with its id.
    pub fn remove(&mut self, id: Digest, record: &DedupRecord) {
        if self.0.peek(&id).is_some_and(|cached| cached.record == *record) {
            self.0.pop(&id);
        }
    }

    /// Drops what has expired, and returns the bytes that remain.
    pub fn sweep(&mut self, now: Instant) -> usize {
        self.0.retain(|_, cached| cached.expires > now);
        self.0.weight()
    }
}
