//! Writing records into Redis, many in each round trip.

use std::collections::HashMap;

use redis::Pipeline;
use serde::Serialize;

use crate::server::store::key::PREFIX;
use crate::server::store::scan::StreamEntry;
use crate::server::store::{AppResult, Store, script};

/// About how many fields or entries go in one round trip.
const BATCH: usize = 1000;

#[derive(Serialize)]
struct Append {
    stream: String,
    length_before: usize,
    entries: Vec<StreamEntry>,
}
script!(Append => (), "append.lua", []);

/// Takes keys as a backup names them, without their prefix. Call [`Self::flush`] at the end.
pub(crate) struct Loader<'a> {
    store: &'a Store,
    hashes: Pipeline,
    streams: HashMap<String, Append>,
    waiting: usize,
}

impl<'a> Loader<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, hashes: redis::pipe(), streams: HashMap::new(), waiting: 0 }
    }

    pub async fn set_fields(&mut self, key: &str, fields: HashMap<String, String>) -> AppResult<()> {
        if !fields.is_empty() {
            self.hashes.cmd("HSET").arg(format!("{PREFIX}{key}")).arg(&fields).ignore();
        }
        self.count(fields.len()).await
    }

    /// The stream must have been empty when this loader was made.
    pub async fn append(&mut self, key: &str, entries: Vec<StreamEntry>) -> AppResult<()> {
        let new = || Append { stream: format!("{PREFIX}{key}"), length_before: 0, entries: Vec::new() };
        let added = entries.len();
        self.streams.entry(key.to_owned()).or_insert_with(new).entries.extend(entries);
        self.count(added).await
    }

    async fn count(&mut self, added: usize) -> AppResult<()> {
        self.waiting += added;
        if self.waiting >= BATCH { self.flush().await } else { Ok(()) }
    }

    pub async fn flush(&mut self) -> AppResult<()> {
        self.store.batch::<()>(&self.hashes).await?;
        self.hashes.clear();
        for append in self.streams.values_mut().filter(|append| !append.entries.is_empty()) {
            self.store.run(append).await?;
            append.length_before += append.entries.len();
            append.entries.clear();
        }
        self.waiting = 0;
        Ok(())
    }
}
