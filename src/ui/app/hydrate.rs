//! Where the browser starts.

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::lazy;

/// Downloads the code of the page that the server has rendered, if that is a lazy page.
///
/// Leptos's `hydrate_lazy` would wait for it in mid-hydration instead. Effects would run meanwhile, and could
/// change what is still to be hydrated, so that it no longer matches the server's HTML.
#[wasm_bindgen]
pub async fn download_page() -> Result<(), JsError> {
    console_error_panic_hook::set_once();
    Ok(lazy::download_current_page().await?)
}

/// Brings the server's HTML to life. Call it after [`download_page`].
#[wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_body(crate::ui::App);
}
