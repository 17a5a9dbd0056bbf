//! The layer: a handle, a scope and a table of policies.

use std::fmt;
use std::sync::Arc;

use axum::response::Response;
use http::Method;
use http::request::Parts;
use tower::Layer;

use super::fingerprint::whole_uri;
use super::refusal::RefusalFormat;
use super::{Dedup, DedupService, Policy, Refusal};

type ScopeOf = dyn Fn(&Parts) -> Option<String> + Send + Sync;

/// Deduplicates the writes to a router or to one route. [`Dedup::layer`] makes it.
///
/// GET, HEAD and OPTIONS are never deduplicated. Every response echoes the request's `X-Request-ID`.
/// Where two of these layers are stacked, the outer one decides.
#[derive(Clone)]
#[must_use]
pub struct DedupLayer(pub(super) Arc<LayerConfig>);

#[derive(Clone)]
pub(super) struct LayerConfig {
    pub dedup: Dedup,
    pub scope_of: Arc<ScopeOf>,
    refusal_format: RefusalFormat,
    /// Whether [`DedupLayer::policy`] made this layer, whose policy must then never be skipped.
    pub has_own_policy: bool,
    routes: Vec<(Method, String, Policy)>,
    default_policy: Policy,
}

impl LayerConfig {
    pub fn policy(&self, parts: &Parts, pattern: Option<&str>) -> &Policy {
        let route = pattern.unwrap_or_else(|| whole_uri(parts).path());
        let listed = self.routes.iter().rfind(|(method, path, _)| *method == parts.method && path == route);
        listed.map_or(&self.default_policy, |(_, _, policy)| policy)
    }

    pub fn render(&self, refusal: Refusal) -> Response {
        self.refusal_format.render(refusal, self.dedup.0.options.key_forms.as_deref())
    }
}

impl DedupLayer {
    pub(super) fn new(dedup: Dedup, scope_of: Arc<ScopeOf>) -> Self {
        Self(Arc::new(LayerConfig {
            dedup,
            scope_of,
            refusal_format: RefusalFormat::Json,
            has_own_policy: false,
            routes: Vec::new(),
            default_policy: Policy::default(),
        }))
    }

    /// A copy of this layer with one policy, to put on a route. There is no pattern to misspell.
    ///
    /// ```
    /// use std::time::Duration;
    /// use axum::{Router, routing::post};
    /// use solveonce::dedup::{DedupLayer, Policy};
    ///
    /// fn routes(layer: DedupLayer) -> Router {
    ///     let payments = layer.policy(Policy::client_key(Duration::from_hours(24)));
    ///     Router::new()
    ///         .route("/comments", post(async || "posted"))
    ///         // This covers only the routes above it, with the default policy.
    ///         .route_layer(layer)
    ///         .route("/payments", post(async || "paid").route_layer(payments))
    /// }
    /// ```
    ///
    /// Do not put such a route under a second dedup layer, which would apply its own policy first. Every
    /// write to the route then gets a 500 that says so, and the handler does not run.
    pub fn policy(&self, policy: Policy) -> Self {
        let mut config = LayerConfig::clone(&self.0);
        config.routes.clear();
        config.default_policy = policy;
        config.has_own_policy = true;
        Self(Arc::new(config))
    }

    /// Sets one route's policy by name, for a service that registers its routes from one table. A pattern
    /// that matches no route has no effect, so prefer [`policy`](Self::policy) elsewhere.
    ///
    /// `path` is the whole pattern as axum matches it, with the prefixes of any routers that it is nested
    /// in: `/api/orders/{id}`.
    ///
    /// A layer that wraps a whole router from outside runs before axum has matched a pattern, and so finds
    /// only the paths that have no parameters. Add it with `Router::route_layer` or `Router::layer`.
    pub fn route(mut self, method: Method, path: impl Into<String>, policy: Policy) -> Self {
        Arc::make_mut(&mut self.0).routes.push((method, path.into(), policy));
        self
    }

    /// Sets the policy of every write that [`route`](Self::route) does not name.
    pub fn default_policy(mut self, policy: Policy) -> Self {
        Arc::make_mut(&mut self.0).default_policy = policy;
        self
    }

    /// Refuses as the IETF's Idempotency-Key draft does, in `application/problem+json`: 422 for a key that
    /// belongs to another request, and 409 for a request that is still running.
    ///
    /// This crate's own tracker needs the default statuses.
    pub fn ietf_draft(mut self) -> Self {
        Arc::make_mut(&mut self.0).refusal_format = RefusalFormat::IetfDraft;
        self
    }

    /// Sets how a [`Refusal`] becomes a response.
    ///
    /// ```
    /// use axum::{Json, response::IntoResponse};
    /// use solveonce::dedup::DedupLayer;
    ///
    /// fn in_stripes_shape(layer: DedupLayer) -> DedupLayer {
    ///     layer.render(|refusal| {
    ///         let error = serde_json::json!({ "type": "idempotency_error", "message": refusal.to_string() });
    ///         (refusal.status(), Json(serde_json::json!({ "error": error }))).into_response()
    ///     })
    /// }
    /// ```
    pub fn render(mut self, render: impl Fn(Refusal) -> Response + Send + Sync + 'static) -> Self {
        Arc::make_mut(&mut self.0).refusal_format = RefusalFormat::Custom(Arc::new(render));
        self
    }
}

impl<S> Layer<S> for DedupLayer {
    type Service = DedupService<S>;

    fn layer(&self, inner: S) -> DedupService<S> {
        DedupService { inner, config: self.0.clone() }
    }
}

impl fmt::Debug for DedupLayer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LayerConfig { routes, default_policy, .. } = &*self.0;
        formatter.debug_struct("DedupLayer").field("routes", routes).field("default", default_policy).finish()
    }
}
