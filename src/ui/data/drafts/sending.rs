//! Sending drafts to the server until it has them all.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use leptos::prelude::*;

use super::{Drafts, is_saved, to_json};
use crate::api::progress::{self, Progress};
use crate::api::{ErrorCode, PuzzleId};
use crate::client::Clock;
use crate::client::browser::BrowserClock;
use crate::client::json;
use crate::protocol::header::EXPECTED_USER;
use crate::ui::data::connection::{api_error, client, connection};

/// The moves made during this pause go out as one save.
const PAUSE_AFTER_SAVE: Duration = Duration::from_millis(500);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(3);

static IS_SENDING: AtomicBool = AtomicBool::new(false);

pub(super) fn start(drafts: &'static Drafts) {
    // These do not wait for a pause to end. A page that is being hidden may never run again, and one that
    // comes back into view may hold the moves of a tab that was closed.
    for name in ["online", "visibilitychange"] {
        window_event_listener_untyped(name, move |_| {
            BrowserClock.spawn(Box::pin(async move {
                if !send_unsaved(drafts).await {
                    wake(drafts);
                }
            }));
        });
    }
    wake(drafts);
}

/// Starts the task that sends drafts, unless it is running.
pub(super) fn wake(drafts: &'static Drafts) {
    if IS_SENDING.swap(true, Ordering::Relaxed) {
        return;
    }
    BrowserClock.spawn(Box::pin(async move {
        let is_signed_in = || connection().is_some_and(|connection| !connection.session.has_ended());
        while is_signed_in() && !unsaved(drafts).is_empty() {
            let is_answered = send_unsaved(drafts).await;
            BrowserClock.sleep(if is_answered { PAUSE_AFTER_SAVE } else { PAUSE_AFTER_FAILURE }).await;
        }
        IS_SENDING.store(false, Ordering::Relaxed);
    }));
}

fn unsaved(drafts: &Drafts) -> Vec<(PuzzleId, Progress)> {
    drafts.all.read_untracked().iter().filter(|(_, draft)| !is_saved(draft)).cloned().collect()
}

/// Returns whether every save was answered.
async fn send_unsaved(drafts: &Drafts) -> bool {
    let mut is_answered = true;
    for (puzzle, draft) in unsaved(drafts) {
        is_answered &= send(drafts, &puzzle, &draft).await;
    }
    is_answered
}

async fn send(drafts: &Drafts, puzzle: &PuzzleId, draft: &Progress) -> bool {
    // Another player may have signed in from another tab, and a daily puzzle has the same id for everyone.
    let call = client().put(&progress::path(puzzle)).header(EXPECTED_USER, drafts.player.as_str());
    let Ok(response) = call.background(true).body(to_json(draft)).send().await else { return false };
    if let Some(error) = response.error() {
        let is_hopeless = matches!(api_error(error).code, ErrorCode::NotFound | ErrorCode::MalformedAnswer);
        if is_hopeless {
            drafts.forget(puzzle);
        }
        return is_hopeless;
    }
    match json::parse(&response.body) {
        Some(held) if response.is_success() => drafts.acknowledge(puzzle, draft.version, held),
        _ => return false,
    }
    true
}
