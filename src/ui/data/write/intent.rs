//! Handing one of the API's writes to the tracker.

use super::words::Wording;
use crate::api;
use crate::client::{Intent, Method, Record, StorageStrategy, Tracker};

/// Every write is kept in local storage, so that closing the tab loses none.
pub(super) fn intent<T>(write: api::Write<T>) -> Intent {
    let api::Write { operation, method, path, body, subject, name, report, .. } = write;
    Intent {
        subject,
        context: Some(Wording { name: &name, report: &report }.to_context()),
        asks_later: operation.asks_before_resuming(),
        ..Intent::new(operation.name(), method, &path).body(body).stored(StorageStrategy::Local)
    }
}

pub(super) fn submit(tracker: &Tracker, intent: Intent) -> Option<Record> {
    if intent.method == Method::PUT.as_str() {
        // A PUT replaces the whole of a thing, so an older one that has not left is pointless. It would also
        // use up the version that both were based on, and the newer one would be refused.
        withdraw(tracker, &|older| older.path == intent.path && !older.is_same_request(&intent));
    }
    tracker.submit(intent).ok()
}

/// Cancels the matching writes that have never been sent, without a word to the player.
pub(super) fn withdraw(tracker: &Tracker, matches: &dyn Fn(&Intent) -> bool) {
    for record in tracker.unsettled() {
        if matches(&record.intent) && tracker.cancel(&record.key).is_ok() {
            tracker.mark_seen(&record.key);
        }
    }
}
