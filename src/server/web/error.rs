//! The response that an error becomes.

use axum::response::{IntoResponse, Response};
use http::{HeaderValue, StatusCode, header};

use crate::api::ApiError;
use crate::server::store::AppError;

/// A message may quote what was sent, and the dedup layer stores it, so it must not grow with the request.
const MAX_MESSAGE_CHARS: usize = 300;

impl IntoResponse for AppError {
    fn into_response(self) -> Response {
        respond(self, axum::Json)
    }
}

/// The status and headers that go with `error`, and the body that `show` makes of it.
pub(crate) fn respond<B: IntoResponse>(error: AppError, show: impl FnOnce(ApiError) -> B) -> Response {
    let wait_secs = match &error {
        AppError::Limited(_, wait) => wait.as_millis().div_ceil(1000).max(1) as u64,
        _ => 1,
    };
    let mut error = error.report();
    if let Some((end, _)) = error.message.char_indices().nth(MAX_MESSAGE_CHARS) {
        error.message.replace_range(end.., "…");
    }

    let status = error.code.status();
    let advice = match status {
        StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
            Some((header::RETRY_AFTER, wait_secs.into()))
        }
        _ => None,
    };
    let mut response = (status, show(error)).into_response();
    response.headers_mut().extend(advice);
    response
}
