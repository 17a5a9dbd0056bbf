//! Mounting every feature's routes behind what each has asked for.

use axum::Router;
use axum::extract::State;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};

use super::features::FEATURES;
use super::logout::finish_logout;
use super::{assets, openapi, pages};
use crate::api::events::EVENTS;
use crate::api::{self, ErrorCode};
use crate::dedup::Refusal;
use crate::protocol::{InvalidKey, RequestRecord};
use crate::server::league::League;
use crate::server::store::{AppError, AppResult, inspect};
use crate::server::web::describe::Success;
use crate::server::web::sessions::{Caller, charge_storage, require_caller};
use crate::server::web::state::App;
use crate::server::web::{Access, Route, Routes, download, events, guards};

pub(super) fn router(app: &App) -> anyhow::Result<Router> {
    let (api, links) = mount_features(app);
    let router = pages::router(app, api.clone(), links)
        .merge(api)
        .layer(from_fn_with_state(app.clone(), finish_logout))
        .merge(assets::router())
        .route("/healthz", get(async || "ok"))
        .route("/readyz", get(ready).with_state(app.clone()));
    guards::guard(app, router)
}

/// Returns the API, and the routes that go with the pages.
fn mount_features(app: &App) -> (Router, Router) {
    let dedup = app.dedup.layer(|parts| parts.extensions.get().map(Caller::dedup_scope)).render(refuse);
    let Routes(mut routes) = Routes::default()
        .read_from(api::REQUEST, dedup.look_up())
        .answering(Success::json::<RequestRecord>())
        .read(EVENTS, events::stream)
        .answering(Success::Other("text/event-stream"));
    routes.extend(FEATURES.iter().flat_map(|feature| (feature.routes)().0));

    let mut api = Router::new().route(api::OPENAPI, openapi::serve(&routes));
    let mut links = Router::new();
    for Route { path, access, cost, keeps, mut handler, .. } in routes {
        if keeps > 0 {
            handler = handler.route_layer(from_fn_with_state((app.clone(), keeps), charge_storage));
        }
        let signed_in = from_fn_with_state((app.clone(), cost), require_caller);
        match access {
            Access::Public => api = api.route(path, handler),
            Access::SignedIn => {
                let handler = handler.route_layer(from_fn(events::expire_at_midnight));
                api = api.route(path, handler.route_layer(signed_in));
            }
            Access::Deduplicated(policy) => {
                let handler = handler.route_layer(dedup.policy(policy));
                api = api.route(path, handler.route_layer(signed_in));
            }
            Access::Link => links = links.route(path, handler),
        }
    }
    let api = api
        .method_not_allowed_fallback(async || AppError::from(ErrorCode::MethodNotAllowed))
        .route("/api/{*unknown}", any(async || AppError::from(ErrorCode::NotFound)));
    let links = links.route_layer(from_fn(download::state_length_for_proxies));
    (api.with_state(app.clone()), links.with_state(app.clone()))
}

/// The dedup layer's refusals, in the API's own error shape.
fn refuse(refusal: Refusal) -> Response {
    let code = refusal.code().parse().unwrap_or(ErrorCode::BadRequest);
    let message = if refusal == Refusal::InvalidKey { InvalidKey.to_string() } else { refusal.to_string() };
    AppError::from(code.with(message)).into_response()
}

/// The dedup Redis is not asked: without it, the league still serves and still pays once.
async fn ready(State(app): State<App>) -> AppResult<&'static str> {
    let (league, writable) =
        tokio::join!(League::load_public(&app.store, false), inspect::check_writable(&app.store));
    league?;
    writable?;
    Ok("ok")
}
