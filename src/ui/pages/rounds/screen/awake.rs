//! Keeping the screen up while nobody touches it.

use gloo_timers::callback::Interval;
use js_sys::{Function, Promise, Reflect};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use crate::ui::session::use_session;

const ACTIVITY_INTERVAL_MS: u32 = 1000;

/// While `is_needed`, the session does not expire and, where the browser allows it, the display does not sleep.
pub(super) fn keep_awake(is_needed: Signal<bool>) {
    let session = use_session();
    // Each run returns its interval, and dropping the previous one cancels it.
    Effect::new(move |_: Option<Option<Interval>>| {
        is_needed.get().then(|| Interval::new(ACTIVITY_INTERVAL_MS, move || session.note_activity()))
    });

    Effect::new(hold_wake_lock);
}

/// Holds the lock until the effect that calls this is cleaned up.
fn hold_wake_lock() {
    let lock = StoredValue::new_local(JsValue::UNDEFINED);
    let request = move || {
        spawn_local(async move {
            let wake_lock = Reflect::get(&window().navigator(), &"wakeLock".into()).unwrap_or_default();
            // The page may have gone meanwhile, and then the lock is handed back.
            if let Ok(granted) = call(&wake_lock, "request").await
                && let Some(unwanted) = lock.try_set_value(granted)
            {
                _ = call(&unwanted, "release").await;
            }
        });
    };
    request();
    // A browser takes the lock back whenever the page is hidden.
    let listener = window_event_listener_untyped("visibilitychange", move |_| request());
    on_cleanup(move || {
        listener.remove();
        if let Some(held) = lock.try_get_value() {
            spawn_local(async move { _ = call(&held, "release").await });
        }
    });
}

/// Calls an async method by its name, since plain HTTP and older browsers have no wake lock.
async fn call(object: &JsValue, method: &str) -> Result<JsValue, JsValue> {
    let function: Function = Reflect::get(object, &method.into())?.dyn_into()?;
    JsFuture::from(Promise::resolve(&function.call0(object)?)).await
}
