//! Completing a logout that a page could only note in a cookie.

use axum::Extension;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::pages;
use crate::server::web::cookies::Cookie;
use crate::server::web::state::App;
use crate::server::web::{Peer, sessions};

pub(super) async fn finish_logout(
    State(app): State<App>,
    Extension(peer): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let Some(session) = app.cookies.read(request.headers(), Cookie::Ended) else {
        return next.run(request).await;
    };
    match sessions::end(&app, &session).await {
        Ok(()) => (app.cookies.response(peer).clear(Cookie::Ended), next.run(request).await).into_response(),
        Err(failure) if request.uri().path().starts_with("/api/") => failure.into_response(),
        Err(failure) => pages::unavailable(failure),
    }
}
