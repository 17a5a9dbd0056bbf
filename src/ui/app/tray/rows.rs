//! Which of the tracker's records the tray lists, and when each leaves.

use std::time::Duration;

use leptos::prelude::*;

use crate::api::puzzles::Verdict;
use crate::api::rewards::Reward;
use crate::api::{Points, RewardId};
use crate::client::{Intent, Record, RequestState, Wait};
use crate::protocol::IdempotencyKey;
use crate::ui::data::connection::{Connection, connection};
use crate::ui::data::write::words::verdict;

/// A write that settles sooner than this is never listed as waiting.
const SLOW_AFTER: Duration = Duration::from_secs(1);
/// The time that a page, in this tab or another, gets to show an outcome before the tray does.
const LEFT_TO_THE_PAGE: Duration = Duration::from_millis(250);

struct Row {
    record: Record,
    /// Whether it was listed before it settled. It then shows its success even if the page does too.
    was_waiting: bool,
}

impl Row {
    fn ends_a_wait(&self) -> bool {
        self.was_waiting && self.record.state == RequestState::Completed
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rows(RwSignal<Vec<Row>>);

impl Rows {
    pub fn new() -> Self {
        Self(RwSignal::default())
    }

    /// Lists what earlier pages have left, and from then on follows the tracker.
    pub fn follow(self, connection: &'static Connection) {
        for record in connection.tracker.records() {
            self.list_if_due(connection, &record.key);
        }
        let subscription = connection.tracker.subscribe(move |record| self.update(connection, record));
        on_cleanup(move || drop(subscription));
        Effect::new(move || {
            connection.storage_changed.track();
            self.drop_lost(connection);
        });
    }

    /// The records to show, oldest first. An outcome that is on the page is not said twice. Reactive.
    pub fn shown(self) -> Vec<Record> {
        let on_page = connection().map(|connection| connection.on_page.get()).unwrap_or_default();
        let is_shown = |row: &&Row| {
            !row.record.state.is_settled() || row.ends_a_wait() || !on_page.contains(&row.record.key)
        };
        self.0.read().iter().filter(is_shown).map(|row| row.record.clone()).collect()
    }

    /// Reactive.
    pub fn get(self, key: &IdempotencyKey) -> Option<Record> {
        self.0.read().iter().find(|row| row.record.key == *key).map(|row| row.record.clone())
    }

    /// Removes a settled row for good, in every tab.
    pub fn dismiss(self, key: &IdempotencyKey) {
        self.0.update(|rows| rows.retain(|row| row.record.key != *key));
        if let Some(connection) = connection() {
            connection.tracker.mark_seen(key);
        }
    }

    fn update(self, connection: &'static Connection, record: &Record) {
        if record.state == RequestState::Completed {
            for earlier in connection.tracker.records() {
                if is_overtaken(&earlier, record) {
                    self.dismiss(&earlier.key);
                }
            }
        }
        let is_listed = untrack(|| self.get(&record.key)).is_some();
        // Waiting for a turn is usually over in a moment, so it is treated like any other request on its way.
        let is_held_up = record.wait.is_some_and(|wait| wait != Wait::Turn);
        if is_listed || is_held_up {
            self.put(record);
        } else {
            let delay = if record.state.is_settled() { LEFT_TO_THE_PAGE } else { SLOW_AFTER };
            let key = record.key.clone();
            set_timeout(move || self.list_if_due(connection, &key), delay);
        }
    }

    fn list_if_due(self, connection: &Connection, key: &IdempotencyKey) {
        if let Some(record) = connection.tracker.get(key).filter(is_due) {
            self.put(&record);
        }
    }

    fn put(self, record: &Record) {
        self.0.update(|rows| {
            match rows.iter_mut().find(|row| row.record.key == record.key) {
                Some(row) => row.record.clone_from(record),
                None => rows.push(Row { record: record.clone(), was_waiting: !record.state.is_settled() }),
            }
            rows.retain(|row| is_due(&row.record) || row.ends_a_wait());
        });
    }

    fn drop_lost(self, connection: &Connection) {
        if self.0.with_untracked(|rows| rows.iter().any(|row| connection.has_lost(&row.record))) {
            self.0.update(|rows| rows.retain(|row| !connection.has_lost(&row.record)));
            connection.stale.notify();
        }
    }
}

fn is_due(record: &Record) -> bool {
    !record.state.is_settled() || record.is_unseen
}

/// Whether what `earlier` says has stopped being true now that `completed` has taken effect.
fn is_overtaken(earlier: &Record, completed: &Record) -> bool {
    let Some(Verdict { reward, .. }) = verdict(earlier) else { return false };
    let Intent { path, body, .. } = &completed.intent;
    match reward {
        // "10 points to claim" ends with a claim that names the reward.
        Some(Reward { id, .. }) => {
            path.contains(id.as_str()) || body.as_ref().is_some_and(|body| body.contains(id.as_str()))
        }
        // "Not right" ends with the right answer to the same puzzle.
        None => *path == earlier.intent.path && is_solve(completed),
    }
}

fn is_solve(record: &Record) -> bool {
    verdict(record).is_some_and(|verdict| verdict.correct)
}

/// The reward that the player must be led to, if the record is of a solve that they have not seen. A solve beyond
/// the day's cap leaves nothing to claim.
pub(super) fn reward_to_claim(record: &Record) -> Option<RewardId> {
    let reward = verdict(record)?.reward?;
    (record.is_unseen && reward.points > Points::ZERO).then_some(reward.id)
}

pub(super) fn leads_to_reward(record: &Record) -> bool {
    reward_to_claim(record).is_some()
}

/// Whether the row leaves once it has been in view for a while. A refusal stays until it is dismissed.
pub(super) fn passes_by_itself(record: &Record) -> bool {
    match record.state {
        RequestState::Completed => !leads_to_reward(record),
        RequestState::Failed => record.outcome.error.as_ref().is_some_and(|error| error.code == "cancelled"),
        _ => false,
    }
}

/// Whether the row will stay as it is until the player does something about it.
pub(super) fn needs_player(record: &Record) -> bool {
    match record.wait {
        Some(wait) => matches!(wait, Wait::Consent | Wait::Permission | Wait::Recovery),
        None => record.state.is_settled() && !passes_by_itself(record),
    }
}
