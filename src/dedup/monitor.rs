//! Tells logs, metrics and the browser what the layer did.

use std::time::Duration;

use axum::extract::MatchedPath;
use axum::response::Response;
use http::request::Parts;
use http::{HeaderValue, Method};

use super::Refusal;
use crate::protocol::LayerOutcome;
use crate::protocol::header::{REQUEST_ID, SERVER_TIMING};

/// What the layer did with a write. It is in the response's extensions and its `Server-Timing` header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The handler ran under a lock.
    Ran,
    /// A stored response was sent.
    Replayed,
    /// The request waited for the first with its key, and got that one's response.
    Waited,
    /// The handler ran although Redis could not confirm that the request is new.
    FailedOpen,
    /// The layer answered by itself.
    Refused(Refusal),
}

impl From<Outcome> for LayerOutcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Ran => Self::Ran,
            Outcome::Replayed => Self::Replayed,
            Outcome::Waited => Self::Waited,
            Outcome::FailedOpen => Self::FailedOpen,
            Outcome::Refused(Refusal::KeyReused) => Self::Conflict,
            Outcome::Refused(Refusal::InProgress) => Self::InProgress,
            Outcome::Refused(Refusal::ResponseGone) => Self::Gone,
            Outcome::Refused(Refusal::Unavailable) => Self::FailedClosed,
            Outcome::Refused(_) => Self::Refused,
        }
    }
}

impl Outcome {
    /// Its name in `Server-Timing`, logs and metrics: `ran`, `replayed`, `waited`, `failed_open`,
    /// `conflict`, `in_progress`, `gone`, `failed_closed` or `refused`.
    pub fn as_str(self) -> &'static str {
        LayerOutcome::from(self).as_str()
    }

    /// Marks `response` with this outcome and the time that was spent outside the handler.
    pub(super) fn stamp(self, response: &mut Response, overhead: Duration) {
        metrics::histogram!("dedup_overhead_seconds", "outcome" => self.as_str()).record(overhead);
        let (millis, fraction) = (overhead.as_millis(), overhead.subsec_micros() % 1000);
        let timing = format!("dedup;desc={};dur={millis}.{fraction:03}", self.as_str());
        if let Ok(timing) = HeaderValue::from_str(&timing) {
            response.headers_mut().append(SERVER_TIMING, timing);
        }
        response.extensions_mut().insert(self);
    }
}

/// A sign that a handler may have run twice for one key.
#[derive(Clone, Copy)]
pub(super) enum Incident {
    /// A request ran after the one that it waited for had failed or lost its lease.
    Takeover,
    /// A handler finished and found that its key had gone to another owner.
    LeaseLost,
}

/// The fields of every log event about a request.
pub(super) struct LogFields {
    pub scope: String,
    request_id: Option<HeaderValue>,
    method: Method,
    route: Option<MatchedPath>,
}

macro_rules! log {
    ($level:ident, $fields:expr, $event:expr, $message:literal) => {
        tracing::$level!(
            target: "solveonce::dedup",
            event = $event,
            user = $fields.scope.as_str(),
            method = $fields.method.as_str(),
            route = $fields.route(),
            request_id = $fields.request_id.as_ref().and_then(|id| id.to_str().ok()),
            $message
        )
    };
}

impl LogFields {
    pub fn new(scope: String, parts: &Parts) -> Self {
        Self {
            scope,
            request_id: parts.headers.get(REQUEST_ID).cloned(),
            method: parts.method.clone(),
            route: parts.extensions.get().cloned(),
        }
    }

    /// The route's pattern. The path itself could hold a secret.
    pub fn route(&self) -> Option<&str> {
        self.route.as_ref().map(MatchedPath::as_str)
    }

    pub fn report(&self, outcome: Outcome) {
        let event = outcome.as_str();
        metrics::counter!("dedup_requests_total", "outcome" => event).increment(1);
        match outcome {
            Outcome::Ran => {}
            Outcome::Replayed
            | Outcome::Waited
            | Outcome::Refused(Refusal::InProgress | Refusal::ResponseGone) => {
                log!(info, self, event, "duplicate request");
            }
            Outcome::Refused(Refusal::KeyReused) => log!(warn, self, event, "key reused for another request"),
            Outcome::FailedOpen | Outcome::Refused(Refusal::Unavailable) => {
                log!(warn, self, event, "Redis cannot say whether the request is new");
            }
            Outcome::Refused(refusal) => log!(debug, self, refusal.code(), "request refused"),
        }
    }

    pub fn report_incident(&self, incident: Incident) {
        match incident {
            Incident::Takeover => {
                metrics::counter!("dedup_takeovers_total").increment(1);
                log!(warn, self, "takeover", "took over a key from an owner that stored nothing");
            }
            Incident::LeaseLost => {
                metrics::counter!("dedup_leases_lost_total").increment(1);
                log!(warn, self, "lease_lost", "another owner holds the key, so this response is not stored");
            }
        }
    }
}
