//! The assets as `cargo leptos` leaves them, read anew for each request.

use axum::Router;
use tower_http::services::ServeDir;

pub(super) const VERSION: &str = "dev";

pub(crate) fn router() -> Router {
    let site_root = std::env::var("LEPTOS_SITE_ROOT").unwrap_or_else(|_| "target/site".into());
    let assets = Router::new()
        .nest_service("/style", ServeDir::new("style"))
        .fallback_service(ServeDir::new(site_root));
    Router::new().nest_service(&super::root(), assets)
}
