//! What happens to a request's session before its handler runs.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Caller;
use crate::api::ErrorCode;
use crate::protocol::header::EXPECTED_USER;
use crate::server::store::AppResult;
use crate::server::web::state::App;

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
