//! What happens to a request's session before its handler runs.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::HeaderValue;

use super::Caller;
use crate::api::ErrorCode;
use crate::api::events::EVENTS;
use crate::dedup::RequestKey;
use crate::protocol::header::{BACKGROUND, EXPECTED_USER};
use crate::server::store::AppResult;
use crate::server::web::limits::Cost;
use crate::server::web::state::App;

/// A gift stores its key in two ledger entries and in an index for each.
const COPIES_OF_A_KEY: usize = 4;

/// Lets only signed-in players through to the API, within their limits, and tells them when their session ends.
pub(crate) async fn require_caller(
    State((app, cost)): State<(App, Cost)>,
    mut request: Request,
    next: Next,
) -> AppResult<Response> {
    // A page that reads the API while it renders has authenticated and charged its caller already.
    if request.extensions().get::<Caller>().is_some() {
        return Ok(next.run(request).await);
    }
    // A browser cannot set a header on the event stream, which it opens without anyone's asking.
    if request.uri().path() == EVENTS {
        request.headers_mut().insert(BACKGROUND, HeaderValue::from_static("1"));
    }
    let caller = Caller::authenticate(&app, request.headers()).await?.ok_or(ErrorCode::SessionExpired)?;
    if request.headers().get(EXPECTED_USER).is_some_and(|expected| expected != caller.id().as_str()) {
        return Err(ErrorCode::WrongAccount.into());
    }
    let _turn = app.limits.admit(caller.id().as_str(), cost).await?;
    let deadline = caller.deadline_header();
    request.extensions_mut().insert(caller);
    Ok(([deadline], next.run(request).await).into_response())
}

/// Stands behind the dedup layer, so that a duplicate, which stores nothing, costs nothing.
pub(crate) async fn charge_storage(
    State((app, bytes)): State<(App, u32)>,
    caller: Caller,
    request: Request,
    next: Next,
) -> AppResult<Response> {
    let key = request.extensions().get::<RequestKey>().and_then(RequestKey::client).unwrap_or_default();
    app.limits.keep(caller.id().as_str(), bytes + (COPIES_OF_A_KEY * key.len()) as u32)?;
    Ok(next.run(request).await)
}
