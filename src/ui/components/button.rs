//! The button behind every action that needs the wasm.

use leptos::ev::MouseEvent;
use leptos::prelude::*;

use crate::ui::components::hydrated::use_live;

/// A button that is disabled until the page is live, and takes no click while it is `busy`. Without
/// `on_click`, it submits its form.
#[component]
pub fn Button(
    testid: &'static str,
    #[prop(default = "button")] class: &'static str,
    #[prop(optional, into)] busy: Signal<bool>,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(optional, into)] on_click: Option<Callback<()>>,
    children: Children,
) -> impl IntoView {
    let is_live = use_live();
    let click = move |event: MouseEvent| {
        // A double click is one intent, even if the first click's work has ended in between.
        if busy.get_untracked() || event.detail() > 1 {
            event.prevent_default();
        } else if let Some(on_click) = on_click {
            on_click.run(());
        }
    };
    // Not `disabled`, which would take the focus away.
    let busy = move || busy.get().then_some("true");
    view! {
        <button
            type=if on_click.is_some() { "button" } else { "submit" }
            class=class
            data-testid=testid
            disabled=move || !is_live.get() || disabled.get()
            aria-disabled=busy
            aria-busy=busy
            on:click=click
        >
            {children()}
        </button>
    }
    .into_any()
}
