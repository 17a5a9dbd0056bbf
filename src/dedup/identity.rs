//! Which record a request belongs to, and whether it is the request that made it.

use std::fmt;

use axum::extract::OriginalUri;
use http::header::CONTENT_TYPE;
use http::request::Parts;
use http::{HeaderMap, StatusCode};

use super::json;
use super::policy::{Policy, Revision, Strategy};
use super::record::Record;

/// The first 128 bits of a BLAKE3 hash.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Digest(pub [u8; 16]);

impl Digest {
    /// Hashes `fields` and `last` so that no two lists run together into the same bytes.
    fn of(fields: &[&[u8]], last: &[u8]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for field in fields {
            hasher.update(&(field.len() as u32).to_le_bytes()).update(field);
        }
        let hash = hasher.update(last).finalize();
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }

    /// Names the record of a client's key.
    pub fn of_client_key(scope: &str, key: &str) -> Self {
        Self::of(&[b"k", scope.as_bytes()], key.as_bytes())
    }

    fn of_request(parts: &Parts, body: &[u8]) -> Self {
        // A nested router strips its prefix, and two prefixes are two routes.
        let uri = parts.extensions.get::<OriginalUri>().map_or(&parts.uri, |original| &original.0);
        let target = uri.path_and_query().map_or("", |target| target.as_str());
        let canonical = may_be_json(&parts.headers).then(|| json::canonical(body)).flatten();
        Self::of(&[parts.method.as_str().as_bytes(), target.as_bytes()], canonical.as_deref().unwrap_or(body))
    }

    pub fn hex(self) -> [u8; 32] {
        let digits =
            self.0.map(|byte| [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
        std::array::from_fn(|index| digits[index / 2][index % 2])
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hex().escape_ascii().fmt(formatter)
    }
}

/// White space can matter in a body that says it is something else, even if it parses as JSON.
fn may_be_json(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_none_or(|value| {
        let essence = value.as_bytes().split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii();
        essence.last_chunk::<5>().is_some_and(|[separator, name @ ..]| {
            b"/+".contains(separator) && name.eq_ignore_ascii_case(b"json")
        })
    })
}

/// A request, reduced to what deduplication needs.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    /// Names the record.
    pub id: Digest,
    /// Equal for two requests that ask the same thing.
    pub fingerprint: Digest,
    /// Whether `id` comes from a client's key.
    pub client_keyed: bool,
    /// The subject's revision, if a later one ends the record.
    pub revision: Option<Revision>,
}

impl Identity {
    pub fn new(scope: &str, key: Option<&str>, policy: &Policy, parts: &Parts, body: &[u8]) -> Self {
        if let Strategy::Combination { action, period_of } = &policy.strategy
            && let Some(period) = period_of(parts, body)
        {
            let id = Digest::of(&[b"c", scope.as_bytes(), action.as_bytes()], period.as_bytes());
            return Self { id, fingerprint: id, client_keyed: false, revision: None };
        }
        let fingerprint = Digest::of_request(parts, body);
        match key {
            Some(key) => Self {
                id: Digest::of_client_key(scope, key),
                fingerprint,
                client_keyed: true,
                revision: None,
            },
            None => Self {
                id: Digest::of(&[b"d", scope.as_bytes()], &fingerprint.0),
                fingerprint,
                client_keyed: false,
                revision: policy.revision_of.as_ref().and_then(|revision_of| revision_of(parts)),
            },
        }
    }

    /// Whether the subject has changed since `record` was made.
    pub fn supersedes(&self, record: &Record) -> bool {
        self.revision.is_some_and(|revision| revision > record.revision())
    }

    /// Whether a response settles the request. A client that chose a key can choose another after a
    /// refusal, but one without a key could never try again.
    pub fn is_settled_by(&self, status: StatusCode) -> bool {
        match status.as_u16() {
            200..400 => true,
            401 | 408 | 429 => false,
            400..500 => self.client_keyed,
            _ => false,
        }
    }
}
