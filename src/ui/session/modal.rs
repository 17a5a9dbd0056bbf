//! The dialog that the session's questions share.

use leptos::html;
use leptos::prelude::*;

/// A modal dialog that is open for as long as it is mounted, and then gives the focus back.
#[component]
pub(super) fn Modal(
    testid: &'static str,
    title: &'static str,
    #[prop(into)] text: Signal<String>,
    #[prop(into)] on_escape: Callback<()>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    let open = move || dialog.try_get().flatten().map(|dialog| dialog.show_modal());
    Effect::new(move || drop(open()));
    // Only a dialog that is closed, not merely removed, returns the focus.
    on_cleanup(move || {
        if let Some(dialog) = dialog.try_get_untracked().flatten() {
            dialog.close();
        }
    });
    let (title_id, text_id) = (format!("{testid}-title"), format!("{testid}-text"));
    view! {
        <dialog
            class="dialog session-dialog"
            role="alertdialog"
            aria-labelledby=title_id.clone()
            aria-describedby=text_id.clone()
            data-testid=testid
            node_ref=dialog
            on:keydown=move |event| {
                if event.key() == "Escape" {
                    event.prevent_default();
                    on_escape.run(());
                }
            }
            // A phone's back gesture closes it with no key press.
            on:close=move |_| {
                if untrack(open).is_some() {
                    on_escape.try_run(());
                }
            }
        >
            <h2 id=title_id.clone()>{title}</h2>
            <p id=text_id.clone()>{text}</p>
            {children.map(|children| children())}
        </dialog>
    }
    .into_any()
}
