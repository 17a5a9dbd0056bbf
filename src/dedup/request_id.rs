//! Echoes `X-Request-ID`, by which a client tells the API's answer from a proxy's or a captive portal's.

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use http::HeaderValue;

use crate::protocol::header::REQUEST_ID;

/// Middleware that copies a request's `X-Request-ID` to its response.
///
/// The dedup layer does this itself. Add this around the whole router for the responses that never pass
/// the layer, such as your authentication's 401.
///
/// ```
/// use axum::{Router, middleware};
///
/// let app: Router = Router::new().layer(middleware::from_fn(solveonce::dedup::echo_request_id));
/// ```
pub async fn echo_request_id(request: Request, next: Next) -> Response {
    let request_id = request.headers().get(REQUEST_ID).cloned();
    with_request_id(next.run(request).await, request_id)
}

pub(super) fn with_request_id(mut response: Response, request_id: Option<HeaderValue>) -> Response {
    if let Some(request_id) = request_id {
        response.headers_mut().insert(REQUEST_ID, request_id);
    }
    response
}
