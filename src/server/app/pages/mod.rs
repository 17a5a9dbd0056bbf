//! Rendering the Leptos pages.

mod gate;
mod in_process;
mod policy;
mod visitor;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use http::request::Parts;
use http::{HeaderValue, Request, header};
use leptos::config::{Env, LeptosOptions};
use leptos::prelude::{provide_context, use_context};
use leptos_axum::{LeptosRoutes, ResponseOptions};

pub(super) use gate::unavailable;

use self::in_process::InProcess;
use crate::api::{Boot, League};
use crate::client::ApiClient;
use crate::server::app::assets;
use crate::server::web::state::App;
use crate::ui;

/// The pages, which read their data from `api`, and the `links` that stand behind the same gate.
pub(super) fn router(app: &App, api: Router, links: Router) -> Router {
    let options = LeptosOptions::builder().output_name("solveonce").env(Env::PROD).build();
    let shell = {
        let options = options.clone();
        move || ui::shell(options.clone(), assets::root())
    };
    let contexts = move || provide_contexts(&api);
    let (routes, _) =
        leptos_axum::generate_route_list_with_exclusions_and_ssg_and_context(ui::App, None, contexts.clone());

    Router::new()
        .leptos_routes_with_context(&options, routes, contexts.clone(), shell.clone())
        .with_state(options)
        .merge(links)
        .route_layer(from_fn_with_state(app.clone(), gate::redirect))
        .fallback(get(leptos_axum::render_app_async_with_context(contexts, shell)))
        .layer(from_fn_with_state(app.clone(), gate::identify))
}

fn provide_contexts(api: &Router) {
    // While Leptos lists the routes there is no request, and no page is rendered.
    let request = use_context::<Parts>().unwrap_or_else(|| Request::new(()).into_parts().0);
    let league = League {
        name: String::new(),
        needs_join_code: false,
        takes_players: false,
        flow: false,
        names_locked: false,
        gifts: false,
    };
    let no_page = Boot { viewer: None, league, sign_in_notice: None };
    provide_context(request.extensions.get::<Boot>().cloned().unwrap_or(no_page));

    if let Some((response, nonce)) = use_context::<ResponseOptions>().zip(leptos::nonce::use_nonce())
        && let Ok(policy) = HeaderValue::from_str(&policy::for_page(&request.headers, &nonce))
    {
        response.insert_header(header::CONTENT_SECURITY_POLICY, policy);
    }
    provide_context(ApiClient::in_process(InProcess { api: api.clone(), page: request }));
}
