//! The response that an error becomes.

use axum::response::{IntoResponse, Response};
use http::{HeaderValue, StatusCode, header};

use crate::api::ErrorCode;
use crate::server::store::AppError;

impl IntoResponse for AppError {
    fn into_response(self) -> Response {
        let error = self.report();
        respond(error.code, axum::Json(&error))
    }
}

/// `body`, with the status and headers that go with `code`.
pub(crate) fn respond(code: ErrorCode, body: impl IntoResponse) -> Response {
    let mut response = (code.status(), body).into_response();
    let advice = match code.status() {
        StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
        StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, "600")),
        StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "1")),
        _ => None,
    };
    response.headers_mut().extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
