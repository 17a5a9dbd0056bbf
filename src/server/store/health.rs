//! What is wrong with the disk or with Redis, for the log, `/readyz` and the host's page.

use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

/// Shared by a [`Store`](super::Store) and whatever watches its Redis.
#[derive(Default)]
pub(crate) struct Health(Mutex<State>);

#[derive(Default)]
struct State {
    outage: Option<String>,
    last_incident: Option<Incident>,
    backup_failure: Option<String>,
}

/// Trouble that a host should hear of, even after it has passed.
#[derive(Debug, Clone)]
pub(crate) struct Incident {
    pub at: Timestamp,
    pub message: String,
}

impl Health {
    /// Has the store refuse every command until [`Self::end_outage`]. Each cause is logged once.
    pub fn begin_outage(&self, cause: String) {
        let mut state = self.state();
        if state.outage.as_ref() != Some(&cause) {
            tracing::error!("{cause}");
            state.last_incident = Some(Incident { at: Timestamp::now(), message: cause.clone() });
            state.outage = Some(cause);
        }
    }

    pub fn end_outage(&self) {
        if self.state().outage.take().is_some() {
            tracing::info!("the league is served again");
        }
    }

    /// Why the league cannot be served at present, if it cannot.
    pub fn outage(&self) -> Option<String> {
        self.state().outage.clone()
    }

    /// Records trouble that does not keep the league from being served.
    pub fn warn(&self, message: String) {
        tracing::warn!("{message}");
        self.state().last_incident = Some(Incident { at: Timestamp::now(), message });
    }

    pub fn last_incident(&self) -> Option<Incident> {
        self.state().last_incident.clone()
    }

    /// Records why the latest daily backup failed, or that it did not.
    pub fn set_backup_failure(&self, failure: Option<String>) {
        if let Some(failure) = &failure {
            tracing::error!("{failure}");
        }
        self.state().backup_failure = failure;
    }

    pub fn backup_failure(&self) -> Option<String> {
        self.state().backup_failure.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
