//! Takes one request through the layer: read it, admit it, run or replay it, and store the response.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use futures_util::future::{self, BoxFuture, Either, MapOk, TryFutureExt};
use http::request::Parts;
use http::{HeaderValue, StatusCode};
use tower::Service;

use super::admission::{Admission, admit};
use super::body::{BodyEnd, BufferedBody};
use super::detach::Uncancellable;
use super::handle::DedupState;
use super::identity::Identity;
use super::key::client_key;
use super::layer::LayerConfig;
use super::lock_guard::LockGuard;
use super::monitor::{Incident, LogFields};
use super::policy::KeyStrategy;
use super::record::DedupRecord;
use super::request_id::with_request_id;
use super::store::SwapResult;
use super::{Outcome, Refusal, RequestKey};
use crate::protocol::header::{REPLAYED, REQUEST_ID};
use crate::protocol::is_stored;

/// The service that [`DedupLayer`](super::DedupLayer) makes.
#[derive(Clone)]
pub struct DedupService<S> {
    pub(super) inner: S,
    pub(super) config: Arc<LayerConfig>,
}

impl<S> Service<Request> for DedupService<S>
where
    S: Service<Request, Response: IntoResponse, Error: Send, Future: Send> + Clone + Send + 'static,
{
    type Response = Response;
    type Error = S::Error;
    type Future =
        Either<MapOk<S::Future, fn(S::Response) -> Response>, BoxFuture<'static, Result<Response, S::Error>>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let request_id = request.headers().get(REQUEST_ID).cloned();
        let is_read = request.method().is_safe();
        let is_under_another_layer = request.extensions().get::<RequestKey>().is_some();
        if !is_read && is_under_another_layer && self.config.has_own_policy {
            return Either::Right(Box::pin(future::ok(hidden_policy())));
        }
        // A request that was deduplicated twice would wait for its own lock.
        if is_read || is_under_another_layer {
            let response = self.inner.call(request);
            return match request_id {
                None => Either::Left(response.map_ok(IntoResponse::into_response)),
                Some(_) => Either::Right(Box::pin(
                    response.map_ok(|response| with_request_id(response.into_response(), request_id)),
                )),
            };
        }
        // The service that was polled is the one that is ready.
        let spare = self.inner.clone();
        let ready = std::mem::replace(&mut self.inner, spare);
        let response = deduplicate(self.config.clone(), ready, request);
        Either::Right(Box::pin(response.map_ok(|response| with_request_id(response, request_id))))
    }
}

/// Running the handler would give, say, a payment route the outer layer's weaker policy without a sign.
fn hidden_policy() -> Response {
    const MESSAGE: &str = "a route with its own dedup policy is under a second dedup layer; \
                           add that route after the `route_layer` call that adds the outer layer";
    tracing::error!(target: "solveonce::dedup", "{MESSAGE}");
    (StatusCode::INTERNAL_SERVER_ERROR, MESSAGE).into_response()
}

async fn deduplicate<S>(
    config: Arc<LayerConfig>,
    mut inner: S,
    request: Request,
) -> Result<Response, S::Error>
where
    S: Service<Request, Response: IntoResponse, Error: Send, Future: Send> + Send + 'static,
{
    let (mut parts, body) = request.into_parts();
    let Some(scope) = (config.scope_of)(&parts) else {
        return Ok(refuse(&config, &LogFields::new(String::new(), &parts), Refusal::NoScope, Duration::ZERO));
    };
    let log = LogFields::new(scope, &parts);
    let write = match IncomingWrite::read(&config, &log, &parts, body).await {
        Ok(write) => write,
        Err(refusal) => return Ok(refuse(&config, &log, refusal, Duration::ZERO)),
    };
    let IncomingWrite { identity, key, body, window, arrived } = write;
    let (guard, outcome) = match admit(&config.dedup.0, &identity, &log, arrived).await {
        Ok(Admission::Run(guard, outcome)) => (guard, outcome),
        Ok(Admission::Replay(response, outcome)) => return Ok(replay(response, log, outcome, arrived)),
        Err(refusal) => return Ok(refuse(&config, &log, refusal, arrived.elapsed())),
    };
    log.report(outcome);
    let client = key.filter(|_| identity.client_keyed).map(str::to_owned);
    parts.extensions.insert(RequestKey { client, id: identity.id, outcome });

    let before = arrived.elapsed();
    let handler = inner.call(Request::from_parts(parts, body.into_body()));
    Uncancellable::new(handler.map_ok(IntoResponse::into_response).and_then(async move |response| {
        let (mut response, answered) = settle(guard, &log, response, window).await;
        outcome.stamp(&mut response, before + answered.elapsed());
        Ok(response)
    }))
    .await
}

/// A write that is well formed and wholly in memory.
struct IncomingWrite<'a> {
    identity: Identity,
    key: Option<&'a str>,
    body: BufferedBody,
    window: Duration,
    /// When its last byte came. The upload is not the layer's overhead.
    arrived: Instant,
}

impl<'a> IncomingWrite<'a> {
    async fn read(
        config: &LayerConfig,
        log: &LogFields,
        parts: &'a Parts,
        body: Body,
    ) -> Result<Self, Refusal> {
        let DedupState { options, fingerprinter, .. } = &*config.dedup.0;
        let policy = config.policy(parts, log.route());
        // Read before any refusal, or the client may see a reset connection in place of the answer.
        let body = BufferedBody::read(body, options.max_request_bytes).await;
        let arrived = Instant::now();
        let key = client_key(&parts.headers, options)?;
        match body.end {
            BodyEnd::OverLimit { .. } => Err(Refusal::RequestTooLarge),
            BodyEnd::Broken(_) => Err(Refusal::UnreadableBody),
            _ if key.is_none() && matches!(policy.strategy, KeyStrategy::ClientKey) => {
                Err(Refusal::KeyRequired)
            }
            BodyEnd::Complete { .. } => {
                let identity = Identity::new(&log.scope, key, policy, fingerprinter, parts, &body.data);
                Ok(Self { identity, key, body, window: policy.window, arrived })
            }
        }
    }
}

/// Stores the handler's response or frees its key. Also tells when the handler's own work ended.
async fn settle(
    guard: LockGuard,
    log: &LogFields,
    response: Response,
    window: Duration,
) -> (Response, Instant) {
    let identity = guard.identity;
    if !is_stored(response.status().as_u16(), identity.client_keyed) {
        let answered = Instant::now();
        guard.finish(None, answered, window).await;
        return (response, answered);
    }
    let (head, body) = response.into_parts();
    let mut body = BufferedBody::read(body, guard.state.options.max_response_bytes).await;
    let answered = Instant::now();
    let revision = head.extensions.get().copied().or(identity.revision).unwrap_or_default();
    let record = DedupRecord::new(identity.fingerprint, revision, &head, &mut body);
    if guard.finish(Some(record), answered, window).await == SwapResult::Lost {
        log.report_incident(Incident::LeaseLost);
    }
    (Response::from_parts(head, body.into_body()), answered)
}

fn replay(mut response: Response, log: LogFields, outcome: Outcome, arrived: Instant) -> Response {
    log.report(outcome);
    let headers = response.headers_mut();
    headers.insert(REPLAYED, HeaderValue::from_static("true"));
    // A stored id names the first request, and not this one.
    headers.remove(REQUEST_ID);
    outcome.stamp(&mut response, arrived.elapsed());
    response
}

fn refuse(config: &LayerConfig, log: &LogFields, refusal: Refusal, overhead: Duration) -> Response {
    let outcome = Outcome::Refused(refusal);
    log.report(outcome);
    let mut response = config.render(refusal);
    outcome.stamp(&mut response, overhead);
    response
}
