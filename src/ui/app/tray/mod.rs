//! The tray: every action whose end the player has not yet learned.

use std::time::Duration;

use leptos::prelude::*;

use crate::api::{Operation, gifts};
use crate::client::{Record, RequestState, StorageStrategy, Wait};
use crate::protocol::IdempotencyKey;
use crate::ui::data::connection::{Connection, connection};
use crate::ui::data::write::status_words;
use crate::ui::testid;

/// A write that settles sooner never appears.
const GRACE: Duration = Duration::from_secs(1);
/// How long "Saved" stays. A failure stays until it is dismissed.
const SAVED_FOR: Duration = Duration::from_secs(6);

/// Lists the unsettled writes, from any page or tab, and then how each ended.
#[component]
pub fn Tray() -> impl IntoView {
    let rows = Rows(RwSignal::default());
    // In an effect, because the server has rendered an empty tray.
    Effect::new(move || {
        let Some(connection) = connection() else { return };
        connection.tracker.unsettled().iter().for_each(|record| rows.put(record));
        let subscription = connection.tracker.subscribe(move |record| rows.follow(connection, record));
        on_cleanup(move || drop(subscription));
    });
    Effect::new(move || connection().into_iter().for_each(|connection| rows.drop_lost(connection)));
    let keys = move || rows.0.with(|rows| rows.iter().map(|row| row.key.clone()).collect::<Vec<_>>());
    view! {
        <section class="tray" aria-label="Unfinished actions" aria-live="polite" data-testid=testid::TRAY>
            <For each=keys key=Clone::clone children=move |key| row(rows, key) />
        </section>
    }
}

#[derive(Clone, Copy)]
struct Rows(RwSignal<Vec<Record>>);

impl Rows {
    fn follow(self, connection: &'static Connection, record: &Record) {
        let key = record.key.clone();
        let is_listed = untrack(|| self.get(&key)).is_some();
        let is_on_page = connection.on_page.read_untracked().contains(&key);
        match record.state {
            RequestState::Failed if is_on_page => self.remove(&key),
            RequestState::Failed => self.put(record),
            RequestState::Completed if is_listed => {
                self.put(record);
                set_timeout(move || self.remove(&key), SAVED_FOR);
            }
            RequestState::Completed => {}
            _ if is_listed || record.wait.is_some() => self.put(record),
            _ => {
                let unsettled = move || connection.tracker.get(&key).filter(|now| !now.state.is_settled());
                set_timeout(move || unsettled().iter().for_each(|record| self.put(record)), GRACE);
            }
        }
    }

    fn drop_lost(self, connection: &Connection) {
        connection.storage_changed.track();
        if self.0.with_untracked(|rows| rows.iter().any(|row| connection.has_lost(row))) {
            self.0.update(|rows| rows.retain(|row| !connection.has_lost(row)));
            connection.stale.notify();
        }
    }

    fn get(self, key: &IdempotencyKey) -> Option<Record> {
        self.0.with(|rows| rows.iter().find(|row| row.key == *key).cloned())
    }

    fn put(self, record: &Record) {
        self.0.update(|rows| match rows.iter_mut().find(|row| row.key == record.key) {
            Some(row) => row.clone_from(record),
            None => rows.push(record.clone()),
        });
    }

    fn remove(self, key: &IdempotencyKey) {
        self.0.update(|rows| rows.retain(|row| row.key != *key));
    }
}

fn row(rows: Rows, key: IdempotencyKey) -> Option<AnyView> {
    let connection = connection()?;
    let first = untrack(|| rows.get(&key))?;
    let title = title(&first);
    let record = Memo::new(move |last: Option<&Record>| {
        rows.get(&key).unwrap_or_else(|| last.unwrap_or(&first).clone())
    });
    let button = move |label, testid, act: fn(&Connection, Rows, &IdempotencyKey)| {
        let click = move |_| act(connection, rows, &record.get_untracked().key);
        view! { <button type="button" class="button small" data-testid=testid on:click=click>{label}</button> }
    };
    // A memo, so that a retry does not rebuild the button under the player's finger.
    let standing = Memo::new(move |_| {
        let Record { state, wait, .. } = record.get();
        (state, wait.filter(|wait| matches!(wait, Wait::Consent | Wait::Permission | Wait::Recovery)))
    });
    let buttons = move || {
        let (state, wait) = standing.get();
        let send = wait.map(|wait| {
            let label = if wait == Wait::Consent { "Send now" } else { "Try again" };
            button(label, testid::TRAY_SEND, |connection, _, key| connection.tracker.resume(key))
        });
        let end = match state {
            RequestState::Pending => Some(button("Cancel", testid::TRAY_CANCEL, cancel)),
            RequestState::Failed => {
                Some(button("Dismiss", testid::TRAY_DISMISS, |_, rows, key| rows.remove(key)))
            }
            _ if wait == Some(Wait::Permission) => {
                Some(button("Give up", testid::TRAY_GIVE_UP, |connection, _, key| {
                    _ = connection.tracker.give_up(key)
                }))
            }
            _ => None,
        };
        (send, end)
    };
    // One request has one `request-status`: the page's if it shows one, and otherwise this.
    let status_id =
        move || (!connection.on_page.read().contains(&record.read().key)).then_some(testid::REQUEST_STATUS);
    let is_fragile =
        move || record.with(|it| it.kept_in == StorageStrategy::Memory && !it.state.is_settled());
    let view = view! {
        <div class="tray-row" data-testid=testid::TRAY_ROW>
            <div>
                <strong>{title}</strong>
                <p class="request-status" data-testid=status_id data-state=move || record.read().state.name()>
                    {move || record.with(status_words)}
                </p>
                <p class="small muted" hidden=move || !is_fragile()>
                    "This browser cannot store it, so keep this page open."
                </p>
            </div>
            {buttons}
        </div>
    };
    Some(view.into_any())
}

fn cancel(connection: &Connection, rows: Rows, key: &IdempotencyKey) {
    // It may have left a moment ago. The row then goes on to show how it ends.
    if connection.tracker.cancel(key).is_ok() {
        rows.remove(key);
    }
}

/// A gift is spelled out, since the player may be asked days later whether to send it.
fn title(record: &Record) -> String {
    let operation = Operation::from_name(&record.intent.operation);
    let body = record.intent.body.as_deref().filter(|_| operation == Some(Operation::Gift));
    match body.and_then(|body| serde_json::from_str::<gifts::Gift>(body).ok()) {
        Some(gift) => format!("Gift of {} to {}", gift.amount, gift.to),
        None => operation.map_or("Change", Operation::label).to_owned(),
    }
}
