//! The client and the tracker that experiments use.
//!
//! They are the same code as the app's, on a transport of their own. An injected fault therefore never
//! touches a real claim, even one that the player makes while an experiment is running.

use std::sync::OnceLock;

use super::faults::FaultyFetch;
use crate::client::browser::{self, BrowserClock};
use crate::client::{
    ApiClient, BoxFuture, KeyParams, Record, Request, Response, Session, Tracker, TrackerOptions, Transport,
    TransportError,
};
use crate::protocol::IdempotencyKey;
use crate::ui::data::request_log;

/// Begins the key of each write that an experiment makes.
pub(super) const OPERATION: &str = "experiment";

static LAB: OnceLock<Lab> = OnceLock::new();

pub(super) struct Lab {
    pub client: ApiClient,
    pub tracker: Tracker,
    /// The app's own session handler.
    pub session: Session,
}

impl Lab {
    pub fn new_key(&self) -> Option<IdempotencyKey> {
        self.tracker.generate_key(KeyParams { operation: OPERATION, ..KeyParams::default() }).ok()
    }

    /// The tracked writes of the run that the key `run` names, oldest first.
    pub fn writes_of(&self, run: &IdempotencyKey) -> Vec<Record> {
        let mut records = self.tracker.records();
        records.retain(|record| record.key.as_str().starts_with(run.as_str()));
        records
    }
}

/// Builds the lab. Its tracker starts to recover what an earlier page left unsettled.
pub(super) fn open(session: &Session, user: &str) -> &'static Lab {
    LAB.get_or_init(|| {
        let client = ApiClient::new(LabTransport, BrowserClock).with_session(session.clone());
        let options =
            TrackerOptions { key_prefix: "solveonce:experiment".into(), ..TrackerOptions::default() };
        let tracker = browser::tracker(&client, user, options);
        request_log::follow(&tracker);
        Lab { client, tracker, session: session.clone() }
    })
}

pub(super) fn get() -> Option<&'static Lab> {
    LAB.get()
}

/// Logs every request. The log is outside the faults, so it sees each fault as the client does.
struct LabTransport;

impl Transport for LabTransport {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        request_log::send(&FaultyFetch, request)
    }

    fn is_online(&self) -> bool {
        FaultyFetch.is_online()
    }
}
