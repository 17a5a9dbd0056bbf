//! Reduces a request's method, path, query and body to a digest that equal requests share.

use std::sync::{Mutex, PoisonError};

use axum::extract::OriginalUri;
use http::header::CONTENT_TYPE;
use http::request::Parts;
use http::{HeaderMap, Uri};

use super::digest::Digest;
use super::json;

/// Below this, rewriting JSON costs no more than remembering the result.
const LONG_BODY: usize = 1024;
const REMEMBERED: usize = 4096;

/// Makes fingerprints. It remembers those of long JSON bodies that keep coming, because duplicates nearly
/// always have the same bytes, and hashing them is several times quicker than rewriting them.
pub(super) struct Fingerprinter {
    /// A newcomer overwrites whatever has its slot.
    recent: Mutex<Vec<Seen>>,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    /// The sender, the request line and the body's length.
    outline: Digest,
    /// The body's bytes and the fingerprint. Most requests come once, so this waits for a second.
    known: Option<(Digest, Digest)>,
}

impl Fingerprinter {
    pub fn new() -> Self {
        Self { recent: Mutex::new(vec![Seen::default(); REMEMBERED]) }
    }

    /// The scope and key make no difference to the result. They only say whose duplicate this may be.
    pub fn fingerprint(&self, scope: &str, key: &str, parts: &Parts, body: &[u8]) -> Digest {
        let method = parts.method.as_str().as_bytes();
        let target = whole_uri(parts).path_and_query().map_or("", |target| target.as_str()).as_bytes();
        if !may_be_json(&parts.headers) {
            return of_bytes(method, target, body);
        }
        let by_meaning = || of_bytes(method, target, json::canonical(body).as_deref().unwrap_or(body));
        if body.len() < LONG_BODY {
            return by_meaning();
        }
        let outline =
            Digest::of(&[scope.as_bytes(), key.as_bytes(), method, target], &body.len().to_le_bytes());
        let slot = u128::from_le_bytes(outline.0) as usize % REMEMBERED;
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let seen = recent()[slot];
        let bytes = (seen.outline == outline).then(|| Digest::of(&[], body));
        let fingerprint = match seen.known {
            Some((known, fingerprint)) if Some(known) == bytes => fingerprint,
            _ => by_meaning(),
        };
        recent()[slot] = Seen { outline, known: bytes.zip(Some(fingerprint)) };
        fingerprint
    }
}

/// A nested router strips its prefix, and two prefixes are two routes.
pub(super) fn whole_uri(parts: &Parts) -> &Uri {
    parts.extensions.get::<OriginalUri>().map_or(&parts.uri, |original| &original.0)
}

fn of_bytes(method: &[u8], target: &[u8], body: &[u8]) -> Digest {
    if body.len() < LONG_BODY {
        return Digest::of(&[method, target], body);
    }
    // BLAKE3 hashes many chunks side by side only where they start its input. No method is empty.
    Digest::of(&[b"", method, target], &Digest::of(&[], body).0)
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
