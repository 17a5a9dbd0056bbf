//! The assets that `build.rs` has packed into the binary.

use axum::Router;
use axum::extract::Path;
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::get;
use http::{HeaderMap, StatusCode, header};
use include_dir::{Dir, include_dir};

pub(super) const VERSION: &str = env!("ASSETS_VERSION");

static SITE: Dir = include_dir!("$OUT_DIR/site");

/// Smallest first. A release build has a copy of each file in each, such as `favicon.svg.br`.
const ENCODINGS: [&str; 2] = ["br", "gzip"];

/// Only this build's version is routed, so an old page can never get new wasm.
pub(crate) fn router() -> Router {
    Router::new().route(&format!("{}/{{*path}}", super::root()), get(serve))
}

async fn serve(Path(path): Path<String>, headers: HeaderMap) -> Response {
    let Some(plain) = SITE.get_file(&path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let accepted =
        headers.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let encoded = ENCODINGS
        .into_iter()
        .filter(|encoding| accepts(accepted, encoding))
        .find_map(|encoding| Some((encoding, SITE.get_file(format!("{path}.{encoding}"))?)));
    let media_type = mime_guess::from_path(&path).first_raw().unwrap_or("application/octet-stream");
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
    ];
    let encoding = AppendHeaders(encoded.map(|(encoding, _)| (header::CONTENT_ENCODING, encoding)));
    (headers, encoding, encoded.map_or(plain, |(_, file)| file).contents()).into_response()
}

fn accepts(accepted: &str, encoding: &str) -> bool {
    accepted.split(',').any(|choice| {
        let (name, weight) = choice.split_once(';').unwrap_or((choice, ""));
        name.trim() == encoding && weight.trim().strip_prefix("q=").and_then(|q| q.parse().ok()) != Some(0.0)
    })
}
