//! The frame around every page.

use leptos::prelude::*;

#[component]
pub(super) fn Layout(children: Children) -> impl IntoView {
    view! { <main id="main">{children()}</main> }
}
