//! The requests that the layer answers itself.

use std::sync::Arc;

use axum::Json;
use axum::response::{IntoResponse, Response};
use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderValue, StatusCode};
use serde_json::json;

/// Why the layer neither ran a request nor replayed a response.
///
/// It renders as `{"code": …, "message": …}`, unless you call
/// [`DedupLayer::ietf_draft`](super::DedupLayer::ietf_draft) or [`DedupLayer::render`](super::DedupLayer::render).
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// 400: the key breaks the key rule.
    #[error("The idempotency key is not valid")]
    InvalidKey,
    /// 400: the request has two different keys.
    #[error("The request has two different idempotency keys")]
    AmbiguousKey,
    /// 400: the route needs a client's key.
    #[error("This request needs an Idempotency-Key header")]
    KeyRequired,
    /// 400: the request's body broke off.
    #[error("The request's body could not be read")]
    UnreadableBody,
    /// 401: the scope function found no user.
    #[error("The request has no user")]
    NoScope,
    /// 409: the key belongs to another request.
    #[error("This idempotency key was used for a different request")]
    KeyReused,
    /// 410: the request ran, but its response was too large to keep, or broke off.
    #[error("This request has already run, and its response could not be kept")]
    ResponseGone,
    /// 413: the request's body is over the limit.
    #[error("The request's body is too large")]
    RequestTooLarge,
    /// 503: the first request is still running.
    #[error("This request is still being processed; send it again with the same key")]
    InProgress,
    /// 503: Redis cannot say whether the request has run, and the layer fails closed.
    #[error("This request cannot be checked for duplicates now; send it again with the same key")]
    Unavailable,
}

impl Refusal {
    /// The default status.
    pub fn status(self) -> StatusCode {
        self.status_and_code().0
    }

    /// A stable name for programs, such as `key_reused`.
    pub fn code(self) -> &'static str {
        self.status_and_code().1
    }

    /// Whether the same request may succeed later. If so, the layer adds `Retry-After`.
    pub fn is_temporary(self) -> bool {
        matches!(self, Self::InProgress | Self::Unavailable)
    }

    fn message(self, key_forms: Option<&str>) -> String {
        match (self, key_forms) {
            (Self::InvalidKey, Some(forms)) => format!("{self}. A key is {forms}"),
            _ => self.to_string(),
        }
    }

    fn as_json(self, key_forms: Option<&str>) -> Response {
        let body = json!({ "code": self.code(), "message": self.message(key_forms) });
        (self.status(), Json(body)).into_response()
    }

    /// Problem details (RFC 9457). With the type `about:blank`, the title has to be the status's own phrase.
    fn as_problem(self, key_forms: Option<&str>) -> Response {
        let status = match self {
            Self::KeyReused => StatusCode::UNPROCESSABLE_ENTITY,
            Self::InProgress => StatusCode::CONFLICT,
            _ => self.status(),
        };
        let body = json!({
            "type": "about:blank",
            "title": status.canonical_reason(),
            "status": status.as_u16(),
            "detail": self.message(key_forms),
            "code": self.code(),
        });
        (status, [(CONTENT_TYPE, "application/problem+json")], Json(body)).into_response()
    }

    fn status_and_code(self) -> (StatusCode, &'static str) {
        match self {
            Self::InvalidKey | Self::AmbiguousKey => (StatusCode::BAD_REQUEST, "invalid_key"),
            Self::KeyRequired => (StatusCode::BAD_REQUEST, "key_required"),
            Self::UnreadableBody => (StatusCode::BAD_REQUEST, "unreadable_body"),
            Self::NoScope => (StatusCode::UNAUTHORIZED, "unauthenticated"),
            Self::KeyReused => (StatusCode::CONFLICT, "key_reused"),
            Self::ResponseGone => (StatusCode::GONE, "response_gone"),
            Self::RequestTooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::InProgress => (StatusCode::SERVICE_UNAVAILABLE, "in_progress"),
            Self::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        self.as_json(None)
    }
}

/// How a layer turns a [`Refusal`] into a response.
#[derive(Clone)]
pub(super) enum RefusalFormat {
    Json,
    IetfDraft,
    Custom(Arc<dyn Fn(Refusal) -> Response + Send + Sync>),
}

impl RefusalFormat {
    /// `key_forms` describes the keys that are accepted.
    pub fn render(&self, refusal: Refusal, key_forms: Option<&str>) -> Response {
        let mut response = match self {
            Self::Json => refusal.as_json(key_forms),
            Self::IetfDraft => refusal.as_problem(key_forms),
            Self::Custom(render) => render(refusal),
        };
        if refusal.is_temporary() {
            response.headers_mut().entry(RETRY_AFTER).or_insert(HeaderValue::from_static("1"));
        }
        response
    }
}
