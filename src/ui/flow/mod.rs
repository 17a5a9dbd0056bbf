//! What the Flow page shows and does. `docs/flow.md` is the guide. Only that page imports this module.
//!
//! `recorder` sorts the lines of the app's request log into each `action` of the `journal`. `sequence` turns
//! an action into the rows that `diagram` draws. `trial` runs one of the `experiments` by making its `moves`
//! in the `lab`, whose client and tracker are not the app's.

mod action;
mod answer;
mod diagram;
mod experiments;
mod faults;
mod journal;
mod lab;
mod moves;
mod recorder;
mod sequence;
mod stored;
mod summary;
mod trial;

use leptos::prelude::*;

pub(super) use self::action::Action;
pub(super) use self::diagram::{Attempts, Diagram};
pub(super) use self::experiments::{Experiment, GROUPS};
pub(super) use self::journal::actions;
pub(super) use self::stored::StoredRecord;
pub(super) use self::summary::Summary;
pub(super) use self::trial::{is_running, run};
use crate::api::Boot;
use crate::ui::data::connection::connection;
use crate::ui::data::request_log;

/// Keeps the journal up to date while the calling component is shown. The first call after a page load also
/// finishes the experiment that the load interrupted. It does nothing on the server.
pub(super) fn use_journal() {
    let (Some(connection), Some(viewer)) = (connection(), expect_context::<Boot>().viewer) else { return };
    if lab::get().is_none() {
        journal::open(viewer.user_id.as_str());
        trial::resume(lab::open(&connection.session, viewer.user_id.as_str()));
    }
    Effect::new(|| {
        request_log::track();
        journal::catch_up();
    });
}
