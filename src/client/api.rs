//! The API client: its options, its bearer token, and a method for each HTTP method.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::clock::Stopped;
use super::listeners::Listeners;
use super::{Call, Clock, JsonError, Method, Request, RetryPolicy, Session, Transport, lock};

/// The defaults for each [`Call`], which can override them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClientOptions {
    /// For GET and HEAD. A write is never retried.
    pub retry: RetryPolicy,
    /// The time limit for one attempt, including the reading of its body. Zero means none.
    pub timeout: Duration,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self { retry: RetryPolicy::default(), timeout: Duration::from_secs(10) }
    }
}

/// Sends requests with a timeout, a request id, retries for reads, and a refresh when the token expires.
///
/// Clones share one transport and one bearer token.
#[derive(Clone)]
pub struct ApiClient {
    pub(super) transport: Arc<dyn Transport>,
    pub(super) clock: Arc<dyn Clock>,
    pub(super) options: ClientOptions,
    pub(super) session: Option<Session>,
    /// Told of each request that gets a 2xx response. Trackers listen, to learn that the server is back.
    pub(super) successes: Arc<Listeners<Request>>,
    token: Arc<Mutex<Option<String>>>,
}

impl fmt::Debug for ApiClient {
    /// Says whether there is a token, but never what it is.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ApiClient")
            .field("options", &self.options)
            .field("has_token", &self.auth_token().is_some())
            .field("session", &self.session)
            .finish_non_exhaustive()
    }
}

impl ApiClient {
    /// A client with the default options. It refreshes nothing until it has a [`Session`].
    pub fn new(transport: impl Transport, clock: impl Clock) -> Self {
        Self {
            transport: Arc::new(transport),
            clock: Arc::new(clock),
            options: ClientOptions::default(),
            session: None,
            successes: Arc::new(Listeners::new()),
            token: Arc::default(),
        }
    }

    /// A client for calls inside one process, as in server rendering: one attempt, no timeout, no refresh.
    ///
    /// It has no clock, so it cannot serve a [`Session`] or a [`Tracker`](super::Tracker).
    pub fn in_process(transport: impl Transport) -> Self {
        let retry = RetryPolicy { retries: 0, backoff: Duration::ZERO };
        Self::new(transport, Stopped).with_options(ClientOptions { retry, timeout: Duration::ZERO })
    }

    /// Replaces the defaults.
    pub fn with_options(self, options: ClientOptions) -> Self {
        Self { options, ..self }
    }

    /// Lets `session` refresh an expired token, and learn its deadline from each response.
    pub fn with_session(self, session: Session) -> Self {
        Self { session: Some(session), ..self }
    }

    /// Sets or clears the token that is sent as `Authorization: Bearer`.
    pub fn set_auth_token(&self, token: Option<String>) {
        *lock(&self.token) = token;
    }

    pub(super) fn auth_token(&self) -> Option<String> {
        lock(&self.token).clone()
    }

    /// Starts a request with any method.
    pub fn request(&self, method: Method, url: &str) -> Call {
        Call::new(self.clone(), method, url)
    }

    /// Starts a GET.
    pub fn get(&self, url: &str) -> Call {
        self.request(Method::GET, url)
    }

    /// Starts a HEAD.
    pub fn head(&self, url: &str) -> Call {
        self.request(Method::HEAD, url)
    }

    /// Starts a POST.
    pub fn post(&self, url: &str) -> Call {
        self.request(Method::POST, url)
    }

    /// Starts a PUT.
    pub fn put(&self, url: &str) -> Call {
        self.request(Method::PUT, url)
    }

    /// Starts a PATCH.
    pub fn patch(&self, url: &str) -> Call {
        self.request(Method::PATCH, url)
    }

    /// Starts a DELETE.
    pub fn delete(&self, url: &str) -> Call {
        self.request(Method::DELETE, url)
    }

    /// Reads JSON. For options or a validator, see [`Call::read_json`] and [`Call::read_valid`].
    pub async fn get_json<T: DeserializeOwned>(&self, url: &str) -> Result<T, JsonError> {
        self.get(url).read_json().await
    }

    /// Starts a GET for a widget that shows a retry button once its read has failed for good.
    ///
    /// It also retries a success that is not JSON, such as a captive portal's page. Those retries and the
    /// usual ones come out of one budget, so they do not multiply.
    pub fn get_for_widget(&self, url: &str) -> Call {
        self.get(url).also_retry(|response| response.is_success() && !response.looks_like_api())
    }
}
