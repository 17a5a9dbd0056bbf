//! What every request passes through, whatever its route.

mod body;
mod headers;
mod origins;
mod trace;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use http::{Extensions, HeaderMap, StatusCode, Version};
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};

use crate::server::store::AppError;
use crate::server::web::download::KeepLength;
use crate::server::web::state::App;

/// Smaller responses fit one packet anyway. They include all that carry a token, which must not be
/// compressed together with text that a stranger chose.
const COMPRESS_ABOVE: u16 = 1400;

/// Wraps `router` in the guards, listed from the outermost.
pub(crate) fn guard(app: &App, router: Router) -> anyhow::Result<Router> {
    let may_lose_length = |_: StatusCode, _: Version, _: &HeaderMap, extensions: &Extensions| {
        extensions.get::<KeepLength>().is_none()
    };
    let worth_compressing = SizeAbove::new(COMPRESS_ABOVE.into())
        .and(NotForContentType::const_new("application/wasm"))
        .and(NotForContentType::SSE)
        .and(may_lose_length);
    let guards = ServiceBuilder::new()
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(worth_compressing))
        .layer(from_fn_with_state(app.clone(), trace::trace))
        .layer(from_fn_with_state(app.clone(), headers::protect))
        .option_layer(origins::cors(&app.settings)?)
        .layer(origins::same_site(&app.settings)?)
        .layer(from_fn_with_state(app.clone(), body::read))
        .layer(CatchPanicLayer::custom(|_| {
            AppError::from(anyhow::anyhow!("the handler panicked")).into_response()
        }));
    Ok(router.layer(guards))
}
