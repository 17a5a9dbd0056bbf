//! A player's name on the page.

use leptos::prelude::*;

/// The display name, over the unique name where that differs, so that nobody can pass as another.
#[component]
pub fn PlayerName(name: String, display_name: String) -> impl IntoView {
    let unique = (name != display_name).then(|| view! { <small>"@"<bdi>{name}</bdi></small> });
    view! {
        <span class="player-name" translate="no">
            <bdi>{display_name}</bdi>
            " "
            {unique}
        </span>
    }
    .into_any()
}
