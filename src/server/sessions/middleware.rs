//! What happens to a request's session before its handler runs.

use axum::Extension;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::{Caller, Cookie};
use crate::api::ErrorCode;
use crate::protocol::header::EXPECTED_USER;
use crate::server::error::AppResult;
use crate::server::guards::Peer;
use crate::server::pages;
use crate::server::state::App;

/// Lets only signed-in players through to the API, and tells them when their session ends.
pub(crate) async fn require_caller(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> AppResult<Response> {
    // A page that reads the API while it renders has authenticated its caller already.
    let caller = match request.extensions().get::<Caller>() {
        Some(caller) => caller.clone(),
        None => Caller::authenticate(&app, request.headers()).await?.ok_or(ErrorCode::SessionExpired)?,
    };
    if request.headers().get(EXPECTED_USER).is_some_and(|expected| expected != caller.id().as_str()) {
        return Err(ErrorCode::WrongAccount.into());
    }
    let deadline = caller.deadline_header();
    request.extensions_mut().insert(caller);
    Ok(([deadline], next.run(request).await).into_response())
}

/// Completes a logout that a page could only note in a cookie.
pub(crate) async fn finish_logout(
    State(app): State<App>,
    Extension(peer): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let Some(session) = app.cookies.read(request.headers(), Cookie::Ended) else {
        return next.run(request).await;
    };
    match super::end(&app, &session).await {
        Ok(()) => (app.cookies.response(peer).clear(Cookie::Ended), next.run(request).await).into_response(),
        Err(failure) if request.uri().path().starts_with("/api/") => failure.into_response(),
        Err(failure) => pages::unavailable(failure),
    }
}
