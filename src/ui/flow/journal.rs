//! The tab's recent actions, kept in session storage so that they outlive a page.

use std::sync::OnceLock;

use leptos::prelude::*;

use super::action::{Action, Event, Step};
use super::recorder;
use crate::client::browser::{BrowserClock, WebStorage};
use crate::client::json;
use crate::client::{Clock, Storage};
use crate::ui::data::request_log;

const PREFIX: &str = "solveonce:flow:";
const MAX_ACTIONS: usize = 20;

struct Journal {
    /// Its name in storage, which has the player's id in it.
    name: String,
    actions: ArcRwSignal<Vec<Action>>,
}

/// It is never set on the server.
static JOURNAL: OnceLock<Journal> = OnceLock::new();

/// Loads `user`'s journal, and removes those of other players.
pub(super) fn open(user: &str) {
    let (storage, name) = (WebStorage::Session, [PREFIX, user].concat());
    for other in storage.names().iter().filter(|other| other.starts_with(PREFIX) && **other != name) {
        storage.remove(other);
    }
    let actions = storage.get(&name).and_then(|text| json::parse(&text)).unwrap_or_default();
    JOURNAL.get_or_init(|| Journal { name, actions: ArcRwSignal::new(actions) });
}

/// The player's recent actions, oldest first. Reactive.
pub fn actions() -> Vec<Action> {
    JOURNAL.get().map(|journal| journal.actions.get()).unwrap_or_default()
}

/// The experiment that is under way. Not reactive.
pub(super) fn running() -> Option<Action> {
    JOURNAL.get()?.actions.read_untracked().iter().rfind(|action| action.is_running()).cloned()
}

/// Takes in what the request log has gathered.
pub(super) fn catch_up() {
    change(&mut |_| {});
}

pub(super) fn begin(action: Action) {
    change(&mut |actions| actions.push(action.clone()));
}

pub(super) fn edit(key: &str, edit: &mut dyn FnMut(&mut Action)) {
    change(&mut |actions| actions.iter_mut().filter(|action| action.key == key).for_each(&mut *edit));
}

pub(super) fn add(key: &str, event: Event) {
    let step = Step { at: BrowserClock.now_ms(), event };
    edit(key, &mut |action| action.push(step.clone()));
}

pub(super) fn note(key: &str, text: &str) {
    add(key, Event::Note(text.to_owned()));
}

/// Takes in the request log first, so that the change follows everything that happened before it.
fn change(change: &mut dyn FnMut(&mut Vec<Action>)) {
    let Some(Journal { name, actions }) = JOURNAL.get() else { return };
    let mut actions = actions.write();
    for line in request_log::take() {
        recorder::record(&mut actions, line);
    }
    change(&mut actions);
    let excess = actions.len().saturating_sub(MAX_ACTIONS);
    actions.drain(..excess);
    // Where storage is blocked or full, the journal lasts as long as the page.
    let _ = WebStorage::Session.set(name, &serde_json::to_string(&*actions).unwrap_or_default());
}
