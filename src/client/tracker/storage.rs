//! Records in storage. Each has an entry of its own, so tabs do not overwrite one another and a corrupt
//! entry costs no other.

use super::{Record, RequestState};
use crate::client::json;
use crate::client::{MemoryStorage, Storage, StorageStrategy, Storages};
use crate::protocol::IdempotencyKey;

/// Memory comes first: it holds the newer copy of a record that the other two refused.
const PLACES: [StorageStrategy; 3] =
    [StorageStrategy::Memory, StorageStrategy::Session, StorageStrategy::Local];

pub(super) struct RecordStorage {
    memory: MemoryStorage,
    storages: Storages,
    prefix: String,
    ttl_ms: u64,
}

impl RecordStorage {
    pub fn new(storages: Storages, prefix: &str, ttl_ms: u64) -> Self {
        Self { memory: MemoryStorage::default(), storages, prefix: format!("{prefix}:"), ttl_ms }
    }

    /// The key of the record that is stored under `name`.
    pub fn key_of(&self, name: &str) -> Option<IdempotencyKey> {
        name.strip_prefix(&self.prefix)?.parse().ok()
    }

    /// The keys of every user's records, in order.
    pub fn keys(&self) -> Vec<IdempotencyKey> {
        let mut keys = Vec::new();
        for name in PLACES.into_iter().flat_map(|place| self.storage(place).names()) {
            if let Some(key) = self.key_of(&name)
                && let Err(index) = keys.binary_search(&key)
            {
                keys.insert(index, key);
            }
        }
        keys
    }

    pub fn get(&self, key: &IdempotencyKey, now: u64) -> Option<Record> {
        self.read(key).filter(|record| !self.is_expired(record, now))
    }

    /// Stores `record` where it asks to be, or else in memory, and notes which.
    pub fn put(&self, record: &mut Record) {
        let name = self.name(&record.key);
        let mut text = serde_json::to_string(record).unwrap_or_default();
        // The text is padded to leave room for the longest state's name. Otherwise a storage that has filled
        // up since would refuse the update, and go on saying that a request which was sent is PENDING.
        let room = RequestState::InFlight.name().len().saturating_sub(record.state.name().len());
        text.extend(std::iter::repeat_n(' ', room));

        let wanted = record.intent.storage.unwrap_or_default();
        self.memory.remove(&name);
        record.kept_in = wanted;
        if self.storage(wanted).set(&name, &text).is_err() {
            record.kept_in = StorageStrategy::Memory;
            let _ = self.memory.set(&name, &text);
            if record.state.is_settled() {
                // The older, unsettled copy would otherwise be recovered on every visit.
                self.storage(wanted).remove(&name);
            }
        }
    }

    pub fn remove(&self, key: &IdempotencyKey) {
        PLACES.into_iter().for_each(|place| self.storage(place).remove(&self.name(key)));
    }

    /// Removes what has expired, whoever's it is, and what is not even JSON. Returns how many.
    ///
    /// JSON of another shape stays, because a newer version of the app may have written it. So does the
    /// prerequisite of an unsettled request, which has yet to read how it ended.
    pub fn clean_up(&self, now: u64) -> usize {
        let is_json = |key: &IdempotencyKey| {
            let mut texts = PLACES.into_iter().filter_map(|place| self.storage(place).get(&self.name(key)));
            texts.any(|text| json::is_valid(&text))
        };
        let mut dead = Vec::new();
        let mut prerequisites = Vec::new();
        for key in self.keys() {
            match self.read(&key) {
                Some(record) if !record.state.is_settled() => {
                    prerequisites.extend(record.intent.prerequisite)
                }
                Some(record) if self.is_expired(&record, now) => dead.push(key),
                None if !is_json(&key) => dead.push(key),
                _ => {}
            }
        }
        dead.retain(|key| !prerequisites.contains(key));
        dead.iter().for_each(|key| self.remove(key));
        dead.len()
    }

    /// The record with `key`, even if it has expired.
    pub fn read(&self, key: &IdempotencyKey) -> Option<Record> {
        let name = self.name(key);
        PLACES.into_iter().find_map(|place| {
            let record: Record = json::parse(&self.storage(place).get(&name)?)?;
            (record.key == *key).then_some(Record { kept_in: place, ..record })
        })
    }

    pub fn is_expired(&self, record: &Record, now: u64) -> bool {
        record.state.is_settled() && !record.is_unseen && now.saturating_sub(record.updated_at) > self.ttl_ms
    }

    fn name(&self, key: &IdempotencyKey) -> String {
        [&self.prefix, key.as_str()].concat()
    }

    fn storage(&self, place: StorageStrategy) -> &dyn Storage {
        match place {
            StorageStrategy::Memory => &self.memory,
            StorageStrategy::Session => &*self.storages.session,
            StorageStrategy::Local => &*self.storages.local,
        }
    }
}
