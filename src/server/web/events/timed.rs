//! Changes that time alone makes. Nothing runs to announce them, so an answer says when the next is due.

use std::convert::Infallible;

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::{IntoResponseParts, Response, ResponseParts};
use http::HeaderValue;
use jiff::ToSpan;

use crate::api::events::CHANGES_IN;
use crate::server::web::sessions::Caller;

/// As part of a response: the milliseconds until time alone changes it, if it ever does.
pub(crate) struct ChangesIn(pub Option<u64>);

impl IntoResponseParts for ChangesIn {
    type Error = Infallible;

    fn into_response_parts(self, mut parts: ResponseParts) -> Result<ResponseParts, Infallible> {
        parts.headers_mut().extend(self.0.map(|ms| (CHANGES_IN, HeaderValue::from(ms))));
        Ok(parts)
    }
}

/// Tells the page to read again at the league's midnight, unless the handler has named an earlier time.
pub(crate) async fn expire_at_midnight(caller: Caller, request: Request, next: Next) -> Response {
    let is_read = request.method().is_safe();
    let mut response = next.run(request).await;
    if is_read {
        let midnight = caller.league.calendar.start_of(caller.today.saturating_add(1.day()));
        let until_midnight = midnight.as_millisecond() - caller.now.as_millisecond();
        let named = response.headers().get(CHANGES_IN).and_then(|ms| ms.to_str().ok()?.parse::<i64>().ok());
        let soonest = named.map_or(until_midnight, |named| named.min(until_midnight));
        response.headers_mut().insert(CHANGES_IN, soonest.into());
    }
    response
}
