//! The scripts that keep what is played before the wasm arrives, and their place in the tab's storage.

use leptos::prelude::*;
use leptos_router::hooks::use_location;

use crate::api::Boot;
use crate::client::Storage;
use crate::client::browser::WebStorage;

/// Where the viewer's input for the page at `path` waits, if they leave that before it is live.
fn storage_name(path: &str) -> Option<String> {
    let viewer = use_context::<Boot>()?.viewer?;
    Some(format!("solveonce:early-input:{}:{path}", viewer.user_id))
}

/// The scripts, if the page that is being rendered is a puzzle's. They go after its grid.
#[cfg(feature = "ssr")]
pub fn early_input_script() -> Option<impl IntoView> {
    const SOURCE: &str = concat!(include_str!("early_input.js"), include_str!("early_input_storage.js"));
    let request = use_context::<http::request::Parts>()?;
    let name = storage_name(request.uri.path()).filter(|_| request.uri.path().starts_with("/puzzles/"))?;
    // It is no module, since that would run only after the first paint.
    Some(view! { <script data-storage=name nonce=leptos::nonce::use_nonce()>{SOURCE}</script> })
}

/// Only the scripts can take up waiting input, so a page that the router has opened is loaded anew for it.
pub(super) fn reload_for_waiting_input() {
    let name = storage_name(&use_location().pathname.read_untracked());
    Effect::new(move || {
        if name.as_ref().is_some_and(|name| WebStorage::Session.get(name).is_some()) {
            _ = window().location().reload();
        }
    });
}
