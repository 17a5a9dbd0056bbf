//! Completing a logout that a page could only note in a cookie.

use axum::Extension;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::pages;
use crate::server::store::secret;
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
    match sessions::end(&app, Some(&session), None).await {
        Ok(_) => {}
        Err(failure) if request.uri().path().starts_with("/api/") => return failure.into_response(),
        Err(failure) => return pages::unavailable(failure),
    }
    let refresh = app.cookies.read(request.headers(), Cookie::Refresh);
    let response = next.run(request).await;

    // If the session's cookies stayed, the sign-in page would take the logout for an expiry. But this very
    // request may have been a new sign-in.
    let has_its_cookies = refresh.is_some_and(|token| secret::digest(&token) == session)
        && !app.cookies.is_set_by(response.headers(), Cookie::Refresh);
    let cookies = app.cookies.response(peer).clear(Cookie::Ended);
    (if has_its_cookies { cookies.sign_out() } else { cookies }, response).into_response()
}
