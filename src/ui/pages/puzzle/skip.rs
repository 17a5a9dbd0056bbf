//! Skipping a puzzle, and what a skipped one shows.

use leptos::prelude::*;

use super::actions::Writes;
use crate::api::PuzzleId;
use crate::api::puzzles::{self, IssuedPuzzle};
use crate::puzzle::{Difficulty, Kind};
use crate::ui::board::Game;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::data::drafts::drafts;
use crate::ui::data::write::{WriteButton, withdraw};
use crate::ui::pages::next::{NextLink, Opener};
use crate::ui::testid;

/// The version of the grid that is on the screen, whether or not it has been saved yet.
fn shown_version(id: &PuzzleId) -> u64 {
    drafts().and_then(|drafts| drafts.get(id)).map_or(0, |draft| draft.version)
}

/// The page's Skip, which outlives the button: the button goes as soon as the puzzle is known to be skipped.
#[derive(Clone, Copy)]
pub(super) struct Skipping {
    /// Whether the puzzle has been skipped, and not played on since.
    pub is_skipped: Memo<bool>,
    id: StoredValue<PuzzleId>,
    /// Whether the player has pressed Skip, and made no move since.
    is_wanted: StoredValue<bool>,
    writes: Writes,
}

impl Skipping {
    pub fn new(issued: Memo<IssuedPuzzle>, writes: Writes, opener: Opener) -> Self {
        let IssuedPuzzle { id, kind, difficulty, .. } = issued.get_untracked();
        let (id, is_wanted) = (StoredValue::new(id), StoredValue::new(false));
        let version = move || shown_version(&id.read_value());

        writes.skip.on_saved(move |_| {
            if let Some(drafts) = drafts().filter(|_| is_wanted.get_value()) {
                drafts.forget(&id.read_value());
                opener.open(kind, difficulty);
            }
        });
        // A player who plays on while a Skip waits for a connection has changed their mind. If the Skip has
        // left already, the save of their move brings the puzzle back.
        Effect::new(move |last_version: Option<u64>| {
            let version = version();
            if last_version.is_some_and(|last| version > last) {
                is_wanted.set_value(false);
                withdraw(&puzzles::skip(&id.read_value(), version).path);
            }
            version
        });
        let is_skipped = Memo::new(move |_| {
            let issued = issued.read();
            issued.skipped && version() <= issued.progress.version
        });
        Self { is_skipped, id, is_wanted, writes }
    }

    fn send(self) {
        let version = untrack(|| shown_version(&self.id.read_value()));
        self.is_wanted.set_value(true);
        self.writes.fresh().skip.send(puzzles::skip(&self.id.read_value(), version));
    }
}

/// Skips at once, unless that would throw work away.
#[component]
pub(super) fn SkipButton(game: Game, skipping: Skipping) -> impl IntoView {
    let (write, asking) = (skipping.writes.skip, RwSignal::new(false));
    let skip = move || {
        asking.set(false);
        skipping.send();
    };
    let ask = move || if game.is_untouched() { skip() } else { asking.set(true) };
    view! {
        <WriteButton write on_click=ask testid=testid::PUZZLE_SKIP class="button">"Skip"</WriteButton>
        <Dialog title="Skip this puzzle?" open=asking on_close=move || asking.set(false)>
            <div class="stack">
                <p>"You will get a new one, and your work on this one will be gone."</p>
                <DialogActions close="Keep playing">
                    <WriteButton write on_click=skip testid=testid::PUZZLE_SKIP_CONFIRM>"Skip"</WriteButton>
                </DialogActions>
            </div>
        </Dialog>
    }
    .into_any()
}

/// Takes the place of the controls once a puzzle has been skipped.
#[component]
pub(super) fn SkippedCard(opener: Opener, kind: Kind, difficulty: Difficulty) -> impl IntoView {
    view! {
        <div class="card reward" data-testid=testid::PUZZLE_SKIPPED>
            <h2>"You skipped this puzzle"</h2>
            <NextLink opener kind difficulty class="button primary" testid=testid::PUZZLE_NEXT>
                "Next puzzle"
            </NextLink>
            <a class="small" href="/play">"All puzzles"</a>
        </div>
    }
    .into_any()
}
