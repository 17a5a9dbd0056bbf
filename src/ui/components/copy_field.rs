//! A link or a line of text to pass on.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

#[component]
pub fn CopyField(
    label: &'static str,
    testid: &'static str,
    #[prop(into)] value: Signal<String>,
    /// The words on the button.
    #[prop(default = "Copy")]
    action: &'static str,
) -> impl IntoView {
    let (input, copied) = (NodeRef::<html::Input>::new(), RwSignal::new(None));
    // The clipboard API is missing from plain HTTP on a LAN, where most leagues run.
    let copy = move |_| {
        input.get().inspect(|input| input.select());
        if document().unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true) {
            copied.set(Some(value.get()));
        }
    };
    view! {
        <div class="inline-form">
            <div class="field">
                <label for=testid>{label}</label>
                <input id=testid data-testid=testid value=move || value.get() node_ref=input readonly />
            </div>
            <button type="button" class="button" aria-live="polite" on:click=copy>
                {move || if copied.get() == Some(value.get()) { "Copied" } else { action }}
            </button>
        </div>
    }
    .into_any()
}
