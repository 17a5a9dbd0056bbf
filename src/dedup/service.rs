//! One request's way through the layer.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use futures_util::future::{BoxFuture, Either, MapOk, TryFutureExt};
use http::HeaderValue;
use http::header::RETRY_AFTER;
use http::request::Parts;
use tower::Service;

use super::admission::{Admission, admit};
use super::body::{Buffered, End};
use super::claim::Claim;
use super::detach::Uncancellable;
use super::handle::Shared;
use super::identity::Identity;
use super::key::client_key;
use super::layer::Rules;
use super::monitor::{Caller, Incident};
use super::policy::Strategy;
use super::record::Record;
use super::store::Swapped;
use super::{Outcome, Refusal, RequestKey};
use crate::protocol::header::{REPLAYED, REQUEST_ID};
use crate::protocol::is_stored;

/// The service that [`DedupLayer`](super::DedupLayer) makes.
#[derive(Clone)]
pub struct DedupService<S> {
    pub(super) inner: S,
    pub(super) rules: Arc<Rules>,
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
        // Under a second layer, a request would wait for its own lock.
        if request.method().is_safe() || request.extensions().get::<RequestKey>().is_some() {
            return Either::Left(self.inner.call(request).map_ok(IntoResponse::into_response));
        }
        // The service that was polled is the one that is ready.
        let spare = self.inner.clone();
        let ready = std::mem::replace(&mut self.inner, spare);
        Either::Right(Box::pin(deduplicate(self.rules.clone(), ready, request)))
    }
}

async fn deduplicate<S>(rules: Arc<Rules>, mut inner: S, request: Request) -> Result<Response, S::Error>
where
    S: Service<Request, Response: IntoResponse, Error: Send, Future: Send> + Send + 'static,
{
    let (mut parts, body) = request.into_parts();
    let Some(scope) = (rules.scope_of)(&parts) else {
        return Ok(refuse(&rules, &Caller::new(String::new(), &parts), Refusal::NoScope, Duration::ZERO));
    };
    let caller = Caller::new(scope, &parts);
    let write = match Write::read(&rules, &caller, &parts, body).await {
        Ok(write) => write,
        Err(refusal) => return Ok(refuse(&rules, &caller, refusal, Duration::ZERO)),
    };
    let Write { identity, key, body, window, arrived } = write;
    let (claim, outcome) = match admit(&rules.dedup.0, &identity, &caller, arrived).await {
        Ok(Admission::Run(claim, outcome)) => (claim, outcome),
        Ok(Admission::Replay(response, outcome)) => return Ok(replay(response, caller, outcome, arrived)),
        Err(refusal) => return Ok(refuse(&rules, &caller, refusal, arrived.elapsed())),
    };
    caller.report(outcome);
    let client = key.filter(|_| identity.client_keyed).map(str::to_owned);
    parts.extensions.insert(RequestKey { client, id: identity.id, outcome });

    let before = arrived.elapsed();
    let handler = inner.call(Request::from_parts(parts, body.into_body()));
    Uncancellable::new(handler.map_ok(IntoResponse::into_response).and_then(async move |response| {
        let (mut response, answered) = settle(claim, &caller, response, window).await;
        outcome.stamp(&mut response, before + answered.elapsed());
        Ok(response)
    }))
    .await
}

/// A write that is well formed and wholly in memory.
struct Write<'a> {
    identity: Identity,
    key: Option<&'a str>,
    body: Buffered,
    window: Duration,
    /// When its last byte came. The upload is not the layer's overhead.
    arrived: Instant,
}

impl<'a> Write<'a> {
    async fn read(rules: &Rules, caller: &Caller, parts: &'a Parts, body: Body) -> Result<Self, Refusal> {
        let Shared { options, fingerprinter, .. } = &*rules.dedup.0;
        let policy = rules.policy(parts, caller.route());
        // Read before any refusal, or the client may see a reset connection in place of the answer.
        let body = Buffered::read(body, options.max_request_bytes).await;
        let arrived = Instant::now();
        let key = client_key(&parts.headers, options)?;
        match body.end {
            End::OverLimit { .. } => Err(Refusal::RequestTooLarge),
            End::Broken(_) => Err(Refusal::UnreadableBody),
            _ if key.is_none() && matches!(policy.strategy, Strategy::ClientKey) => Err(Refusal::KeyRequired),
            End::Complete { .. } => {
                let identity = Identity::new(&caller.scope, key, policy, fingerprinter, parts, &body.data);
                Ok(Self { identity, key, body, window: policy.window, arrived })
            }
        }
    }
}

/// Stores the handler's response or frees its key. Also tells when the handler's own work ended.
async fn settle(claim: Claim, caller: &Caller, response: Response, window: Duration) -> (Response, Instant) {
    let identity = claim.identity;
    if !is_stored(response.status().as_u16(), identity.client_keyed) {
        let answered = Instant::now();
        claim.finish(None, answered, window).await;
        return (response, answered);
    }
    let (head, body) = response.into_parts();
    let body = Buffered::read(body, claim.shared.options.max_response_bytes).await;
    let answered = Instant::now();
    let revision = head.extensions.get().copied().or(identity.revision).unwrap_or_default();
    let record = Record::new(identity.fingerprint, revision, &head, &body);
    if claim.finish(Some(record), answered, window).await == Swapped::Lost {
        caller.report_incident(Incident::LeaseLost);
    }
    (Response::from_parts(head, body.into_body()), answered)
}

fn replay(mut response: Response, caller: Caller, outcome: Outcome, arrived: Instant) -> Response {
    caller.report(outcome);
    let headers = response.headers_mut();
    headers.insert(REPLAYED, HeaderValue::from_static("true"));
    match caller.request_id {
        Some(id) => headers.insert(REQUEST_ID, id),
        None => headers.remove(REQUEST_ID),
    };
    outcome.stamp(&mut response, arrived.elapsed());
    response
}

fn refuse(rules: &Rules, caller: &Caller, refusal: Refusal, overhead: Duration) -> Response {
    let outcome = Outcome::Refused(refusal);
    caller.report(outcome);
    let mut response = (rules.render)(refusal);
    if refusal.is_temporary() {
        response.headers_mut().entry(RETRY_AFTER).or_insert(HeaderValue::from_static("1"));
    }
    outcome.stamp(&mut response, overhead);
    response
}
