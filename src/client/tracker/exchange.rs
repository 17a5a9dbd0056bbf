//! One try at a request: ask what became of a key, send the request, and judge the answer.

use super::order::Turn;
use super::{Outcome, Record, RequestState, Tracker, Wait};
use crate::client::json;
use crate::client::retry::is_transient;
use crate::client::{Call, CallError, Method, Response, Session};
use crate::protocol::{IdempotencyKey, RecordState, RequestRecord, header};

/// The statuses with which the API refuses a request for good.
const REFUSALS: [u16; 5] = [400, 404, 409, 413, 422];
/// The code of the dedup layer's 410: the request ran, and its response was too large to keep.
const RESPONSE_GONE: &str = "response_gone";

/// Why a try left its request unsettled.
pub(super) struct Unsettled {
    pub wait: Wait,
    /// The response, if there was one. Its `Retry-After` sets the pause before the next try.
    pub response: Option<Response>,
}

impl From<Wait> for Unsettled {
    fn from(wait: Wait) -> Self {
        Self { wait, response: None }
    }
}

impl Tracker {
    /// `Ok` means that nothing is left to do.
    pub(super) async fn exchange(&self, key: &IdempotencyKey, background: bool) -> Result<(), Unsettled> {
        let unsettled = || self.get(key).filter(|record| !record.state.is_settled());
        let Some(record) = unsettled() else { return Ok(()) };
        if self.0.client.session.as_ref().is_some_and(Session::has_ended) {
            return Err(Wait::SignIn.into());
        }
        if record.state == RequestState::Pending {
            match self.turn_of(&record) {
                Turn::Now => {}
                Turn::Behind(_) => return Err(Wait::Turn.into()),
                Turn::Never => {
                    let message = "Not sent, because the step before it did not go through.";
                    let _ = self.fail(key, "prerequisite_failed", message);
                    return Ok(());
                }
            }
        }
        // Offline, the look-up tests the connection. The write itself stays unsent, so it can still be cancelled.
        if record.state != RequestState::Pending || !self.0.client.transport.is_online() {
            self.look_up(key).await?;
        }
        // Read again: the answer, the user or another tab may have settled it since.
        match unsettled() {
            Some(record) => self.send(record, background).await,
            None => Ok(()),
        }
    }

    /// Asks what became of `key`. Any answer other than a record, even an error, is followed by sending the
    /// request, which is always safe with the same key.
    async fn look_up(&self, key: &IdempotencyKey) -> Result<(), Unsettled> {
        let path = [&self.0.options.lookup_path, key.as_str()].concat();
        let response = self.answer(self.0.client.get(&path).retries(0).background(true)).await?;
        match json::parse::<RequestRecord>(&response.body).filter(|_| response.is_success()) {
            Some(RequestRecord { state: RecordState::InFlight, .. }) => return Err(Wait::Answer.into()),
            Some(RequestRecord { state: RecordState::Completed, response: Some(stored), .. }) => {
                let _ = self.settle(key, Response::new(stored.status, stored.body));
            }
            // It ran, but its response was too large to keep.
            Some(RequestRecord { state: RecordState::Completed, .. }) => {
                let _ = self.update_state(key, RequestState::Completed, Outcome::default());
            }
            _ => {}
        }
        Ok(())
    }

    async fn send(
        &self,
        Record { key, intent, state, .. }: Record,
        background: bool,
    ) -> Result<(), Unsettled> {
        if state == RequestState::Pending {
            // This is stored before the request leaves, so that after a reload it cannot pass for unsent.
            let _ = self.update_state(&key, RequestState::InFlight, Outcome::default());
        }
        let method = Method::from_bytes(intent.method.as_bytes()).unwrap_or(Method::POST);
        let mut call = self.0.client.request(method, &intent.path).retries(0).background(background);
        if let Some(body) = intent.body {
            call = call.body(body);
        }
        let id = call.request_id().to_owned();
        let result = match self.answer(call.header(header::IDEMPOTENCY_KEY, key.as_str())).await {
            Ok(response) if response.is_from_api(&id) => self.settle(&key, response),
            Ok(response) => Err(Unsettled { wait: Wait::Answer, response: Some(response) }),
            Err(unsettled) => Err(unsettled),
        };
        if result.is_err() {
            // This changes nothing if the record is UNKNOWN already, or if another tab has settled it.
            let _ = self.update_state(&key, RequestState::Unknown, Outcome::default());
        }
        result
    }

    async fn answer(&self, call: Call) -> Result<Response, Unsettled> {
        let id = call.request_id().to_owned();
        match call.header(header::EXPECTED_USER, self.0.user.as_str()).send().await {
            Ok(response) if response.status == 401 && response.error().is_some() => {
                // Another user's cookies may have replaced this one's, which the page should find out.
                if let Some(session) = &self.0.client.session {
                    session.spawn_check();
                }
                // No sign-in will follow a proxy's 401, so that one must not end the retries.
                let wait = if response.is_from_api(&id) { Wait::SignIn } else { Wait::Answer };
                Err(wait.into())
            }
            Ok(response) => Ok(response),
            Err(CallError::SessionEnded) => Err(Wait::SignIn.into()),
            Err(CallError::Transport(_)) => Err(Wait::Connection.into()),
        }
    }

    fn settle(&self, key: &IdempotencyKey, response: Response) -> Result<(), Unsettled> {
        let unsettled = |wait, response| Err(Unsettled { wait, response: Some(response) });
        let (state, outcome) = match response.status {
            _ if response.is_success() => (RequestState::Completed, response.into()),
            410 if response.error().is_some_and(|error| error.code == RESPONSE_GONE) => {
                (RequestState::Completed, Outcome::default())
            }
            status if REFUSALS.contains(&status) => (RequestState::Failed, response.into()),
            status if status == 408 || is_transient(status) => return unsettled(Wait::Answer, response),
            _ => return unsettled(Wait::Permission, response),
        };
        // This fails only if another tab has already stored the same answer.
        let _ = self.update_state(key, state, outcome);
        Ok(())
    }
}
