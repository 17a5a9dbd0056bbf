//! Watching the transport and the tracker from outside.

use super::action::{Action, Attempt, Event, Purpose, Reply};
use super::journal;
use crate::api::{self, Operation, auth, flow};
use crate::client::browser::BrowserClock;
use crate::client::{
    BoxFuture, Clock, Method, Record, Request, Response, Tracker, Transport, TransportError,
};
use crate::protocol::{RecordState, RequestRecord, header};

/// Notes each state that the tracker's records enter.
pub(super) fn follow(tracker: &Tracker) {
    for record in tracker.unsettled() {
        journal::note(record.key.as_str(), "The page loads again, and the tracker finds the key in storage");
        note_state(&record);
    }
    tracker.subscribe(note_state).forever();
}

fn note_state(record: &Record) {
    let (key, state) = (record.key.as_str(), record.state.name());
    if journal::find(&|action| action.key == key).is_none() {
        let title = Operation::from_name(&record.intent.operation).map_or("Change", Operation::label);
        journal::begin(Action::named(key.into(), title));
    }
    if journal::find(&|action| action.key == key && action.state() == Some(state)).is_none() {
        journal::add(key, Event::State(state.into()));
    }
}

/// A transport that notes each attempt of an action, and how it ended.
pub(super) struct Recorded<T>(pub T);

impl<T: Transport> Transport for Recorded<T> {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        let Some(mut open) = OpenAttempt::of(&request) else { return self.0.send(request) };
        Box::pin(async move {
            let result = self.0.send(request).await;
            match &result {
                Ok(response) => open.read(response),
                Err(TransportError::Timeout) => {}
                Err(_) => open.reply.verdict = "no response".into(),
            }
            drop(open);
            result
        })
    }

    fn is_online(&self) -> bool {
        self.0.is_online()
    }
}

/// Notes its reply when it is dropped, since that is all that the client does to an attempt that times out.
struct OpenAttempt {
    action: String,
    purpose: Purpose,
    sent_at: u64,
    reply: Reply,
}

impl OpenAttempt {
    /// Notes that `request` is leaving, if it belongs to an action.
    fn of(request: &Request) -> Option<Self> {
        let Request { method, url, headers, .. } = request;
        let is_tracked = headers.get(header::EXPECTED_USER).is_some();
        let looked_up = url.strip_prefix(api::REQUEST.trim_end_matches("{id}"));
        let key = looked_up.or(headers.get(header::IDEMPOTENCY_KEY));
        let (purpose, action) = if is_tracked {
            (if looked_up.is_some() { Purpose::LookUp } else { Purpose::Write }, key?.to_owned())
        } else if url == auth::REFRESH {
            (Purpose::Refresh, journal::find(&|action| action.is_running() || awaits_refresh(action))?)
        } else if method == Method::POST && [flow::COUNTER, flow::BRIEF_COUNTER].contains(&url.as_str()) {
            (Purpose::Write, journal::find(&Action::is_running)?)
        } else {
            return None;
        };
        let id = headers.get(header::REQUEST_ID)?.to_owned();
        let line = format!("{} {}", method.as_str(), shorten(url));
        let attempt = Attempt { purpose, id: id.clone(), line, key: key.map(str::to_owned), is_tracked };
        journal::add(&action, Event::Sent(attempt));
        let reply = Reply { id, verdict: "timed out".into(), ..Reply::default() };
        Some(Self { action, purpose, sent_at: BrowserClock.now_ms(), reply })
    }

    fn read(&mut self, response: &Response) {
        let timing = response.headers.get(header::SERVER_TIMING).and_then(layer_timing);
        let found = || response.json::<RequestRecord>().ok().filter(|_| self.purpose == Purpose::LookUp);
        let error = response.error().map(|error| error.code);
        let verdict = match (timing, found().map(|record| record.state), &error) {
            // The code says why, where the layer's own word for it does not.
            (Some(("refused", _)) | None, _, Some(code)) => code,
            (Some((outcome, _)), ..) => outcome,
            (_, Some(RecordState::Unknown), _) => "no record",
            (_, Some(RecordState::InFlight), _) => "in flight",
            (_, Some(RecordState::Completed), _) => "completed",
            _ if self.purpose == Purpose::Refresh && response.is_success() => "new token",
            _ => "not from the API",
        };
        self.reply.verdict = verdict.replace('_', " ");
        self.reply.status = Some(response.status);
        self.reply.instance = response.headers.get("x-instance").map(str::to_owned);
        self.reply.layer_ms = timing.map(|(_, duration)| duration.to_owned());
    }
}

impl Drop for OpenAttempt {
    fn drop(&mut self) {
        self.reply.took_ms = BrowserClock.now_ms().saturating_sub(self.sent_at);
        journal::add(&self.action, Event::Answered(self.reply.clone()));
    }
}

fn awaits_refresh(action: &Action) -> bool {
    matches!(action.steps.last().map(|step| &step.event), Some(Event::Answered(reply)) if reply.status == Some(401))
}

/// The layer's outcome and milliseconds. A proxy may have added metrics of its own to the header.
fn layer_timing(header: &str) -> Option<(&str, &str)> {
    header.split(',').find_map(|metric| metric.trim().strip_prefix("dedup;desc=")?.split_once(";dur="))
}

/// The path without its ids, which would fill the diagram.
fn shorten(path: &str) -> String {
    path.split('/').map(|part| if part.len() > 15 { "…" } else { part }).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_layers_timing_is_found_among_a_proxys() {
        assert_eq!(layer_timing("edge;dur=3, dedup;desc=ran;dur=0.420, cdn"), Some(("ran", "0.420")));
        assert_eq!(layer_timing("edge;desc=hit;dur=3"), None);
    }
}
