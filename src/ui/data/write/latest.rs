//! The part of a [`Writer`](super::Writer) that does not depend on the answer's type, and so is in the wasm
//! only once.

use leptos::prelude::*;

use super::intent::submit;
use crate::client::{Intent, Record, RequestState};
use crate::protocol::IdempotencyKey;
use crate::ui::data::connection::connection;

/// Follows the tracker's record of a component's latest write.
#[derive(Clone, Copy)]
pub(super) struct LatestWrite {
    pub record: RwSignal<Option<Record>>,
    /// Whether the component would now send something else, as when a grid has been changed since.
    is_outdated: RwSignal<bool>,
}

impl LatestWrite {
    pub fn new() -> Self {
        let record = RwSignal::new(None::<Record>);
        if let Some(connection) = connection() {
            let subscription = connection.tracker.subscribe(move |changed| {
                let followed = record.try_get_untracked().flatten();
                if followed.is_some_and(|followed| followed.key == changed.key) {
                    record.set(Some(changed.clone()));
                }
            });
            on_cleanup(move || drop(subscription));
            Effect::new(move || {
                connection.storage_changed.track();
                if record.get_untracked().is_some_and(|followed| connection.has_lost(&followed)) {
                    record.set(None);
                }
            });
        }
        Self { record, is_outdated: RwSignal::new(false) }
    }

    pub fn get(self) -> Option<Record> {
        self.record.try_get().flatten()
    }

    pub fn send(self, intent: Intent) {
        if let Some(connection) = connection() {
            self.replace(submit(&connection.tracker, intent));
        }
    }

    /// Follows another record, or none. The player has moved on, so they have seen how the last one ended.
    pub fn replace(self, next: Option<Record>) {
        let last = self.record.try_get_untracked().flatten();
        self.record.try_set(next);
        self.is_outdated.try_set(false);
        if let (Some(connection), Some(last)) = (connection(), last)
            && connection.on_page.get_untracked().contains(&last.key)
        {
            connection.tracker.mark_seen(&last.key);
        }
    }

    /// Whether the write is unsettled, and pressing its button again would only repeat it.
    pub fn is_busy(self) -> bool {
        self.get().is_some_and(|record| !record.state.is_settled())
            && self.is_outdated.try_get() != Some(true)
    }

    /// Whether the write is unsettled, and no answer is about to arrive.
    pub fn is_held_up(self) -> bool {
        self.get().is_some_and(|record| record.wait.is_some() || record.state == RequestState::Unknown)
    }

    pub fn on_completed(self, callback: Box<dyn Fn(&Record)>) {
        Effect::new(move |last_told: Option<Option<IdempotencyKey>>| {
            let completed = self.get().filter(|record| record.state == RequestState::Completed)?;
            if last_told.flatten().as_ref() != Some(&completed.key) {
                untrack(|| callback(&completed));
            }
            Some(completed.key)
        });
    }

    /// Follows the unsettled record of `intent`. Returns whether there is one.
    pub fn follow(self, intent: &Intent) -> bool {
        let Some(unsettled) = connection().and_then(|connection| connection.tracker.find(intent)) else {
            return false;
        };
        self.record.set(Some(unsettled));
        true
    }

    pub fn watch(self, intent: Box<dyn Fn() -> Intent>) {
        Effect::new(move || {
            let is_unsettled = self.follow(&intent());
            self.is_outdated.set(!is_unsettled);
        });
    }
}
