//! What the Flow page shows and does. `docs/flow.md` is the guide.
//!
//! `recorder` watches the transport and the tracker on every page, and writes each `action` into the
//! `journal`. `sequence` turns an action into the rows that `diagram` draws. `trial` runs one of the
//! `experiments`, with the help of `faults`.

mod action;
mod diagram;
mod experiments;
mod faults;
mod journal;
mod link;
mod outcome;
mod recorder;
mod sequence;
mod stored;
mod trial;

pub(super) use self::action::Action;
pub(super) use self::diagram::{Attempts, Diagram};
pub(super) use self::experiments::{Experiment, GROUPS};
pub(super) use self::journal::actions;
pub(super) use self::link::{address, paid_link};
pub(super) use self::outcome::Outcome;
pub(super) use self::stored::StoredRecord;
pub(super) use self::trial::{is_running, run};
use crate::client::{Tracker, Transport};

/// Wraps the page's transport. The recorder is outermost, so it sees a fault as the client does.
pub(super) fn observe(transport: impl Transport) -> impl Transport {
    recorder::Recorded(faults::Faulty(transport))
}

/// Starts recording `user`'s actions, and carries on with what an earlier page left unfinished.
pub(super) fn start(tracker: &Tracker, user: &str) {
    journal::open(user);
    recorder::follow(tracker);
    trial::resume(tracker);
}
