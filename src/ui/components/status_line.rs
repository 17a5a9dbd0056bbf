//! The line under a form or a button that says what came of it.

use leptos::prelude::*;

use crate::client::RequestState;

/// It is there while it is empty too, since a screen reader announces only a change to a region it knows.
#[component]
pub fn StatusLine(
    testid: &'static str,
    /// A state, and the same in a player's words.
    standing: Signal<Option<(RequestState, String)>>,
) -> impl IntoView {
    let state = move || standing.get().map(|(state, _)| state.name());
    view! {
        <p class="request-status" role="status" data-testid=move || state().map(|_| testid) data-state=state>
            {move || standing.get().map(|(_, words)| words)}
        </p>
    }
    .into_any()
}
