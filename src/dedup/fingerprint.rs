//! Reduces a request's method, path, query, media type and body to a digest that equal requests share.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use axum::extract::OriginalUri;
use bytes::Bytes;
use clru::CLruCache;
use http::Uri;
use http::header::CONTENT_TYPE;
use http::request::Parts;

use super::digest::Digest;
use super::{json, multipart};

/// The media type of a request that names none.
const JSON: &[u8] = b"application/json";
/// Below this, rewriting JSON costs no more than remembering the result.
const LONG_BODY: usize = 1024;
const MEMO_REQUESTS: NonZeroUsize = NonZeroUsize::new(8192).unwrap();

/// Makes fingerprints, and remembers those of long JSON bodies that keep coming. Duplicates nearly always
/// have the same bytes, and hashing them is much quicker than rewriting them.
///
/// Without the memo a request takes 3.0 times the instructions in the benchmark's `replay-10k` case, and 4.7
/// times in `replay-500k`.
pub(super) struct Fingerprinter {
    /// Keyed by a request's outline: a digest of its sender, its request line and its body's length, which
    /// is cheap to make. Most requests come only once, so the value is filled in the second time.
    memo: Mutex<CLruCache<Digest, Option<KnownBody>>>,
}

#[derive(Clone, Copy)]
struct KnownBody {
    bytes: Digest,
    fingerprint: Digest,
}

/// The method, and the path with its query.
#[derive(Clone, Copy)]
struct RequestLine<'a> {
    method: &'a [u8],
    target: &'a [u8],
}

impl Fingerprinter {
    pub fn new() -> Self {
        Self { memo: Mutex::new(CLruCache::new(MEMO_REQUESTS)) }
    }

    /// The scope and key make no difference to the result. They only say whose duplicate this may be.
    pub fn fingerprint(&self, scope: &str, key: &str, parts: &Parts, body: &Bytes) -> Digest {
        let line = RequestLine {
            method: parts.method.as_str().as_bytes(),
            target: whole_uri(parts).path_and_query().map_or("", |target| target.as_str()).as_bytes(),
        };
        let content_type = parts.headers.get(CONTENT_TYPE).map_or(JSON, |value| value.as_bytes());
        let media_type = without_parameters(content_type);
        if media_type.eq_ignore_ascii_case(JSON) {
            return self.of_json(scope, key, line, body);
        }

        let media_type = media_type.to_ascii_lowercase();
        let digest = if media_type.ends_with(b"+json") || media_type.ends_with(b"/json") {
            self.of_json(scope, key, line, body)
        } else if media_type.starts_with(b"multipart/")
            && let Some(digest) = multipart::digest(content_type, body)
        {
            Digest::of(&[b"multipart parts", line.method, line.target], &digest.0)
        } else {
            // White space can matter in a body of another type, even if it happens to parse as JSON.
            line.with_body(body)
        };
        Digest::of(&[b"media type", &media_type], &digest.0)
    }

    fn of_json(&self, scope: &str, key: &str, line: RequestLine, body: &[u8]) -> Digest {
        let by_meaning = || line.with_body(json::canonical(body).as_deref().unwrap_or(body));
        if body.len() < LONG_BODY {
            return by_meaning();
        }
        let memo = || self.memo.lock().unwrap_or_else(PoisonError::into_inner);
        let sender_and_line = [scope.as_bytes(), key.as_bytes(), line.method, line.target];
        let outline = Digest::of(&sender_and_line, &body.len().to_le_bytes());
        let remembered = memo().get(&outline).copied();
        let Some(known) = remembered else {
            memo().put(outline, None);
            return by_meaning();
        };
        let bytes = Digest::of(&[], body);
        if let Some(known) = known.filter(|known| known.bytes == bytes) {
            return known.fingerprint;
        }
        let fingerprint = by_meaning();
        memo().put(outline, Some(KnownBody { bytes, fingerprint }));
        fingerprint
    }
}

impl RequestLine<'_> {
    fn with_body(self, body: &[u8]) -> Digest {
        if body.len() < LONG_BODY {
            return Digest::of(&[self.method, self.target], body);
        }
        // BLAKE3 hashes many chunks in parallel only if they start its input, so a long body is hashed
        // alone. The empty field keeps this form apart from the one above, since no method is empty.
        Digest::of(&[b"", self.method, self.target], &Digest::of(&[], body).0)
    }
}

/// A nested router strips its prefix from the URI, but two prefixes are two routes.
pub(super) fn whole_uri(parts: &Parts) -> &Uri {
    parts.extensions.get::<OriginalUri>().map_or(&parts.uri, |original| &original.0)
}

fn without_parameters(content_type: &[u8]) -> &[u8] {
    content_type.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii()
}
