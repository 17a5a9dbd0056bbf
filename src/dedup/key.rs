//! The key: read from the headers, and handed to the handler.

use std::convert::Infallible;
use std::fmt;

use axum::extract::{FromRequestParts, OptionalFromRequestParts};
use http::request::Parts;
use http::{HeaderMap, StatusCode};

use super::digest::Digest;
use super::{Options, Outcome, Refusal};
use crate::protocol::IdempotencyKey;
use crate::protocol::header::{IDEMPOTENCY_KEY, X_IDEMPOTENCY_KEY};

pub(super) const STANDARD_KEY_FORMS: &str =
    "a UUID or {operation}_{timestamp}_{randomId}, of 255 bytes at most";
pub(super) const DEFAULT_KEY_FORMS: &str =
    "a UUID, {operation}_{timestamp}_{randomId}, or 16 to 255 characters of A-Z a-z 0-9 - _ . : = + /";

/// A shorter key of no known form is more likely a counter or a placeholder than a random value.
const MIN_FREE_FORM_LEN: usize = 16;

/// Accepts the standard forms, and the keys that other clients make: prefixed UUIDs, ULIDs, hex and Base64.
pub(super) fn is_default_key(key: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.:=+/".contains(&byte);
    IdempotencyKey::is_valid(key)
        || (MIN_FREE_FORM_LEN..=IdempotencyKey::MAX_LEN).contains(&key.len()) && key.bytes().all(is_allowed)
}

/// The client's key, if the request has one.
pub(super) fn client_key<'a>(headers: &'a HeaderMap, options: &Options) -> Result<Option<&'a str>, Refusal> {
    let mut found = None;
    for value in headers.get_all(IDEMPOTENCY_KEY).into_iter().chain(headers.get_all(X_IDEMPOTENCY_KEY)) {
        let text = value.to_str().map_err(|_| Refusal::InvalidKey)?;
        let key = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
        if key.is_empty() || !(options.key_rule)(key) {
            return Err(Refusal::InvalidKey);
        }
        if found.replace(key).is_some_and(|other| other != key) {
            return Err(Refusal::AmbiguousKey);
        }
    }
    Ok(found)
}

/// Extracts the key under which a handler is running.
///
/// It displays as the client's key, or as 32 hex digits for a derived or combination key. Two users can
/// choose the same key, so give a payment provider or a shared ledger [`scoped`](Self::scoped). Use
/// `Option<RequestKey>` in a handler that also serves reads or routes outside the layer.
#[derive(Debug, Clone)]
pub struct RequestKey {
    pub(super) client: Option<String>,
    pub(super) id: Digest,
    pub(super) outcome: Outcome,
}

impl RequestKey {
    /// The client's key without its quotes, if that is what identifies the request.
    pub fn client(&self) -> Option<&str> {
        self.client.as_deref()
    }

    /// 32 hex digits made of the scope and the key: the same on every instance, and no other user's.
    ///
    /// A derived key is the same for equal requests even after their window.
    pub fn scoped(&self) -> String {
        self.id.to_string()
    }

    /// [`Outcome::Ran`] under a lock in Redis, or else [`Outcome::FailedOpen`].
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }
}

impl fmt::Display for RequestKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.client() {
            Some(key) => formatter.write_str(key),
            None => self.id.fmt(formatter),
        }
    }
}

impl<S: Sync> FromRequestParts<S> for RequestKey {
    type Rejection = (StatusCode, &'static str);

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let missing = (StatusCode::INTERNAL_SERVER_ERROR, "this request did not pass the dedup layer");
        parts.extensions.get().cloned().ok_or(missing)
    }
}

impl<S: Sync> OptionalFromRequestParts<S> for RequestKey {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Option<Self>, Infallible> {
        Ok(parts.extensions.get().cloned())
    }
}
