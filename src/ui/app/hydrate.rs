//! Where the browser starts.

use wasm_bindgen::prelude::wasm_bindgen;

/// Brings the server's HTML to life.
#[wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    // Not `hydrate_lazy`: build.rs removes the code that it needs.
    leptos::mount::hydrate_body(crate::ui::App);
}
