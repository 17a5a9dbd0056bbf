//! The frame of the pages that come before signing in.

use leptos::prelude::*;
use leptos_meta::Title;

use crate::api::Boot;

#[component]
pub(super) fn Entrance(title: &'static str, lead: &'static str, children: Children) -> impl IntoView {
    view! {
        <Title text=title />
        <div class="entrance">
            <header>
                <h1><bdi>{expect_context::<Boot>().league.name}</bdi></h1>
                <p class="muted">{lead}</p>
            </header>
            {children()}
        </div>
    }
    .into_any()
}
