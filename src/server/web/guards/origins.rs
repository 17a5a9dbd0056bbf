//! Which other sites' pages may use the API. By default, none.

use axum::response::{IntoResponse, Response};
use http::{HeaderValue, Method, header};
use tower_http::cors::CorsLayer;
use tower_http::csrf::{CsrfLayer, ProtectionError};

use crate::api::ErrorCode;
use crate::protocol::header as ours;
use crate::server::store::AppError;
use crate::server::web::settings::Settings;

type Rejection = fn(ProtectionError) -> Response;

pub(super) fn cors(settings: &Settings) -> anyhow::Result<Option<CorsLayer>> {
    if settings.cors_origins.is_empty() {
        return Ok(None);
    }
    let origins: Vec<HeaderValue> =
        settings.cors_origins.iter().map(|origin| origin.parse()).collect::<Result<_, _>>()?;
    let layer = CorsLayer::new()
        .allow_origin(origins)
        .allow_credentials(true)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([
            header::AUTHORIZATION,
            header::CONTENT_TYPE,
            ours::BACKGROUND,
            ours::EXPECTED_USER,
            ours::IDEMPOTENCY_KEY,
            ours::REQUEST_ID,
            ours::X_IDEMPOTENCY_KEY,
        ])
        .expose_headers([
            header::RETRY_AFTER,
            ours::REPLAYED,
            ours::REQUEST_ID,
            ours::SERVER_TIMING,
            ours::SESSION_EXPIRES_IN,
        ]);
    Ok(Some(layer))
}

/// Refuses writes that a browser says come from another site.
pub(super) fn same_site(settings: &Settings) -> anyhow::Result<CsrfLayer<Rejection>> {
    let mut trusted = settings.cors_origins.iter().chain(&settings.public_url);
    let layer = trusted.try_fold(CsrfLayer::new(), CsrfLayer::add_trusted_origin)?;
    Ok(layer.with_rejection_response::<Rejection>(|_| AppError::from(ErrorCode::CrossSite).into_response()))
}
