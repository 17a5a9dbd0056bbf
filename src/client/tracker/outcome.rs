//! How a request ends: waiting for its outcome, ending it early, and noting that the user has seen it.

use futures_channel::mpsc;
use futures_util::StreamExt;

use super::{Outcome, Record, RequestState, Tracker, TrackerError, Wait};
use crate::client::ErrorBody;
use crate::protocol::IdempotencyKey;

impl Tracker {
    /// Waits for as long as it takes for a request to settle, here or in another tab.
    pub async fn settled(&self, key: &IdempotencyKey) -> Option<Record> {
        let (sender, mut changes) = mpsc::unbounded();
        let _subscription = self.subscribe(move |_| {
            let _ = sender.unbounded_send(());
        });
        loop {
            let record = self.get(key)?;
            if record.state.is_settled() {
                return Some(record);
            }
            changes.next().await;
        }
    }

    /// Fails a request that was never sent, with the error code `cancelled`.
    pub fn cancel(&self, key: &IdempotencyKey) -> Result<Record, TrackerError> {
        if self.get(key).ok_or(TrackerError::NotFound)?.state != RequestState::Pending {
            return Err(TrackerError::AlreadySent);
        }
        self.fail(key, "cancelled", "Cancelled. Nothing was sent.")
    }

    /// Fails a request that the API [turns away](Record::objection), with the error code `given_up`.
    pub fn give_up(&self, key: &IdempotencyKey) -> Result<Record, TrackerError> {
        let record = self.get(key).ok_or(TrackerError::NotFound)?;
        if record.wait != Some(Wait::Permission) && record.objection.is_none() {
            return Err(TrackerError::NotTurnedAway);
        }
        self.fail(key, "given_up", "Given up. If an earlier try got through, it still counts.")
    }

    /// The settled records whose outcome the user has yet to see, oldest first.
    ///
    /// There are none unless the tracker [keeps them](super::TrackerOptions::keep_unseen).
    pub fn unseen(&self) -> Vec<Record> {
        let mut records = self.records();
        records.retain(|record| record.is_unseen);
        records
    }

    /// Notes that the user has seen how a request ended, so that its record may expire. Subscribers are told.
    pub fn mark_seen(&self, key: &IdempotencyKey) {
        if let Some(record) = self.get(key).filter(|record| record.is_unseen) {
            self.save(Record { is_unseen: false, updated_at: self.now(), ..record });
        }
    }

    pub(super) fn fail(
        &self,
        key: &IdempotencyKey,
        code: &str,
        message: &str,
    ) -> Result<Record, TrackerError> {
        let error = ErrorBody { code: code.into(), message: message.into() };
        self.update_state(key, RequestState::Failed, Outcome { error: Some(error), ..Outcome::default() })
    }
}
