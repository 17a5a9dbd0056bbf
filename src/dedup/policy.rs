//! How one route's requests are told apart, and for how long.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use http::request::Parts;

use super::options::in_range;

type PeriodOf = dyn Fn(&Parts, &[u8]) -> Option<String> + Send + Sync;
type RevisionOf = dyn Fn(&Parts) -> Option<Revision> + Send + Sync;

/// A route's key strategy, and its window: how long a response is replayed.
///
/// The default is [`client_or_derived`](Self::client_or_derived) for five minutes.
#[derive(Clone)]
#[must_use]
pub struct Policy {
    pub(super) window: Duration,
    pub(super) strategy: KeyStrategy,
    pub(super) revision_of: Option<Arc<RevisionOf>>,
}

#[derive(Clone)]
pub(super) enum KeyStrategy {
    ClientOrDerived,
    ClientKey,
    Combination { action: &'static str, period_of: Arc<PeriodOf> },
}

/// Counts the changes to something that requests set, such as a profile. See [`Policy::until_revised`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(pub u64);

impl Policy {
    fn new(window: Duration, strategy: KeyStrategy) -> Self {
        Self { window: in_range(window), strategy, revision_of: None }
    }

    /// The client's key, or else one derived from the scope, method, path, query and body.
    pub fn client_or_derived(window: Duration) -> Self {
        Self::new(window, KeyStrategy::ClientOrDerived)
    }

    /// The client's key. A request without one gets [`Refusal::KeyRequired`](super::Refusal).
    ///
    /// Use it where two equal requests can both be meant, as two payments can.
    pub fn client_key(window: Duration) -> Self {
        Self::new(window, KeyStrategy::ClientKey)
    }

    /// For a POST that only reads: two seconds, which merges a double click and serves nothing stale.
    pub fn read_only() -> Self {
        Self::client_or_derived(Duration::from_secs(2))
    }

    /// Once per scope, `action` and period, whatever the key and the rest of the request.
    ///
    /// `period_of` gets the request and its body. Where it finds no period, the request is treated as by
    /// [`client_or_derived`](Self::client_or_derived), so that the handler can say what is wrong with it.
    pub fn combination(
        window: Duration,
        action: &'static str,
        period_of: impl Fn(&Parts, &[u8]) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self::new(window, KeyStrategy::Combination { action, period_of: Arc::new(period_of) })
    }

    /// Ends a derived key's record early, once its subject has changed again.
    ///
    /// Without this, setting a name to A, then B, then A would replay the first A and leave B in place.
    /// `revision_of` gives the subject's revision as the request found it, and the handler puts the
    /// [`Revision`] that it produced into its response's extensions. A request that found a later
    /// revision than a record's runs. Client keys are not affected.
    pub fn until_revised(
        self,
        revision_of: impl Fn(&Parts) -> Option<Revision> + Send + Sync + 'static,
    ) -> Self {
        Self { revision_of: Some(Arc::new(revision_of)), ..self }
    }

    /// Whether a request without a key is refused.
    pub fn requires_key(&self) -> bool {
        matches!(self.strategy, KeyStrategy::ClientKey)
    }

    /// How long a response is replayed.
    pub fn window(&self) -> Duration {
        self.window
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::client_or_derived(Duration::from_secs(300))
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Policy").field("window", &self.window).finish_non_exhaustive()
    }
}
