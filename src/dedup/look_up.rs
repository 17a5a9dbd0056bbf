//! The route by which a client that lost a response asks what became of its request.

use axum::Json;
use axum::extract::{FromRequestParts, RawPathParams};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use http::header::CACHE_CONTROL;
use http::request::Parts;

use super::layer::LayerConfig;
use super::request_id::with_request_id;
use super::{DedupLayer, Refusal};
use crate::protocol::RequestRecord;
use crate::protocol::header::REQUEST_ID;

/// Where the tracker expects [`DedupLayer::look_up`], unless its `lookup_path` says otherwise.
pub const LOOK_UP_ROUTE: &str = "/api/requests/{key}";

impl DedupLayer {
    /// A GET route that answers with the [`RequestRecord`] of the key in its path's last parameter.
    ///
    /// It uses this layer's scope, key rule and refusals, so it goes behind the same authentication, and
    /// a user sees only their own records.
    ///
    /// ```
    /// use axum::Router;
    /// use solveonce::dedup::{DedupLayer, LOOK_UP_ROUTE};
    ///
    /// fn routes(layer: &DedupLayer) -> Router {
    ///     Router::new().route(LOOK_UP_ROUTE, layer.look_up())
    /// }
    /// ```
    pub fn look_up<S: Clone + Send + Sync + 'static>(&self) -> MethodRouter<S> {
        let config = self.0.clone();
        get(move |parts: Parts| async move { respond(&config, parts).await })
    }
}

async fn respond(config: &LayerConfig, mut parts: Parts) -> Response {
    let response = match find_record(config, &mut parts).await {
        // The record belongs to one user, and its state changes.
        Ok(record) => ([(CACHE_CONTROL, "no-store")], Json(record)).into_response(),
        Err(refusal) => config.render(refusal),
    };
    with_request_id(response, parts.headers.remove(REQUEST_ID))
}

async fn find_record(config: &LayerConfig, parts: &mut Parts) -> Result<RequestRecord, Refusal> {
    let scope = (config.scope_of)(parts).ok_or(Refusal::NoScope)?;
    let params = RawPathParams::from_request_parts(parts, &()).await.map_err(|_| Refusal::InvalidKey)?;
    let (_, key) = params.iter().last().ok_or(Refusal::InvalidKey)?;
    if !(config.dedup.0.options.key_rule)(key) {
        return Err(Refusal::InvalidKey);
    }
    Ok(config.dedup.look_up(&scope, key).await)
}
