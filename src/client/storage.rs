//! Places to keep text across a reload.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::lock;

/// Named pieces of text, as in the browser's web storage.
pub trait Storage: Send + Sync + 'static {
    /// The text under `name`.
    fn get(&self, name: &str) -> Option<String>;

    /// Stores `value`. On an error, what was under `name` is still there.
    fn set(&self, name: &str, value: &str) -> Result<(), StorageError>;

    /// Removes `name`, if it is there.
    fn remove(&self, name: &str);

    /// Every name in use.
    fn names(&self) -> Vec<String>;
}

/// A write to a [`Storage`] was refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the storage is blocked or full")]
pub struct StorageError;

/// How long a tracked request outlives its page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum StorageStrategy {
    /// Until the page is reloaded.
    Memory,
    /// Until the tab is closed.
    #[default]
    Session,
    /// Across tabs and visits.
    Local,
}

/// The storage behind each lasting [`StorageStrategy`]. The default keeps both in memory.
#[derive(Clone)]
pub struct Storages {
    /// Private to one tab.
    pub session: Arc<dyn Storage>,
    /// Shared by all tabs.
    pub local: Arc<dyn Storage>,
}

impl Default for Storages {
    fn default() -> Self {
        Self { session: Arc::new(MemoryStorage::default()), local: Arc::new(MemoryStorage::default()) }
    }
}

/// A [`Storage`] that lasts as long as the value does.
#[derive(Debug, Default)]
pub struct MemoryStorage(Mutex<Vec<(String, String)>>);

impl Storage for MemoryStorage {
    fn get(&self, name: &str) -> Option<String> {
        lock(&self.0).iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
    }

    fn set(&self, name: &str, value: &str) -> Result<(), StorageError> {
        let mut entries = lock(&self.0);
        entries.retain(|(own, _)| own != name);
        entries.push((name.to_owned(), value.to_owned()));
        Ok(())
    }

    fn remove(&self, name: &str) {
        lock(&self.0).retain(|(own, _)| own != name);
    }

    fn names(&self) -> Vec<String> {
        lock(&self.0).iter().map(|(name, _)| name.clone()).collect()
    }
}
