//! The root component and the list of pages.

use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::{SsrMode, path};

use super::layout::Layout;
use crate::api::Boot;

/// The whole app. On the server, it needs a [`Boot`] and an API client as contexts.
#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    let boot = SharedValue::new(expect_context::<Boot>).into_inner();
    let league = boot.league.name.clone();
    provide_context(boot);

    view! {
        <Title formatter=move |page| format!("{page} · {league}") />
        <Router>
            <Layout>
                <FlatRoutes fallback=|| ()>
                    <Route path=path!("/") view=|| () ssr=SsrMode::Async />
                </FlatRoutes>
            </Layout>
        </Router>
        <HydratedMark />
    }
}

/// Marks `<body>` once the page is live. It comes last, so that every other effect has run by then.
#[component]
fn HydratedMark() -> impl IntoView {
    Effect::new(|| {
        if let Some(body) = document().body() {
            _ = body.set_attribute("data-hydrated", "true");
        }
    });
}
