//! The layer: a handle, a scope and a table of policies.

use std::fmt;
use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use http::Method;
use http::request::Parts;
use tower::Layer;

use super::fingerprint::whole_uri;
use super::{Dedup, DedupService, Policy, Refusal};

type ScopeOf = dyn Fn(&Parts) -> Option<String> + Send + Sync;

/// Deduplicates the writes to a router or to one route. [`Dedup::layer`] makes it.
///
/// GET, HEAD and OPTIONS pass untouched. Where two of these layers are stacked, the outer one decides.
#[derive(Clone)]
#[must_use]
pub struct DedupLayer(Arc<Rules>);

#[derive(Clone)]
pub(super) struct Rules {
    pub dedup: Dedup,
    pub scope_of: Arc<ScopeOf>,
    pub render: Arc<dyn Fn(Refusal) -> Response + Send + Sync>,
    routes: Vec<(Method, String, Policy)>,
    default_policy: Policy,
}

impl Rules {
    pub fn policy(&self, parts: &Parts, pattern: Option<&str>) -> &Policy {
        let route = pattern.unwrap_or_else(|| whole_uri(parts).path());
        let listed = self.routes.iter().rfind(|(method, path, _)| *method == parts.method && path == route);
        listed.map_or(&self.default_policy, |(_, _, policy)| policy)
    }
}

impl DedupLayer {
    pub(super) fn new(dedup: Dedup, scope_of: Arc<ScopeOf>) -> Self {
        let render = Arc::new(Refusal::into_response);
        Self(Arc::new(Rules {
            dedup,
            scope_of,
            render,
            routes: Vec::new(),
            default_policy: Policy::default(),
        }))
    }

    /// Sets one route's policy. `path` is its whole pattern as axum matches it, with the prefixes of any
    /// routers that it is nested in: `/api/orders/{id}`.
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

    /// Sets how a [`Refusal`] becomes a response.
    pub fn render(mut self, render: impl Fn(Refusal) -> Response + Send + Sync + 'static) -> Self {
        Arc::make_mut(&mut self.0).render = Arc::new(render);
        self
    }
}

impl<S> Layer<S> for DedupLayer {
    type Service = DedupService<S>;

    fn layer(&self, inner: S) -> DedupService<S> {
        DedupService { inner, rules: self.0.clone() }
    }
}

impl fmt::Debug for DedupLayer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rules { routes, default_policy, .. } = &*self.0;
        formatter.debug_struct("DedupLayer").field("routes", routes).field("default", default_policy).finish()
    }
}
