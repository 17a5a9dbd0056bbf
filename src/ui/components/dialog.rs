//! A modal dialog.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::ui::testid;

/// A native `<dialog>`, which traps the focus, gives it back and closes on Escape.
#[component]
pub fn Dialog(
    /// Its heading.
    title: &'static str,
    /// Whether it is shown.
    #[prop(into)]
    open: Signal<bool>,
    /// Runs when it has closed. It should make `open` false.
    #[prop(into)]
    on_close: Callback<()>,
    /// The content, built anew each time that it opens.
    children: ChildrenFn,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    let open = Memo::new(move |_| open.get());
    let content = move || {
        open.get().then(|| {
            // After the content is there, so that the focus has somewhere to go.
            Effect::new(move || _ = dialog.get().map(|dialog| dialog.show_modal()));
            untrack(|| children())
        })
    };
    Effect::new(move || {
        if let (false, Some(dialog)) = (open.get(), dialog.get()) {
            dialog.close();
        }
    });

    view! {
        <dialog class="dialog" aria-label=title node_ref=dialog on:close=move |_| _ = on_close.try_run(())>
            <div class="stack">
                <h2>{title}</h2>
                {content}
            </div>
        </dialog>
    }
    .into_any()
}

/// A dialog's last row: a way out, and then `children`.
#[component]
pub fn DialogActions(
    #[prop(default = "Cancel")] close: &'static str,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let close_dialog = |event: leptos::ev::MouseEvent| {
        if let Ok(Some(dialog)) = event_target::<web_sys::Element>(&event).closest("dialog") {
            dialog.unchecked_into::<web_sys::HtmlDialogElement>().close();
        }
    };
    view! {
        <div class="row end dialog-actions">
            <button type="button" class="button" data-testid=testid::DIALOG_CLOSE on:click=close_dialog>
                {close}
            </button>
            {children.map(|children| children())}
        </div>
    }
    .into_any()
}
