//! Writing a backup's records into Redis.

use std::collections::HashMap;

use crate::server::store::key::PREFIX;
use crate::server::store::scan::StreamEntry;
use crate::server::store::{AppResult, BulkWriter, Store};

/// Takes keys as a backup names them, without their prefix. Call [`Self::finish`] at the end.
pub(crate) struct Loader(BulkWriter);

impl Loader {
    pub fn new(store: &Store) -> Self {
        Self(BulkWriter::new(store))
    }

    pub async fn set_fields(&mut self, key: &str, fields: HashMap<String, String>) -> AppResult<()> {
        for field in fields {
            self.0.merge("HSET", format!("{PREFIX}{key}"), field).await?;
        }
        Ok(())
    }

    /// Redis refuses an id that the stream has passed, so a batch that is sent twice fails and adds nothing.
    pub async fn append(&mut self, key: &str, entries: Vec<StreamEntry>) -> AppResult<()> {
        let stream = format!("{PREFIX}{key}");
        self.0.run(entries.iter().map(|entry| redis::cmd("XADD").arg(&stream).arg(entry).take())).await
    }

    pub async fn finish(self) -> AppResult<()> {
        self.0.finish().await
    }
}
