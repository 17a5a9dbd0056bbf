//! A session's page: the address bar, cookies, three window events and a channel between tabs.

use std::cell::Cell;
use std::sync::Arc;

use js_sys::{Object, Reflect};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use send_wrapper::SendWrapper;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{BroadcastChannel, CustomEvent, CustomEventInit, Event, HtmlDocument, MessageEvent};

use super::{WebStorage, listen, on_window};
use crate::client::json;
use crate::client::{ApiClient, Page, Session, SessionEvent, SessionOptions, TabMessage};

const EXPIRING: &str = "session-expiring";
const EXPIRED: &str = "session-expired";
const REFRESH: &str = "session-refresh";
/// For a `session-expiring` event that names no countdown.
const DEFAULT_COUNTDOWN: u64 = 120;
/// The longest that browsers keep a cookie: 400 days.
const COOKIE_SECS: u32 = 400 * 24 * 60 * 60;
const NOT_IN_COOKIE: &AsciiSet = &CONTROLS.add(b' ').add(b';').add(b',').add(b'"').add(b'\\');

thread_local! {
    /// Set while the session dispatches an event, so that it does not obey its own.
    static ANNOUNCING: Cell<bool> = const { Cell::new(false) };
}

/// A session handler for this page, in step with the site's other tabs.
///
/// It dispatches each [`SessionEvent`] on `window`, and obeys the same events from any other script. Its
/// listeners last as long as the page, so make one per page.
pub fn session(client: &ApiClient, options: SessionOptions) -> Session {
    let channel = BroadcastChannel::new("session").ok();
    let page = BrowserPage(SendWrapper::new(channel.clone()));
    let session = Session::new(client, page, Arc::new(WebStorage::Local), options);
    if let Some(channel) = channel {
        let session = session.clone();
        let receive = move |event: Event| {
            let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            json::parse(&text).iter().for_each(|message| session.receive(message));
        };
        listen(&channel, "message", Box::new(receive));
    }
    for name in [EXPIRING, EXPIRED, REFRESH, "online", "pageshow"] {
        let session = session.clone();
        on_window(name, move |event| obey(&session, name, &event));
    }
    session
}

fn obey(session: &Session, name: &str, event: &Event) {
    let field = |object: &JsValue, name: &str| Reflect::get(object, &name.into()).unwrap_or_default();
    match name {
        _ if ANNOUNCING.get() => {}
        EXPIRING => {
            let detail = field(event, "detail");
            let countdown = field(&detail, "countdown").as_f64().map_or(DEFAULT_COUNTDOWN, |s| s as u64);
            session.warn(countdown, field(&detail, "message").as_string());
        }
        EXPIRED => session.expire(),
        REFRESH => {
            let session = session.clone();
            // If it fails, the warning stays, which tells the user.
            wasm_bindgen_futures::spawn_local(async move { session.stay_signed_in().await.unwrap_or(()) });
        }
        "pageshow" if field(event, "persisted").is_falsy() => {}
        "pageshow" => session.resume(),
        _ => session.spawn_check(),
    }
}

struct BrowserPage(SendWrapper<Option<BroadcastChannel>>);

impl Page for BrowserPage {
    fn location(&self) -> String {
        let Some(location) = web_sys::window().map(|window| window.location()) else { return "/".into() };
        [location.pathname(), location.search(), location.hash()].into_iter().flatten().collect()
    }

    fn load(&self, url: &str) {
        if let Some(location) = web_sys::window().map(|window| window.location()) {
            // Going to the present address would only scroll, if it has a fragment.
            let _ = if url == self.location() { location.reload() } else { location.set_href(url) };
        }
    }

    fn set_cookie(&self, name: &str, value: &str) {
        if let Some(document) = web_sys::window().and_then(|window| window.document()) {
            let [name, value] = [name, value].map(|text| utf8_percent_encode(text, NOT_IN_COOKIE));
            let cookie = format!("{name}={value}; Path=/; Max-Age={COOKIE_SECS}; SameSite=Lax");
            let _ = document.unchecked_ref::<HtmlDocument>().set_cookie(&cookie);
        }
    }

    fn cookie(&self, name: &str) -> Option<String> {
        let cookies = web_sys::window()?.document()?.unchecked_into::<HtmlDocument>().cookie().ok()?;
        let value = cookies.split(';').find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))?;
        Some(value.to_owned())
    }

    fn announce(&self, event: &SessionEvent) {
        let detail = Object::new();
        let name = match event {
            SessionEvent::Expiring { countdown, message } => {
                let _ = Reflect::set(&detail, &"countdown".into(), &(*countdown as f64).into());
                let _ = Reflect::set(&detail, &"message".into(), &message.as_deref().into());
                EXPIRING
            }
            SessionEvent::Expired => EXPIRED,
            SessionEvent::Refresh => REFRESH,
        };
        let init = CustomEventInit::new();
        init.set_detail(&detail);
        if let (Some(window), Ok(event)) =
            (web_sys::window(), CustomEvent::new_with_event_init_dict(name, &init))
        {
            let outer = ANNOUNCING.replace(true);
            let _ = window.dispatch_event(&event);
            ANNOUNCING.set(outer);
        }
    }

    fn broadcast(&self, message: &TabMessage) {
        if let (Some(channel), Ok(text)) = (&*self.0, serde_json::to_string(message)) {
            let _ = channel.post_message(&text.into());
        }
    }
}
