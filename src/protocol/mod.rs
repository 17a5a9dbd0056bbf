//! What the dedup layer and the client agree on: the key, the header names, what the layer did with a
//! request, and what it has stored.

#[cfg(feature = "client")]
pub(crate) mod next;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

/// The names of the headers that client and server exchange.
pub mod header {
    use http::HeaderName;

    /// Carries the [`IdempotencyKey`](super::IdempotencyKey), bare or in double quotes.
    pub const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");
    /// Another name for [`IDEMPOTENCY_KEY`].
    pub const X_IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("x-idempotency-key");
    /// `true` on a response that an earlier request produced.
    pub const REPLAYED: HeaderName = HeaderName::from_static("idempotent-replayed");
    /// Names one request, with its retries, in responses and logs.
    pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
    /// The id of the user for whom a tracked request was made.
    pub const EXPECTED_USER: HeaderName = HeaderName::from_static("x-expected-user");
    /// Marks a request that no person asked for, which does not keep a session alive.
    pub const BACKGROUND: HeaderName = HeaderName::from_static("x-background");
    /// The whole seconds until the caller's session ends, unless they are active.
    pub const SESSION_EXPIRES_IN: HeaderName = HeaderName::from_static("x-session-expires-in");
    /// Tells what the dedup layer did and how long it took.
    pub const SERVER_TIMING: HeaderName = HeaderName::from_static("server-timing");
}

/// Names one intent, however often it is sent.
///
/// Parsing accepts a UUID or `{operation}_{timestamp}_{randomId}`.
///
/// ```
/// use solveonce::protocol::IdempotencyKey;
///
/// assert!("claim_1767225600000_k3x9q2".parse::<IdempotencyKey>().is_ok());
/// assert!("claim".parse::<IdempotencyKey>().is_err());
/// ```
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct IdempotencyKey(String);

/// The text is not an [`IdempotencyKey`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("an idempotency key is a UUID or {{operation}}_{{timestamp}}_{{randomId}}, of 255 bytes at most")]
pub struct InvalidKey;

impl IdempotencyKey {
    /// The longest key, in bytes.
    pub const MAX_LEN: usize = 255;

    /// Whether `text` has one of the two standard forms.
    pub fn is_valid(text: &str) -> bool {
        text.len() <= Self::MAX_LEN && (is_uuid(text) || is_operation_key(text))
    }

    /// The key as it travels in a header.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn is_uuid(text: &str) -> bool {
    text.len() == 36
        && text.bytes().enumerate().all(|(index, byte)| match index {
            8 | 13 | 18 | 23 => byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        })
}

fn is_operation_key(text: &str) -> bool {
    let made_of = |part: Option<&str>, allowed: fn(u8) -> bool| {
        part.is_some_and(|part| !part.is_empty() && part.bytes().all(allowed))
    };
    // From the right, because the operation may itself hold underscores.
    let mut parts = text.rsplitn(3, '_');
    made_of(parts.next(), |byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && made_of(parts.next(), |byte| byte.is_ascii_digit())
        && made_of(parts.next(), |byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

impl TryFrom<String> for IdempotencyKey {
    type Error = InvalidKey;

    fn try_from(text: String) -> Result<Self, InvalidKey> {
        if Self::is_valid(&text) { Ok(Self(text)) } else { Err(InvalidKey) }
    }
}

impl FromStr for IdempotencyKey {
    type Err = InvalidKey;

    fn from_str(text: &str) -> Result<Self, InvalidKey> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for IdempotencyKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// What the dedup layer did with a write, as its `Server-Timing` header, logs and metrics name it.
///
/// ```
/// use solveonce::protocol::LayerOutcome;
///
/// let header = "db;dur=7, dedup;desc=failed_open;dur=0.420";
/// assert_eq!(LayerOutcome::from_server_timing(header), Some((LayerOutcome::FailedOpen, "0.420")));
/// assert_eq!(LayerOutcome::FailedOpen.as_str(), "failed_open");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum LayerOutcome {
    /// The handler ran under a lock.
    Ran,
    /// A stored response was sent.
    Replayed,
    /// The request waited for the first one with its key, and got that one's response.
    Waited,
    /// The handler ran although Redis could not confirm that the request is new.
    FailedOpen,
    /// The key belongs to a different request.
    Conflict,
    /// The first request with this key was still running when the wait ended.
    InProgress,
    /// The request has run before, but its response could not be kept.
    Gone,
    /// The request was refused because Redis could not confirm that it is new.
    FailedClosed,
    /// The request was malformed, or had no user.
    Refused,
}

impl LayerOutcome {
    /// The name in snake case, such as `failed_open`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Finds the layer's entry in a `Server-Timing` header: the outcome, and the milliseconds that the
    /// layer took, as they are written there.
    pub fn from_server_timing(header: &str) -> Option<(Self, &str)> {
        let entry = header.split(',').find_map(|metric| metric.trim().strip_prefix("dedup;desc="))?;
        let (name, millis) = entry.split_once(";dur=")?;
        Some((name.parse().ok()?, millis))
    }
}

/// Whether the dedup layer stores a response with this status. If not, it frees the key for another try.
///
/// A refusal is stored only under a key that the client chose. That client can try again with a new key,
/// whereas a request with a derived or combination key would get the same refusal for the whole window.
pub fn is_stored(status: u16, has_client_key: bool) -> bool {
    match status {
        200..400 => true,
        401 | 408 | 429 => false,
        400..500 => has_client_key,
        _ => false,
    }
}

/// What the server holds for a key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RequestRecord {
    /// How far the request got.
    pub state: RecordState,
    /// The response, if it is stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub response: Option<RecordedResponse>,
    /// The milliseconds until the record expires.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_in_ms: Option<u64>,
}

/// How far a request got, as far as the server knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum RecordState {
    /// There is no record. The request may still have run: records expire.
    Unknown,
    /// Its handler is running.
    InFlight,
    /// Its handler has answered.
    Completed,
}

/// A stored response, as text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RecordedResponse {
    /// The status code.
    pub status: u16,
    /// The headers, in order.
    pub headers: Vec<(String, String)>,
    /// The body. Bytes that are not UTF-8 appear as U+FFFD.
    pub body: String,
}

/// What the server says of a session. None of it is secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct SessionInfo {
    /// Names the session. It is no credential.
    pub id: String,
    /// The seconds until it ends, unless the user is active.
    pub expires_in: u64,
    /// How many seconds before the end to warn.
    pub warning_secs: u64,
    /// A cookie with this name and `id` as its value tells the server that the user has logged out.
    pub ended_cookie: String,
}

/// Proof that a write is in the server's ledger.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Receipt {
    /// Names the ledger's entry. No other entry ever has this id.
    pub id: String,
    /// The entry's place in the ledger.
    pub sequence: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_standard_forms_are_keys() {
        for text in ["8e03978e-40d5-43e8-BC93-6894a57f9324", "claim_1_a", "daily_bonus_1767225600000_k3x9"] {
            assert_eq!(text.parse::<IdempotencyKey>().unwrap().as_str(), text);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        let long = format!("claim_1_{}", "a".repeat(248));
        for text in ["", "claim", "_1_a", "claim__a", "claim_1_", "claim_x_a", "cl aim_1_a", "é_1_a", &long]
        {
            assert_eq!(text.parse::<IdempotencyKey>(), Err(InvalidKey), "{text}");
        }
        assert!(IdempotencyKey::is_valid(&long[..255]));
    }
}
