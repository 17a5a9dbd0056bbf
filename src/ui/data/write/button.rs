//! The button of a tracked write.

use leptos::prelude::*;

use super::{Write, is_busy};
use crate::client::Record;
use crate::ui::components::button::{Button, ButtonProps};

/// A button that starts a write. It is disabled until the page is live, and ignores clicks while busy.
#[component]
pub fn WriteButton<T: 'static>(
    /// The write whose state it shows.
    write: Write<T>,
    /// Sends the write. Inside a form, leave it out: the button then submits the form.
    #[prop(optional, into)]
    on_click: Option<Callback<()>>,
    /// Its `data-testid`.
    testid: &'static str,
    /// Its classes.
    #[prop(default = "button primary")]
    class: &'static str,
    /// A further reason to disable it.
    #[prop(optional, into)]
    disabled: Signal<bool>,
    /// Its label.
    children: Children,
) -> impl IntoView {
    Button(ButtonProps { testid, class, busy: busy(write.record), disabled, on_click, children })
}

/// Not inside the component, which is compiled once for each `T`.
fn busy(record: RwSignal<Option<Record>>) -> Signal<bool> {
    Signal::derive(move || is_busy(record))
}
