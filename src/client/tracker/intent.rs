//! What the user wants done, and in what order.

use serde::{Deserialize, Serialize};

use crate::client::{Method, StorageStrategy};
use crate::protocol::IdempotencyKey;

/// A write that the user wants done once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    /// Names the kind of write, and begins its key: ASCII letters, digits, `-`, `_` and `.`.
    pub operation: String,
    /// The method.
    pub method: String,
    /// The path, with its query.
    pub path: String,
    /// The JSON body, sent byte for byte each time.
    pub body: Option<String>,
    /// Anything that the app wants kept with the record. It is not sent.
    pub context: Option<String>,
    /// Where to keep the record, if not where the tracker's options say.
    pub storage: Option<StorageStrategy>,
    /// Whether, if its page closed before it was ever sent, it waits for [`Tracker::resume`](super::Tracker::resume).
    pub asks_later: bool,
    /// The thing that it changes. See [`about`](Self::about).
    pub subject: Option<String>,
    /// The key of a request that must take effect first. See [`after`](Self::after).
    pub prerequisite: Option<IdempotencyKey>,
}

impl Intent {
    /// An intent with no body.
    pub fn new(operation: &str, method: Method, path: &str) -> Self {
        Self {
            operation: operation.to_owned(),
            method: method.as_str().to_owned(),
            path: path.to_owned(),
            body: None,
            context: None,
            storage: None,
            asks_later: false,
            subject: None,
            prerequisite: None,
        }
    }

    /// Sets the JSON body.
    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    /// Sets where the record is kept.
    pub fn stored(self, storage: StorageStrategy) -> Self {
        Self { storage: Some(storage), ..self }
    }

    /// Names the thing that it changes, such as `cart/7`. It is sent only when every earlier intent about
    /// that thing has settled, whether it took effect or not.
    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// Holds it back until the request with `key` has taken effect. If that request fails, this one is never
    /// sent, and fails with the error code `prerequisite_failed`.
    ///
    /// It is kept in the same storage as that request, so that any tab which sees this one sees both.
    pub fn after(self, key: IdempotencyKey) -> Self {
        Self { prerequisite: Some(key), ..self }
    }

    /// Whether both would send the same request.
    pub fn is_same_request(&self, other: &Self) -> bool {
        self.method == other.method && self.path == other.path && self.body == other.body
    }

    /// Whether both name a subject, and it is the same one.
    pub fn shares_subject_with(&self, other: &Self) -> bool {
        self.subject.is_some() && self.subject == other.subject
    }
}
