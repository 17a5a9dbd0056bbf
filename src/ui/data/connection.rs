//! The page's link to the server: its API client, its tracker and its session handler.

use std::sync::OnceLock;

use leptos::prelude::*;

use crate::api::{ApiError, Boot, ErrorCode, Viewer, auth};
use crate::client::browser::{self, BrowserClock};
use crate::client::{
    ApiClient, CallError, ErrorBody, JsonError, Record, Session, SessionInfo, SessionOptions, Tracker,
    TrackerOptions,
};
use crate::protocol::IdempotencyKey;
use crate::ui::data::events::Events;
use crate::ui::data::request_log::{self, LoggingFetch};
use crate::ui::data::{clock, drafts, stream};

/// Not a context, because tracked requests outlive every component, and because code that has awaited
/// something has no reactive owner to ask. It is never set on the server.
static CLIENT: OnceLock<ApiClient> = OnceLock::new();
static SIGNED_IN: OnceLock<Connection> = OnceLock::new();

/// What a page has in the browser, for a player who is signed in.
pub struct Connection {
    /// Follows every write.
    pub tracker: Tracker,
    /// Keeps the player signed in.
    pub session: Session,
    /// Counts the changes that the server has announced.
    pub events: Events,
    /// Fires when anything that the page shows may be out of date.
    pub stale: ArcTrigger,
    /// Fires when another tab has changed the storage.
    pub storage_changed: ArcTrigger,
    /// The requests whose status is on the page, outside the tray.
    pub on_page: ArcRwSignal<Vec<IdempotencyKey>>,
}

impl Connection {
    /// Whether no end of `record` will ever be heard of here, as when another tab has settled it and cleaned
    /// it away while this one slept.
    pub fn has_lost(&self, record: &Record) -> bool {
        !record.state.is_settled() && self.tracker.get(&record.key).is_none()
    }
}

/// In the browser, builds the connection and starts recovery. Call it once, after [`Boot`] is provided.
pub fn provide_connection() {
    if cfg!(feature = "hydrate") {
        let mut client = ApiClient::new(LoggingFetch, BrowserClock);
        if let Some(viewer) = use_context::<Boot>().and_then(|boot| boot.viewer) {
            let session = start_session(&client, &viewer);
            client = client.with_session(session.clone());
            SIGNED_IN.get_or_init(|| connect(&client, session, &viewer));
            clock::set(viewer.rendered_at);
            stream::start(viewer.rendered_at);
            drafts::start(&viewer.user_id);
        }
        CLIENT.get_or_init(|| client);
    }
}

/// The connection. There is none on the server, or while nobody is signed in.
pub fn connection() -> Option<&'static Connection> {
    SIGNED_IN.get()
}

/// The API client: the browser's, or on the server the one that calls the API in process.
pub fn client() -> ApiClient {
    CLIENT.get().cloned().unwrap_or_else(expect_context)
}

/// Puts a failed call into a player's words.
pub fn explain(error: JsonError) -> ApiError {
    match error {
        JsonError::Status(response) => response.error().map_or(ErrorCode::Unavailable.into(), api_error),
        JsonError::Call(CallError::SessionEnded) => ErrorCode::SessionExpired.into(),
        _ => ErrorCode::Unavailable.with("The league cannot be reached. Check your connection."),
    }
}

pub fn api_error(error: ErrorBody) -> ApiError {
    ErrorCode::from(error.code).with(error.message)
}

fn start_session(client: &ApiClient, viewer: &Viewer) -> Session {
    let options = SessionOptions {
        refresh_path: auth::REFRESH.into(),
        logout_path: auth::LOGOUT.into(),
        info_path: auth::SESSION.into(),
        // Per player, so that the next one on this device is not led to another's puzzle.
        return_name: format!("redirect_after_auth:{}", viewer.user_id),
        logged_out_cookie: Some(auth::LOGGED_OUT_COOKIE.into()),
        sign_in_forwards: true,
        ..SessionOptions::default()
    };
    let session = browser::session(client, options);
    // The server counted from before the wasm was downloaded.
    let loading_secs = window().performance().map_or(0, |page| page.now() as u64 / 1000);
    let expires_in = viewer.session.expires_in.saturating_sub(loading_secs);
    session.start(SessionInfo { expires_in, ..viewer.session.clone() });
    session
}

fn connect(client: &ApiClient, session: Session, viewer: &Viewer) -> Connection {
    let options = TrackerOptions {
        key_prefix: "solveonce:request".into(),
        keep_unseen: true,
        ..TrackerOptions::default()
    };
    let tracker = browser::tracker(client, &viewer.user_id.to_string(), options);
    request_log::open(viewer.user_id.as_str());
    request_log::follow(&tracker);
    let stale = ArcTrigger::new();
    // A replayed response may hold an old balance, so pages read again and never trust it.
    let settled = stale.clone();
    let last_settled = ArcStoredValue::new(None);
    let reread = move |record: &Record| {
        // A record is announced once more when it is marked as seen, which needs no second read.
        if record.state.is_settled() && last_settled.get_value().as_ref() != Some(&record.key) {
            last_settled.set_value(Some(record.key.clone()));
            settled.notify();
        }
    };
    tracker.subscribe(reread).forever();
    // A phone keeps a tab for days, and must not come back to yesterday's puzzles and bonus.
    let returned = stale.clone();
    browser::on_return(move || returned.notify());
    let storage_changed = ArcTrigger::new();
    let changed = storage_changed.clone();
    window_event_listener_untyped("storage", move |_| changed.notify());
    Connection {
        tracker,
        session,
        events: Events::default(),
        stale,
        storage_changed,
        on_page: ArcRwSignal::default(),
    }
}
