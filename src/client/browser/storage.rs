//! The browser's web storage.

use std::sync::Arc;

use crate::client::{Storage, StorageError, Storages};

/// A [`Storage`] in the browser. Where the browser blocks it, it is empty and refuses writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WebStorage {
    /// `sessionStorage`.
    Session,
    /// `localStorage`.
    Local,
}

impl WebStorage {
    /// Both kinds, for a tracker.
    pub fn both() -> Storages {
        Storages { session: Arc::new(Self::Session), local: Arc::new(Self::Local) }
    }

    fn open(self) -> Option<web_sys::Storage> {
        let window = web_sys::window()?;
        match self {
            Self::Session => window.session_storage().ok()?,
            Self::Local => window.local_storage().ok()?,
        }
    }
}

impl Storage for WebStorage {
    fn get(&self, name: &str) -> Option<String> {
        self.open()?.get_item(name).ok()?
    }

    fn set(&self, name: &str, value: &str) -> Result<(), StorageError> {
        self.open().and_then(|storage| storage.set_item(name, value).ok()).ok_or(StorageError)
    }

    fn remove(&self, name: &str) {
        if let Some(storage) = self.open() {
            let _ = storage.remove_item(name);
        }
    }

    fn names(&self) -> Vec<String> {
        let Some(storage) = self.open() else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }
}
