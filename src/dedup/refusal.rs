//! The requests that the layer answers itself.

use axum::Json;
use axum::response::{IntoResponse, Response};
use http::StatusCode;

/// Why the layer neither ran a request nor replayed a response.
///
/// It renders as `{"code": …, "message": …}`. [`DedupLayer::render`](super::DedupLayer::render) changes
/// that, here to the statuses of the IETF's Idempotency-Key draft:
///
/// ```
/// use axum::{http::StatusCode, response::IntoResponse};
/// use solveonce::dedup::{DedupLayer, Refusal};
///
/// fn as_in_the_draft(layer: DedupLayer) -> DedupLayer {
///     layer.render(|refusal| {
///         let status = match refusal {
///             Refusal::KeyRequired => StatusCode::BAD_REQUEST,
///             Refusal::KeyReused => StatusCode::UNPROCESSABLE_ENTITY,
///             Refusal::InProgress => StatusCode::CONFLICT,
///             other => other.status(),
///         };
///         (status, refusal.to_string()).into_response()
///     })
/// }
/// ```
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
        self.parts().0
    }

    /// A stable name for programs, such as `key_reused`.
    pub fn code(self) -> &'static str {
        self.parts().1
    }

    /// Whether the same request may succeed later. If so, the layer adds `Retry-After`.
    pub fn is_temporary(self) -> bool {
        matches!(self, Self::InProgress | Self::Unavailable)
    }

    fn parts(self) -> (StatusCode, &'static str) {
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
        let body = serde_json::json!({ "code": self.code(), "message": self.to_string() });
        (self.status(), Json(body)).into_response()
    }
}
