//! Making keys.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Tracker;
use crate::protocol::{IdempotencyKey, InvalidKey};

/// What goes into a key.
#[derive(Debug, Clone, Copy, Default)]
pub struct KeyParams<'a> {
    /// The kind of write.
    pub operation: &'a str,
    /// Whom the key is for. Only a short hash of it goes into the key, so that the text stays out of logs.
    pub user_context: Option<&'a str>,
    /// Milliseconds since the Unix epoch, if not now.
    pub timestamp: Option<u64>,
}

impl Tracker {
    /// A new key of the form `{operation}_{timestamp}_{randomId}`.
    pub fn generate_key(&self, params: KeyParams<'_>) -> Result<IdempotencyKey, InvalidKey> {
        let timestamp = params.timestamp.unwrap_or_else(|| self.now());
        let tag = params.user_context.map_or_else(String::new, |context| {
            let mut hasher = DefaultHasher::new();
            context.hash(&mut hasher);
            format!("{:04x}-", hasher.finish() >> 48)
        });
        format!("{}_{timestamp}_{tag}{}", params.operation, uuid::Uuid::new_v4().simple()).try_into()
    }
}
