//! A short log of what this tab's tracker has sent, and of what came back.
//!
//! It is kept in session storage as one JSON value per line, so that adding a line parses nothing. It holds
//! no body and no credential.

use std::mem;
use std::sync::OnceLock;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::api::{self, auth};
use crate::client::browser::{BrowserClock, Fetch, WebStorage};
use crate::client::json;
use crate::client::{
    BoxFuture, Clock, Record, Request, RequestState, Response, Storage, Tracker, Transport, TransportError,
};
use crate::protocol::{RecordState, RequestRecord, header};

const NAME: &str = "solveonce:request-log";
/// The storage name of the id of the player whose log it is.
const OWNER: &str = "solveonce:request-log-owner";
/// Room for about fifty ordinary writes. The oldest lines make way for new ones.
const MAX_BYTES: usize = 40_000;

/// It is never set on the server, or while nobody is signed in.
static LOG: OnceLock<ArcRwSignal<String>> = OnceLock::new();

#[derive(Serialize, Deserialize)]
pub struct LogLine {
    /// Milliseconds since the Unix epoch.
    pub at: u64,
    pub event: LogEvent,
}

/// An `id` is a request's `X-Request-ID`, and a `key` is its idempotency key.
#[derive(Serialize, Deserialize)]
pub enum LogEvent {
    /// The page has loaded, and the tracker has found this key unsettled in storage.
    Recovered {
        key: String,
    },
    /// The tracker has announced a record.
    Tracked {
        key: String,
        state: RequestState,
    },
    Sent {
        id: String,
        method: String,
        url: String,
        key: Option<String>,
        is_tracked: bool,
    },
    Answered {
        id: String,
        summary: ResponseSummary,
    },
    /// The connection failed.
    Lost {
        id: String,
    },
    /// The client stopped waiting for the response.
    TimedOut {
        id: String,
    },
}

/// What the log keeps of a response.
#[derive(Serialize, Deserialize)]
pub struct ResponseSummary {
    pub status: u16,
    pub server_timing: Option<String>,
    pub instance: Option<String>,
    pub error_code: Option<String>,
    /// The state of the server's record, if this is the answer to a look-up.
    pub found: Option<RecordState>,
}

/// Carries on with the tab's log, unless that is another player's.
pub(super) fn open(user: &str) {
    let storage = WebStorage::Session;
    if storage.get(OWNER).as_deref() != Some(user) {
        storage.remove(NAME);
        let _ = storage.set(OWNER, user);
    }
    LOG.get_or_init(|| ArcRwSignal::new(storage.get(NAME).unwrap_or_default()));
}

/// Logs the states that `tracker`'s records go through.
pub fn follow(tracker: &Tracker) {
    let log_state = |record: &Record| {
        append(LogEvent::Tracked { key: record.key.as_str().into(), state: record.state });
    };
    for record in tracker.unsettled() {
        append(LogEvent::Recovered { key: record.key.as_str().into() });
        log_state(&record);
    }
    tracker.subscribe(log_state).forever();
}

/// Makes the running effect run again when a line is added.
pub fn track() {
    if let Some(log) = LOG.get() {
        log.track();
    }
}

/// Empties the log, and returns its lines, oldest first.
pub fn take() -> Vec<LogLine> {
    let text = LOG.get().map(|log| mem::take(&mut *log.write_untracked())).unwrap_or_default();
    WebStorage::Session.remove(NAME);
    text.lines().filter_map(json::parse).collect()
}

/// The page's transport. It logs the tracker's writes and look-ups, and the token refreshes between them.
pub(super) struct LoggingFetch;

impl Transport for LoggingFetch {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        if request.url == auth::REFRESH || (is_tracked(&request) && key_of(&request).is_some()) {
            send(&Fetch, request)
        } else {
            Fetch.send(request)
        }
    }

    fn is_online(&self) -> bool {
        Fetch.is_online()
    }
}

/// Sends `request` through `transport`, and logs it and its end.
pub fn send(transport: &dyn Transport, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
    let id = request.headers.get(header::REQUEST_ID).unwrap_or_default().to_owned();
    let is_look_up = looked_up_key(&request.url).is_some();
    append(LogEvent::Sent {
        id: id.clone(),
        method: request.method.as_str().into(),
        url: request.url.clone(),
        key: key_of(&request).map(str::to_owned),
        is_tracked: is_tracked(&request),
    });
    Box::pin(async move {
        let mut end = LogOnDrop(Some(LogEvent::TimedOut { id: id.clone() }));
        let result = transport.send(request).await;
        match &result {
            Ok(response) => end.0 = Some(LogEvent::Answered { id, summary: summarise(response, is_look_up) }),
            Err(TransportError::Timeout) => {}
            Err(_) => end.0 = Some(LogEvent::Lost { id }),
        }
        result
    })
}

/// The key that `url` asks the server about, if it is a look-up.
pub fn looked_up_key(url: &str) -> Option<&str> {
    url.strip_prefix(api::REQUEST.strip_suffix("{id}")?)
}

/// Logs its event when it is dropped. The client ends a request that times out by dropping its future, so
/// no code after the `await` would run.
struct LogOnDrop(Option<LogEvent>);

impl Drop for LogOnDrop {
    fn drop(&mut self) {
        if let Some(event) = self.0.take() {
            append(event);
        }
    }
}

fn is_tracked(request: &Request) -> bool {
    request.headers.get(header::EXPECTED_USER).is_some()
}

fn key_of(request: &Request) -> Option<&str> {
    looked_up_key(&request.url).or(request.headers.get(header::IDEMPOTENCY_KEY))
}

fn summarise(response: &Response, is_look_up: bool) -> ResponseSummary {
    let record = if is_look_up { json::parse::<RequestRecord>(&response.body) } else { None };
    ResponseSummary {
        status: response.status,
        server_timing: response.headers.get(header::SERVER_TIMING).map(str::to_owned),
        instance: response.headers.get("x-instance").map(str::to_owned),
        error_code: response.error().map(|error| error.code),
        found: record.map(|record| record.state),
    }
}

fn append(event: LogEvent) {
    let line = LogLine { at: BrowserClock.now_ms(), event };
    let (Some(log), Ok(line)) = (LOG.get(), serde_json::to_string(&line)) else { return };
    let mut log = log.write();
    push_line(&mut log, &line);
    // Where storage is blocked or full, the log lasts as long as the page.
    let _ = WebStorage::Session.set(NAME, &log);
}

fn push_line(log: &mut String, line: &str) {
    log.push_str(line);
    log.push('\n');
    while log.len() > MAX_BYTES {
        *log = log.split_once('\n').map_or("", |(_, rest)| rest).to_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_drops_its_oldest_lines_whole() {
        let mut log = String::new();
        for number in 0..1000 {
            push_line(&mut log, &format!("{number:099}"));
        }
        let numbers: Vec<usize> = log.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(numbers, (600..1000).collect::<Vec<_>>());
    }
}
