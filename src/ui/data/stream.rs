//! The page's end of the event stream.
//!
//! `EventSource` can reconnect by itself, but it gives up for good after a 401 or a proxy's 502, and it
//! never notices a connection that has died silently. So the reconnecting is done here.

use std::cell::{Cell, RefCell};

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Event, EventSource, MessageEvent};

use super::connection::{client, connection};
use crate::api::auth;
use crate::api::events::{EVENTS, HEARTBEAT, HEARTBEAT_INTERVAL};
use crate::client::RetryPolicy;

/// A stream that misses two heartbeats is taken for dead.
const SILENCE_TIMEOUT_MS: u32 = HEARTBEAT_INTERVAL.as_millis() as u32 * 2 + 5000;
/// The pause doubles only after this many failures, so that pages are live again soon after a restart.
const FAILURES_PER_DOUBLING: u32 = 5;

thread_local! {
    static SOURCE: RefCell<Option<EventSource>> = const { RefCell::new(None) };
    /// The timeout of an open stream, or the pause before the next try. Replacing it cancels it.
    static TIMER: RefCell<Option<Timeout>> = const { RefCell::new(None) };
    static FAILURES: Cell<u32> = const { Cell::new(0) };
    static LISTENER: Closure<dyn Fn(Event)> = Closure::new(handle);
}

/// Holds the stream open while the page is in view. A browser has only six connections to a host, so a
/// hidden tab gives its own up.
pub(super) fn start(rendered_at: u64) {
    for name in ["online", "visibilitychange"] {
        window_event_listener_untyped(name, |_| reconnect());
    }
    // The server begins with what has changed since it rendered the page, so nothing is read twice.
    open(&format!("{EVENTS}?since={rendered_at}"));
}

fn is_wanted() -> bool {
    !document().hidden() && connection().is_some_and(|connection| !connection.session.has_ended())
}

fn open(url: &str) {
    close();
    if is_wanted()
        && let Ok(source) = EventSource::new(url)
    {
        for name in ["open", "message", HEARTBEAT, "error"] {
            _ = LISTENER.with(|listener| {
                source.add_event_listener_with_callback(name, listener.as_ref().unchecked_ref())
            });
        }
        SOURCE.set(Some(source));
        set_timer(SILENCE_TIMEOUT_MS, reconnect);
    }
}

fn close() {
    TIMER.set(None);
    if let Some(source) = SOURCE.take() {
        source.close();
    }
}

fn handle(event: Event) {
    let Some(connection) = connection() else { return };
    match event.type_().as_str() {
        "error" => return reconnect_later(),
        "open" => {
            FAILURES.set(0);
            // Without `?since=`, the server does not say what the page has missed.
            if SOURCE
                .with_borrow(|source| source.as_ref().is_some_and(|source| source.url().ends_with(EVENTS)))
            {
                connection.stale.notify();
            }
        }
        _ => {
            let name = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            if let Ok(topic) = name.parse() {
                connection.events.note(topic);
            }
        }
    }
    set_timer(SILENCE_TIMEOUT_MS, reconnect);
}

/// Asks for the session first. Unlike the stream, that request can renew an expired token, and can find
/// out that the session is over.
fn reconnect() {
    close();
    if is_wanted() {
        spawn_local(async {
            match client().get(auth::SESSION).background(true).retries(0).send().await {
                Ok(response) if response.is_success() => open(EVENTS),
                _ => reconnect_later(),
            }
        });
    }
}

fn reconnect_later() {
    close();
    let failures = FAILURES.replace(FAILURES.get() + 1);
    let pause = RetryPolicy::default().delay(failures / FAILURES_PER_DOUBLING, None, 0);
    set_timer(pause.as_millis() as u32, reconnect);
}

fn set_timer(wait_ms: u32, action: fn()) {
    TIMER.set(Some(Timeout::new(wait_ms, action)));
}
