//! One request, from its options through its attempts to its outcome.

use std::time::Duration;

use futures_util::future::Abortable;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::retry::is_transient;
use super::{AbortRegistration, ApiClient, BoxFuture, Headers, Method, Request, Response, TransportError};
use crate::protocol::header;

/// A call ended without a response.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    /// The session is over and the user has been told. Stop, and show no second error.
    #[error("the session has ended")]
    SessionEnded,
    /// The last attempt got no response.
    #[error(transparent)]
    Transport(#[from] TransportError),
}

/// A typed read gave no value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JsonError {
    /// There was no response.
    #[error(transparent)]
    Call(#[from] CallError),
    /// The status was not 2xx.
    #[error("the server answered with status {}", .0.status)]
    Status(Response),
    /// The body is not JSON of the expected type.
    #[error("the response cannot be read: {0}")]
    Malformed(String),
    /// The validator refused the value.
    #[error("the response is not valid: {0}")]
    Invalid(String),
}

/// A request that is being put together. Dropping its future aborts it.
#[must_use = "a call does nothing until it is sent"]
pub struct Call {
    client: ApiClient,
    request: Request,
    /// Picks out responses to retry besides a 5xx or a 429.
    also_retry: fn(&Response) -> bool,
    abort: Option<AbortRegistration>,
    /// Set if the body could not be serialized. Sending then returns this error.
    unsendable: Option<TransportError>,
}

impl Call {
    pub(super) fn new(client: ApiClient, method: Method, url: &str) -> Self {
        let request = Request { method, url: url.to_owned(), headers: Headers::default(), body: None };
        Self { client, request, also_retry: |_| false, abort: None, unsendable: None }
            .header(header::REQUEST_ID, uuid::Uuid::new_v4().to_string())
    }

    /// The `X-Request-ID` that every attempt will carry.
    pub fn request_id(&self) -> &str {
        self.request.headers.get(header::REQUEST_ID).unwrap_or_default()
    }

    /// Sets a header. It wins over the client's own `Authorization` and `X-Request-ID`.
    pub fn header(mut self, name: impl AsRef<str>, value: impl Into<String>) -> Self {
        self.request.headers.set(name, value);
        self
    }

    /// Sets the body. It is labelled as JSON unless `Content-Type` is set.
    pub fn body(mut self, body: impl Into<String>) -> Self {
        self.request.body = Some(body.into());
        match self.request.headers.get("content-type") {
            Some(_) => self,
            None => self.header("content-type", "application/json"),
        }
    }

    /// Sets the body to `value` as JSON.
    pub fn json(self, value: &impl Serialize) -> Self {
        match serde_json::to_string(value) {
            Ok(body) => self.body(body),
            Err(error) => Self { unsendable: Some(TransportError::Invalid(error.to_string())), ..self },
        }
    }

    /// Marks a request that no person asked for, so that it does not keep the session alive.
    pub fn background(self, background: bool) -> Self {
        if background { self.header(header::BACKGROUND, "1") } else { self }
    }

    /// Sets how often a GET or HEAD is retried. A write ignores it.
    pub fn retries(mut self, retries: u32) -> Self {
        self.client.options.retry.retries = retries;
        self
    }

    /// Sets the longest wait before the first retry.
    pub fn backoff(mut self, backoff: Duration) -> Self {
        self.client.options.retry.backoff = backoff;
        self
    }

    /// Sets the limit for each attempt. Zero means none.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.client.options.timeout = timeout;
        self
    }

    /// Lets the other half of an [`AbortHandle::new_pair`](super::AbortHandle::new_pair) end the call at once.
    pub fn abort_on(self, registration: AbortRegistration) -> Self {
        Self { abort: Some(registration), ..self }
    }

    pub(super) fn also_retry(self, also_retry: fn(&Response) -> bool) -> Self {
        Self { also_retry, ..self }
    }

    /// Sends the request. A response of any status is `Ok`.
    pub fn send(mut self) -> BoxFuture<'static, Result<Response, CallError>> {
        Box::pin(async move {
            if let Some(error) = self.unsendable.take() {
                return Err(error.into());
            }
            match self.abort.take() {
                Some(registration) => Abortable::new(self.run(), registration)
                    .await
                    .unwrap_or(Err(TransportError::Aborted.into())),
                None => self.run().await,
            }
        })
    }

    /// Sends the request and parses a 2xx response.
    pub async fn read_json<T: DeserializeOwned>(self) -> Result<T, JsonError> {
        let response = self.send().await?;
        if !response.is_success() {
            return Err(JsonError::Status(response));
        }
        response.json().map_err(|error| JsonError::Malformed(error.to_string()))
    }

    /// Like [`read_json`](Self::read_json), and then checks or converts the value.
    pub async fn read_valid<Raw: DeserializeOwned, T, E: ToString>(
        self,
        validate: impl FnOnce(Raw) -> Result<T, E>,
    ) -> Result<T, JsonError> {
        validate(self.read_json().await?).map_err(|error| JsonError::Invalid(error.to_string()))
    }

    async fn run(&self) -> Result<Response, CallError> {
        let ApiClient { clock, options, .. } = &self.client;
        let is_read = matches!(self.request.method, Method::GET | Method::HEAD);
        let mut attempt = 0;
        loop {
            let result = self.attempt_signed_in().await?;
            if result.as_ref().is_ok_and(Response::is_success) {
                self.client.successes.notify(&self.request);
            }
            let is_worth_retrying = match &result {
                Ok(response) => is_transient(response.status) || (self.also_retry)(response),
                Err(error) => matches!(error, TransportError::Network(_) | TransportError::Timeout),
            };
            if !is_read || !is_worth_retrying || attempt >= options.retry.retries {
                return Ok(result?);
            }
            clock.sleep(options.retry.delay(attempt, result.as_ref().ok(), clock.now_ms())).await;
            attempt += 1;
        }
    }

    /// One attempt, replayed once if its token had expired. The outer error ends the call, whereas the inner
    /// one may be retried.
    async fn attempt_signed_in(&self) -> Result<Result<Response, TransportError>, CallError> {
        let Some(session) = &self.client.session else { return Ok(self.attempt().await) };
        for is_replay in [false, true] {
            let (sent_at, refreshes) = (self.client.clock.now_ms(), session.refreshes());
            match self.attempt().await {
                Ok(response) if response.is_session_expired() => {
                    // If a refresh ended while this was on its way, the new token is already here.
                    if !is_replay && session.refreshes() == refreshes {
                        session.refresh().await?;
                    }
                }
                result => return Ok(result.inspect(|response| session.observe(response, sent_at))),
            }
        }
        session.expire();
        Err(CallError::SessionEnded)
    }

    async fn attempt(&self) -> Result<Response, TransportError> {
        let ApiClient { transport, clock, options, .. } = &self.client;
        let mut request = self.request.clone();
        if request.headers.get("authorization").is_none()
            && let Some(token) = self.client.auth_token()
        {
            request.headers.set("authorization", format!("Bearer {token}"));
        }
        let response = transport.send(request);
        if options.timeout.is_zero() {
            return response.await;
        }
        clock.within(options.timeout, response).await.unwrap_or(Err(TransportError::Timeout))
    }
}
