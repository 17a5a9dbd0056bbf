//! A request's id, its log line and its metrics.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http::{HeaderName, HeaderValue};
use tracing::Instrument;

use crate::protocol::header::REQUEST_ID;
use crate::server::web::state::App;

/// Tells which instance answered.
const INSTANCE: HeaderName = HeaderName::from_static("x-instance");

fn is_valid(id: &str) -> bool {
    (1..=128).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte))
}

pub(super) async fn trace(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(|id| is_valid(id));
    let request_id = given.map_or_else(|| uuid::Uuid::new_v4().to_string(), str::to_owned);
    let header = HeaderValue::from_str(&request_id).unwrap_or(HeaderValue::from_static("invalid"));
    request.headers_mut().insert(REQUEST_ID, header.clone());

    // The route, not the address: that is a user's text, and its query may hold a token.
    let route = request.extensions().get::<MatchedPath>().map_or("unknown", MatchedPath::as_str).to_owned();
    let method = request.method().clone();
    let span = tracing::info_span!("request", request_id);
    let started = Instant::now();
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, elapsed) = (response.status().as_u16(), started.elapsed());
    let micros = elapsed.as_micros() as u64;
    if method.is_safe() && status < 500 {
        span.in_scope(|| tracing::debug!(%method, route, status, micros, "answered"));
    } else {
        span.in_scope(|| tracing::info!(%method, route, status, micros, "answered"));
    }
    if app.settings.metrics_port.is_some() {
        metrics::histogram!("http_request_duration_seconds", "route" => route.clone()).record(elapsed);
        metrics::counter!("http_requests_total", "route" => route, "status" => status.to_string())
            .increment(1);
    }
    response.headers_mut().insert(REQUEST_ID, header);
    response.headers_mut().extend(HeaderValue::from_str(&app.instance).map(|instance| (INSTANCE, instance)));
    response
}
