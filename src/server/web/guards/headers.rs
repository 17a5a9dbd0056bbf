//! The headers that keep a response from being cached, framed or misread.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http::HeaderValue;

use crate::server::web::Peer;
use crate::server::web::state::App;

/// Each is set unless the response has its own.
const DEFAULTS: [(&str, &str); 6] = [
    ("cache-control", "no-store"),
    ("content-security-policy", "default-src 'none'; frame-ancestors 'none'"),
    ("permissions-policy", "camera=(), geolocation=(), microphone=()"),
    // Not `no-referrer`: that would also blank the Origin by which a form post is checked.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

/// Over plain HTTP a browser would ignore these, and complain in its console.
const HTTPS_DEFAULTS: [(&str, &str); 2] =
    [("cross-origin-opener-policy", "same-origin"), ("strict-transport-security", "max-age=31536000")];

pub(super) async fn protect(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let peer = Peer::of(&app.settings, &request);
    request.extensions_mut().insert(peer);
    let mut response = next.run(request).await;
    for (name, value) in DEFAULTS.into_iter().chain(HTTPS_DEFAULTS.into_iter().filter(|_| peer.secure)) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
