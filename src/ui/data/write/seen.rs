//! Deciding when the player has seen an outcome that is shown on the page. Until then the tracker keeps it,
//! and the tray shows it if the page stops doing so.
//!
//! A success is seen as soon as it is shown in a page that is in view. A refusal takes more, because the
//! player would otherwise go on believing that their action had worked: they must touch the page, or type,
//! while it is there.

use std::sync::LazyLock;

use leptos::prelude::*;

use crate::client::browser::BrowserClock;
use crate::client::{Clock, Record, RequestState};
use crate::ui::data::connection::Connection;

/// A touch that comes sooner than this after a refusal is the second half of a double tap.
const READING_TIME_MS: u64 = 500;

static VISIBILITY_CHANGED: LazyLock<ArcTrigger> = LazyLock::new(ArcTrigger::new);

/// Whether the page is in view. Reactive.
pub fn is_in_view() -> bool {
    VISIBILITY_CHANGED.track();
    !document().hidden()
}

/// Starts listening for signs that the player is looking. Call it once, in the browser.
pub fn watch_attention(connection: &'static Connection) {
    window_event_listener_untyped("visibilitychange", |_| VISIBILITY_CHANGED.notify());
    for name in ["pointerdown", "input"] {
        window_event_listener_untyped(name, move |_| {
            let shown = connection.on_page.get_untracked();
            for record in shown.iter().filter_map(|key| connection.tracker.get(key)) {
                if BrowserClock.now_ms().saturating_sub(record.updated_at) >= READING_TIME_MS {
                    connection.tracker.mark_seen(&record.key);
                }
            }
        });
    }
}

/// Tells the tray that the page shows `record`, for as long as it does.
pub(super) fn note_shown(connection: &'static Connection, record: RwSignal<Option<Record>>) {
    Effect::new(move || {
        let Some(Record { key, state, is_unseen, .. }) = record.get() else { return };
        if state == RequestState::Completed && is_unseen && is_in_view() {
            untrack(|| connection.tracker.mark_seen(&key));
        }
        connection.on_page.update(|keys| keys.push(key.clone()));
        on_cleanup(move || {
            connection.on_page.update(|keys| {
                if let Some(index) = keys.iter().position(|other| *other == key) {
                    keys.swap_remove(index);
                }
            });
        });
    });
}
