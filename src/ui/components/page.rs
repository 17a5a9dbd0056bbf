//! What every page has: a title, a heading and a status.

use http::StatusCode;
use leptos::prelude::*;
use leptos_meta::Title;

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

/// Sets the status of the page that the server is rendering. In the browser it does nothing.
pub fn set_status(status: StatusCode) {
    #[cfg(feature = "ssr")]
    if let Some(response) = use_context::<leptos_axum::ResponseOptions>() {
        response.set_status(status);
    }
    _ = status;
}
