//! The button of a tracked write.

use leptos::prelude::*;

use super::Writer;
use super::latest::LatestWrite;
use crate::ui::components::button::{Button, ButtonProps};

/// A button that starts a write. It is disabled until the page is live, and ignores clicks while busy.
#[component]
pub fn WriteButton<T: 'static>(
    /// The write whose state it shows.
    write: Writer<T>,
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
    let busy = busy(write.latest, on_click.is_none());
    Button(ButtonProps { testid, class, busy, disabled, on_click, children })
}

/// This is outside the component, which is compiled once for each `T`.
fn busy(latest: LatestWrite, is_in_form: bool) -> Signal<bool> {
    // While a write is held up, the player may type something else into its form and send that too. If they
    // send the same again, the tracker knows it for a repeat.
    Signal::derive(move || latest.is_busy() && !(is_in_form && latest.is_held_up()))
}
