//! The limits on a request's body.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use crate::api::ErrorCode;
use crate::server::store::AppResult;

const MAX_BYTES: usize = 1 << 20;
const DEADLINE: Duration = Duration::from_secs(30);

/// Reads the whole body first, so that a slow client holds nothing but its own connection.
pub(super) async fn read(request: Request, next: Next) -> AppResult<Response> {
    if request.body().is_end_stream() {
        return Ok(next.run(request).await);
    }
    let too_large = || ErrorCode::TooLarge.with("A request's body is 1 MiB at most.");
    if request.body().size_hint().lower() > MAX_BYTES as u64 {
        return Err(too_large().into());
    }
    let (parts, body) = request.into_parts();
    let body = tokio::time::timeout(DEADLINE, Limited::new(body, MAX_BYTES).collect()).await;
    let body = body.map_err(|_| ErrorCode::TooSlow)?.map_err(|error| {
        if error.is::<LengthLimitError>() { too_large() } else { ErrorCode::BadRequest.into() }
    })?;
    Ok(next.run(Request::from_parts(parts, Body::from(body.to_bytes()))).await)
}
