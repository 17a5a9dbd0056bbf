//! What a list shows when it has nothing.

use leptos::prelude::*;

use crate::ui::components::icon::Icon;

/// Says that there is nothing, and how to change that.
#[component]
pub fn Empty(
    icon: &'static str,
    title: &'static str,
    advice: &'static str,
    /// Whether to offer a puzzle.
    #[prop(optional)]
    play: bool,
) -> impl IntoView {
    view! {
        <div class="empty">
            <Icon path=icon />
            <strong>{title}</strong>
            <p>{advice}</p>
            {play.then(|| view! { <a class="button" href="/play">"Choose a puzzle"</a> })}
        </div>
    }
    .into_any()
}
