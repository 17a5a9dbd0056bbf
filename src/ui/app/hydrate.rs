//! Where the browser starts.

use std::sync::Arc;

use any_spawner::Executor;
use hydration_context::{HydrateSharedContext, SharedContext};
use leptos::prelude::*;
use leptos::tachys::hydration::Cursor;
use leptos::tachys::view::PositionState;
use wasm_bindgen::prelude::{Closure, JsError, JsValue, wasm_bindgen};

use super::{lazy, provide_contexts, root};

/// Downloads the code of the page that the server has rendered, if that is a lazy page.
///
/// Leptos's `hydrate_lazy` would wait for it in mid-hydration instead. Effects would run meanwhile, and could
/// change what is still to be hydrated, so that it no longer matches the server's HTML.
#[wasm_bindgen]
pub async fn download_page() -> Result<(), JsError> {
    console_error_panic_hook::set_once();
    Ok(lazy::download_current_page().await?)
}

/// The first of three steps that bring the server's HTML to life. It returns the second, which returns the third.
/// Call it after [`download_page`], and let no effect run until the third is done.
///
/// Together they do what Leptos's `hydrate_body` does. The browser compiles each function when it is first called,
/// so in one piece this would keep a slow phone from responding for a third of a second.
#[wasm_bindgen]
pub fn connect() -> JsValue {
    _ = Executor::init_wasm_bindgen();
    let from_server = Arc::new(HydrateSharedContext::new());
    let owner = Owner::new_root(Some(from_server.clone()));
    let league = owner.with(provide_contexts);

    Closure::once_into_js(move || {
        let view = owner.with(|| root(league));

        Closure::once_into_js(move || {
            let body = Cursor::new(leptos::tachys::dom::body().into());
            let page = owner.with(|| view.hydrate::<true>(&body, &PositionState::default()));
            from_server.hydration_complete();
            // Dropping these would take the app off the page.
            std::mem::forget((owner, page));
        })
    })
}
