//! What every page has: a title, a heading and a status.

use http::StatusCode;
use leptos::prelude::*;
use leptos_meta::Title;

use crate::api::HOME;

/// A page under its heading.
#[component]
pub fn Page(
    /// The heading, and the start of the document's title.
    title: &'static str,
    /// What stands beside the heading.
    #[prop(optional, into)]
    aside: Option<ViewFn>,
    /// The content.
    children: Children,
) -> impl IntoView {
    view! {
        <Title text=title />
        <div class="page">
            <div class="page-head">
                <h1>{title}</h1>
                {aside.map(|aside| aside.run())}
            </div>
            {children()}
        </div>
    }
    .into_any()
}

/// The way on from something that does not exist.
#[component]
pub fn GoToPuzzles() -> impl IntoView {
    // External, so that the server can ask a visitor to sign in first.
    view! { <a class="button primary" href=HOME rel="external">"Go to the puzzles"</a> }
}

/// Sets the status of the page that the server is rendering. In the browser it does nothing.
pub fn set_status(status: StatusCode) {
    #[cfg(feature = "ssr")]
    if let Some(response) = use_context::<leptos_axum::ResponseOptions>() {
        response.set_status(status);
    }
    _ = status;
}
