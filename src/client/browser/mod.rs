//! Implements the client's traits for a real browser, and connects the tracker and the session to its events.
//!
//! This compiles for any target, so that code shared with a server needs no `cfg`. It runs only in wasm.

mod clock;
mod fetch;
mod page;
mod storage;

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Event, EventTarget, StorageEvent};

pub use self::clock::BrowserClock;
pub use self::fetch::Fetch;
pub use self::page::session;
pub use self::storage::WebStorage;
use super::{ApiClient, Phase, Tracker, TrackerOptions};

/// A tracker on web storage that follows other tabs, and recovers by itself: now, on coming online, on
/// coming back into view, and when the session is renewed.
///
/// Its listeners last as long as the page, so make one per page.
pub fn tracker(client: &ApiClient, user: &str, options: TrackerOptions) -> Tracker {
    let tracker = Tracker::new(client.clone(), WebStorage::both(), user, options);
    let own = tracker.clone();
    on_window("storage", move |event| {
        if let Some(name) = event.unchecked_ref::<StorageEvent>().key() {
            own.storage_changed(&name);
        }
    });
    let own = tracker.clone();
    on_return(move || own.recover());
    if let Some(session) = &client.session {
        let own = tracker.clone();
        let recover = move |phase: &Phase| {
            if *phase == Phase::Active {
                own.recover();
            }
        };
        session.subscribe(recover).forever();
    }
    tracker.recover();
    tracker
}

/// Calls `listener` when the device comes online, and when the page comes back into view.
pub(crate) fn on_return(listener: impl Fn() + Clone + 'static) {
    for name in ["online", "visibilitychange"] {
        let listener = listener.clone();
        on_window(name, move |_| {
            let hidden =
                web_sys::window().and_then(|window| window.document()).is_some_and(|page| page.hidden());
            if name == "online" || !hidden {
                listener();
            }
        });
    }
}

fn on_window(name: &str, listener: impl Fn(Event) + 'static) {
    if let Some(window) = web_sys::window() {
        listen(&window, name, Box::new(listener));
    }
}

fn listen(target: &EventTarget, name: &str, listener: Box<dyn Fn(Event)>) {
    let _ = target
        .add_event_listener_with_callback(name, Closure::wrap(listener).into_js_value().unchecked_ref());
}
