//! Whose turn it is. The order is read from the stored records, so it holds across reloads and tabs.

use super::{Intent, Record, RequestState, Tracker, Wait};

/// Whether a request that has never been sent may go now.
pub(super) enum Turn {
    Now,
    /// It must wait until this request has settled.
    Behind(Box<Record>),
    /// Its prerequisite has failed, or has disappeared from storage.
    Never,
}

impl Tracker {
    pub(super) fn turn_of(&self, record: &Record) -> Turn {
        if let Some(key) = &record.intent.prerequisite {
            match self.get_even_if_expired(key) {
                None | Some(Record { state: RequestState::Failed, .. }) => return Turn::Never,
                Some(Record { state: RequestState::Completed, .. }) => {}
                Some(unsettled) => return Turn::Behind(Box::new(unsettled)),
            }
        }
        if record.intent.subject.is_none() {
            return Turn::Now;
        }
        let mut earlier = self.unsettled().into_iter().take_while(|other| other.key != record.key);
        match earlier.find(|other| other.intent.shares_subject_with(&record.intent)) {
            Some(first) => Turn::Behind(Box::new(first)),
            None => Turn::Now,
        }
    }

    /// Starts each request that was waiting for its turn and need wait no longer.
    pub(super) fn advance_queues(&self) {
        for key in self.keys_waiting_for(Wait::Turn) {
            let Some(record) = self.get(&key) else { continue };
            match self.turn_of(&record) {
                Turn::Now | Turn::Never => self.start_in_background(&key),
                Turn::Behind(ahead) => {
                    // Nobody is sending the one ahead if its tab has closed, or if its retries have run out.
                    let is_idle = matches!(ahead.wait, None | Some(Wait::Recovery));
                    if is_idle && !self.is_delivering(&ahead.key) {
                        self.start_in_background(&ahead.key);
                    }
                }
            }
        }
    }

    /// The unsettled record that `intent` merely repeats, as a second click does.
    ///
    /// "On, off, on" is three intents: the first "on" is not repeated, because it would end in "off".
    pub(super) fn repeated_by(&self, intent: &Intent) -> Option<Record> {
        let mut later: Vec<Record> = Vec::new();
        for record in self.unsettled().into_iter().rev() {
            if record.intent.is_same_request(intent) {
                let is_overtaken = later.iter().any(|other| other.intent.shares_subject_with(&record.intent));
                return (!is_overtaken).then_some(record);
            }
            later.push(record);
        }
        None
    }

    /// The time to record for a new intent. It is later than that of every unsettled request, even within one
    /// millisecond or after the clock has been set back, because it decides the order.
    pub(super) fn next_creation_time(&self) -> u64 {
        let after_newest = self.unsettled().last().map_or(0, |newest| newest.created_at.saturating_add(1));
        self.now().max(after_newest)
    }
}
