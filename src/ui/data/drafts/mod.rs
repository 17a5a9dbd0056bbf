//! The browser's copy of each unfinished grid, which stands in front of the server's so that play never waits.
//!
//! A move goes into memory and local storage at once, and to the server in the background. These saves are
//! not tracked requests: each one replaces the last, and the server orders them by version, so there is
//! nothing to deduplicate and nothing to tell the player. Where storage is blocked, memory alone serves.

mod sending;

use std::sync::OnceLock;

use leptos::ev;
use leptos::prelude::*;

use super::clock::league_now;
use crate::api::progress::Progress;
use crate::api::{PuzzleId, UserId};
use crate::client::Storage;
use crate::client::browser::WebStorage;
use crate::client::json;

const STORAGE: WebStorage = WebStorage::Local;
const NAME_SUFFIX: &str = ":grid";

static DRAFTS: OnceLock<Drafts> = OnceLock::new();

/// One player's grids in this browser. A draft is saved when it is based on its own version.
pub struct Drafts {
    player: UserId,
    name_prefix: String,
    all: ArcRwSignal<Vec<(PuzzleId, Progress)>>,
}

/// The drafts. There are none on the server, or while nobody is signed in.
pub fn drafts() -> Option<&'static Drafts> {
    DRAFTS.get()
}

/// Loads the player's drafts, follows the other tabs, and sends what an earlier visit could not.
pub(super) fn start(player: &UserId) {
    let name_prefix = format!("solveonce:progress:{player}:");
    let drafts =
        DRAFTS.get_or_init(|| Drafts { player: player.clone(), name_prefix, all: ArcRwSignal::default() });
    for name in STORAGE.names() {
        drafts.load(&name, STORAGE.get(&name));
    }
    window_event_listener(ev::storage, |event| {
        drafts.load(&event.key().unwrap_or_default(), event.new_value())
    });
    sending::start(drafts);
}

impl Drafts {
    /// The grid of one puzzle as this browser has it. An effect that calls this follows its changes.
    pub fn get(&self, puzzle: &PuzzleId) -> Option<Progress> {
        self.all.track();
        self.find(puzzle)
    }

    /// Notes the grid after a move, and sees that it is saved.
    pub fn edit(&'static self, puzzle: &PuzzleId, grid: String, undo_grid: String) {
        let last = self.find(puzzle).unwrap_or_else(new_draft);
        let version = league_now().max(last.version + 1);
        self.put(puzzle, Progress { grid, undo_grid, version, conflict: false, ..last });
        sending::wake(self);
    }

    /// Takes in what a read says that the server holds. An unsaved draft stays: its save will settle the matter.
    ///
    /// An effect that calls this runs again once the draft is saved, in case `held` is newer still.
    pub fn receive(&self, puzzle: &PuzzleId, held: &Progress) {
        let draft = self.get(puzzle).unwrap_or_default();
        let is_skipped = held.grid.is_empty() && held.version == draft.version;
        if is_saved(&draft) && (held.version > draft.version || is_skipped) {
            self.adopt(puzzle, held.clone());
        }
    }

    /// Removes the draft of a puzzle that is over.
    pub fn forget(&self, puzzle: &PuzzleId) {
        if self.find(puzzle).is_some() {
            self.all.write().retain(|(own, _)| own != puzzle);
            STORAGE.remove(&self.name(puzzle));
        }
    }

    /// Takes in the server's answer to the save of the version `sent`.
    fn acknowledge(&self, puzzle: &PuzzleId, sent: u64, held: Progress) {
        let Some(draft) = self.find(puzzle) else { return };
        if draft.version == sent {
            self.adopt(puzzle, held);
        } else if !is_saved(&draft) && held.version == sent && !held.conflict {
            // The player has moved on, from a grid that the server is now known to have.
            self.put(puzzle, Progress { based_on: sent.max(draft.based_on), ..draft });
        }
    }

    fn adopt(&self, puzzle: &PuzzleId, held: Progress) {
        // The server keeps no grid for a puzzle that is over.
        if held.grid.is_empty() {
            return self.forget(puzzle);
        }
        let device = self.find(puzzle).unwrap_or_else(new_draft).device;
        self.put(puzzle, Progress { based_on: held.version, device, ..held });
    }

    /// Takes in an item of local storage, if it is a draft. Another tab may have written an older one.
    fn load(&self, name: &str, text: Option<String>) {
        let id = name.strip_prefix(&self.name_prefix).and_then(|rest| rest.strip_suffix(NAME_SUFFIX));
        let Some(puzzle) = id.and_then(|id| PuzzleId::try_from(id.to_owned()).ok()) else { return };
        let Some(grid) = text else { return };
        // Release 0.1 stored the bare grid, which a player may be in the middle of.
        let stored = json::parse(&grid).unwrap_or_else(|| Progress { grid, version: 1, ..new_draft() });
        if self.find(&puzzle).is_none_or(|draft| stored.version >= draft.version) {
            self.remember(&puzzle, stored);
        }
    }

    fn put(&self, puzzle: &PuzzleId, draft: Progress) {
        _ = STORAGE.set(&self.name(puzzle), &to_json(&draft));
        self.remember(puzzle, draft);
    }

    fn remember(&self, puzzle: &PuzzleId, draft: Progress) {
        let mut all = self.all.write();
        all.retain(|(own, _)| own != puzzle);
        all.push((puzzle.clone(), draft));
    }

    fn find(&self, puzzle: &PuzzleId) -> Option<Progress> {
        self.all.read_untracked().iter().find(|(own, _)| own == puzzle).map(|(_, draft)| draft.clone())
    }

    fn name(&self, puzzle: &PuzzleId) -> String {
        format!("{}{puzzle}{NAME_SUFFIX}", self.name_prefix)
    }
}

fn new_draft() -> Progress {
    Progress { device: PuzzleId::random().as_str()[..8].to_owned(), ..Progress::default() }
}

fn is_saved(draft: &Progress) -> bool {
    draft.based_on == draft.version
}

fn to_json(draft: &Progress) -> String {
    serde_json::to_string(draft).unwrap_or_default()
}
