//! Which record a request belongs to, and whether it is the request that made it.

use bytes::Bytes;
use http::request::Parts;

use super::digest::Digest;
use super::fingerprint::Fingerprinter;
use super::policy::{KeyStrategy, Policy, Revision};
use super::record::DedupRecord;

/// Names the record of a client's key.
pub(super) fn id_of_client_key(scope: &str, key: &str) -> Digest {
    Digest::of(&[b"k", scope.as_bytes()], key.as_bytes())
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
    pub fn new(
        scope: &str,
        key: Option<&str>,
        policy: &Policy,
        fingerprinter: &Fingerprinter,
        parts: &Parts,
        body: &Bytes,
    ) -> Self {
        if let KeyStrategy::Combination { action, period_of } = &policy.strategy
            && let Some(period) = period_of(parts, body)
        {
            let id = Digest::of(&[b"c", scope.as_bytes(), action.as_bytes()], period.as_bytes());
            return Self { id, fingerprint: id, client_keyed: false, revision: None };
        }
        let fingerprint = fingerprinter.fingerprint(scope, key.unwrap_or_default(), parts, body);
        match key {
            Some(key) => {
                Self { id: id_of_client_key(scope, key), fingerprint, client_keyed: true, revision: None }
            }
            None => Self {
                id: Digest::of(&[b"d", scope.as_bytes()], &fingerprint.0),
                fingerprint,
                client_keyed: false,
                revision: policy.revision_of.as_ref().and_then(|revision_of| revision_of(parts)),
            },
        }
    }

    /// Whether the subject has changed since `record` was made.
    pub fn supersedes(&self, record: &DedupRecord) -> bool {
        self.revision.is_some_and(|revision| revision > record.revision())
    }
}
