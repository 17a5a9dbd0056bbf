//! The tab's recent actions, kept in session storage so that they outlive a page.

use std::sync::OnceLock;

use leptos::prelude::*;

use super::action::{Action, Event, Step};
use crate::client::browser::{BrowserClock, WebStorage};
use crate::client::{Clock, Storage};

const PREFIX: &str = "solveonce:flow:";
const MAX_ACTIONS: usize = 20;
const MAX_STEPS: usize = 80;
/// An action with too many steps keeps these first ones, and its latest.
const OPENING_STEPS: usize = 8;

struct Journal {
    /// Its name in storage, which has the player's id in it.
    name: String,
    actions: ArcRwSignal<Vec<Action>>,
}

/// It is never set on the server, or while nobody is signed in.
static JOURNAL: OnceLock<Journal> = OnceLock::new();

pub(super) fn open(user: &str) {
    let (storage, name) = (WebStorage::Session, [PREFIX, user].concat());
    for other in storage.names().iter().filter(|other| other.starts_with(PREFIX) && **other != name) {
        storage.remove(other);
    }
    let actions = storage.get(&name).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    JOURNAL.get_or_init(|| Journal { name, actions: ArcRwSignal::new(actions) });
}

/// The player's recent actions, oldest first. Reactive.
pub fn actions() -> Vec<Action> {
    JOURNAL.get().map(|journal| journal.actions.get()).unwrap_or_default()
}

/// The key of the newest action that `is_wanted`.
pub(super) fn find(is_wanted: &dyn Fn(&Action) -> bool) -> Option<String> {
    Some(JOURNAL.get()?.actions.read_untracked().iter().rfind(|action| is_wanted(action))?.key.clone())
}

pub(super) fn begin(action: Action) {
    change(&mut |actions| {
        if actions.len() >= MAX_ACTIONS {
            actions.remove(0);
        }
        actions.push(action.clone());
    });
}

pub(super) fn edit(key: &str, edit: &mut dyn FnMut(&mut Action)) {
    change(&mut |actions| actions.iter_mut().filter(|action| action.key == key).for_each(&mut *edit));
}

pub(super) fn add(key: &str, event: Event) {
    let step = Step { at: BrowserClock.now_ms(), event };
    edit(key, &mut |action| append(&mut action.steps, step.clone()));
}

pub(super) fn note(key: &str, text: &str) {
    add(key, Event::Note(text.to_owned()));
}

fn append(steps: &mut Vec<Step>, step: Step) {
    if steps.len() >= MAX_STEPS {
        steps.remove(OPENING_STEPS);
        steps[OPENING_STEPS].event = Event::Note("Some steps are left out here".into());
    }
    steps.push(step);
}

fn change(change: &mut dyn FnMut(&mut Vec<Action>)) {
    let Some(Journal { name, actions }) = JOURNAL.get() else { return };
    let mut actions = actions.write();
    change(&mut actions);
    // Where storage is blocked or full, the journal lasts as long as the page.
    let _ = WebStorage::Session.set(name, &serde_json::to_string(&*actions).unwrap_or_default());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_action_keeps_its_start_and_its_end_and_says_so() {
        let mut steps = Vec::new();
        (0..500).for_each(|at| append(&mut steps, Step { at, event: Event::State(String::new()) }));
        let notes = steps.iter().filter(|step| matches!(step.event, Event::Note(_))).count();
        assert_eq!((steps.len(), steps[0].at, steps[MAX_STEPS - 1].at, notes), (MAX_STEPS, 0, 499, 1));
    }
}
