//! The settings that all routes share.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use redis::{ClientTlsConfig, TlsCertificates};

use super::key::{DEFAULT_KEY_FORMS, STANDARD_KEY_FORMS, is_default_key};
use crate::protocol::IdempotencyKey;

const MIB: usize = 1 << 20;

/// Brings a duration into the range that both Redis and `Instant` can take.
pub(super) fn in_range(duration: Duration) -> Duration {
    duration.clamp(Duration::from_millis(1), Duration::from_secs(10 * 365 * 86_400))
}

/// The settings of a [`Dedup`](super::Dedup).
///
/// ```
/// use solveonce::dedup::{Dedup, Options};
///
/// # #[tokio::main] async fn main() -> Result<(), solveonce::dedup::SetupError> {
/// let options = Options::default().fail_closed().key_prefix("payments:").key_rule(|key| key.len() >= 16);
/// let dedup = Dedup::with_options("redis+cluster://127.0.0.1:7000,127.0.0.1:7001", options)?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(super) lease: Duration,
    pub(super) wait: Duration,
    pub(super) redis_timeout: Duration,
    pub(super) fail_closed: bool,
    pub(super) key_prefix: String,
    pub(super) key_rule: Arc<dyn Fn(&str) -> bool + Send + Sync>,
    /// Describes `key_rule` to a client whose key breaks it.
    pub(super) key_forms: Option<String>,
    pub(super) max_request_bytes: usize,
    pub(super) max_response_bytes: usize,
    pub(super) cache_bytes: usize,
    pub(super) backlog_bytes: usize,
    pub(super) certificates: TlsCertificates,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            lease: Duration::from_secs(5),
            wait: Duration::from_secs(5),
            redis_timeout: Duration::from_millis(700),
            fail_closed: false,
            key_prefix: "dedup:".to_owned(),
            key_rule: Arc::new(is_default_key),
            key_forms: Some(DEFAULT_KEY_FORMS.into()),
            max_request_bytes: MIB,
            max_response_bytes: MIB,
            cache_bytes: 32 * MIB,
            backlog_bytes: 32 * MIB,
            certificates: TlsCertificates { client_tls: None, root_cert: None },
        }
    }
}

impl Options {
    /// How long a lock outlives an owner that has stopped renewing it. The default is 5 s.
    pub fn lease(self, lease: Duration) -> Self {
        Self { lease: in_range(lease), ..self }
    }

    /// How long a duplicate waits for the first request's response. The default is 5 s.
    pub fn wait(self, wait: Duration) -> Self {
        Self { wait: in_range(wait), ..self }
    }

    /// How long Redis may stay silent before it counts as down. The default is 700 ms.
    ///
    /// A batch of commands may take longer, as long as its replies keep arriving.
    pub fn redis_timeout(self, timeout: Duration) -> Self {
        Self { redis_timeout: in_range(timeout), ..self }
    }

    /// Refuses a request that Redis cannot confirm as new, with [`Refusal::Unavailable`](super::Refusal).
    /// By default it runs.
    pub fn fail_closed(self) -> Self {
        Self { fail_closed: true, ..self }
    }

    /// What every Redis key starts with. The default is `dedup:`.
    pub fn key_prefix(self, prefix: impl Into<String>) -> Self {
        Self { key_prefix: prefix.into(), ..self }
    }

    /// Which client keys are valid. An empty key never is.
    ///
    /// By default a key is a UUID, `{operation}_{timestamp}_{randomId}`, or any 16 to 255 characters of
    /// `A-Z a-z 0-9 - _ . : = + /`. Describe your own rule with [`key_forms`](Self::key_forms) afterwards.
    pub fn key_rule(self, rule: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { key_rule: Arc::new(rule), key_forms: None, ..self }
    }

    /// Tells a client whose key is refused what is accepted. It completes the sentence "A key is …".
    pub fn key_forms(self, description: impl Into<String>) -> Self {
        Self { key_forms: Some(description.into()), ..self }
    }

    /// Accepts only the two forms of an [`IdempotencyKey`].
    pub fn strict_keys(self) -> Self {
        self.key_rule(IdempotencyKey::is_valid).key_forms(STANDARD_KEY_FORMS)
    }

    /// The largest request body. The default is 1 MiB.
    pub fn max_request_bytes(self, max_request_bytes: usize) -> Self {
        Self { max_request_bytes, ..self }
    }

    /// The largest response body that is stored. The default is 1 MiB.
    ///
    /// A larger one reaches its caller whole, and its duplicates get
    /// [`Refusal::ResponseGone`](super::Refusal).
    pub fn max_response_bytes(self, max_response_bytes: usize) -> Self {
        Self { max_response_bytes, ..self }
    }

    /// The memory for responses that this instance replays without asking Redis. The default is 32 MiB.
    pub fn cache_bytes(self, cache_bytes: usize) -> Self {
        Self { cache_bytes, ..self }
    }

    /// The memory for responses that wait for Redis to take them. The default is 32 MiB.
    pub fn backlog_bytes(self, backlog_bytes: usize) -> Self {
        Self { backlog_bytes, ..self }
    }

    /// The authority that signed Redis's TLS certificate, in PEM, in place of the system's roots.
    pub fn root_certificate(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.certificates.root_cert = Some(pem.into());
        self
    }

    /// The certificate and private key, in PEM, for a Redis that authenticates its clients by TLS.
    pub fn client_certificate(mut self, certificate: impl Into<Vec<u8>>, key: impl Into<Vec<u8>>) -> Self {
        self.certificates.client_tls =
            Some(ClientTlsConfig { client_cert: certificate.into(), client_key: key.into() });
        self
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Options")
            .field("lease", &self.lease)
            .field("wait", &self.wait)
            .field("redis_timeout", &self.redis_timeout)
            .field("fail_closed", &self.fail_closed)
            .field("key_prefix", &self.key_prefix)
            .finish_non_exhaustive()
    }
}

/// Why a [`Dedup`](super::Dedup) could not be made. Redis being down is never the reason.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The URL or a certificate is malformed, or TLS has no rustls provider.
    /// The text does not repeat the URL, which may hold a password.
    #[error("the dedup layer's Redis settings are not valid: {0}")]
    Redis(String),
    /// There is no tokio runtime for the background tasks.
    #[error("the dedup layer must be made inside a tokio runtime")]
    NoRuntime,
}
