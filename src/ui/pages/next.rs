//! Going to a player's open puzzle of one sort.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_router::hooks::use_navigate;

use crate::api::{PuzzleId, puzzles};
use crate::puzzle::{Difficulty, Kind};
use crate::ui::data::read::fetch;

/// The address of a puzzle's page.
pub(super) fn puzzle_url(id: &PuzzleId) -> String {
    format!("/puzzles/{id}")
}

/// "Easy Binary", or "Daily Binary".
pub(super) fn puzzle_name(kind: Kind, difficulty: Difficulty, is_daily: bool) -> String {
    format!("{} {}", if is_daily { "Daily" } else { difficulty.title() }, kind.title())
}

/// Opens puzzles without loading the page again.
#[derive(Clone, Copy)]
pub(super) struct Opener {
    navigate: Callback<String>,
    failure: RwSignal<Option<String>>,
}

impl Opener {
    pub fn new() -> Self {
        let navigate = use_navigate();
        let navigate = Callback::new(move |url: String| navigate(&url, Default::default()));
        Self { navigate, failure: RwSignal::new(None) }
    }

    pub fn open(self, kind: Kind, difficulty: Difficulty) {
        self.failure.set(None);
        // By the time of the answer the player may have left, and then nothing happens.
        spawn_local(async move {
            match fetch(puzzles::next(kind, difficulty)).await {
                Ok(puzzle) => _ = self.navigate.try_run(puzzle_url(&puzzle.id)),
                Err(error) => _ = self.failure.try_set(Some(error.message)),
            }
        });
    }

    /// Says why a puzzle did not open.
    pub fn failure(self) -> impl IntoView {
        move || self.failure.get().map(|message| view! { <p class="notice error" role="alert">{message}</p> })
    }
}

/// A link to the next puzzle. Before the page is live, and in a new tab, the server redirects it.
#[component]
pub(super) fn NextLink(
    opener: Opener,
    kind: Kind,
    difficulty: Difficulty,
    class: &'static str,
    #[prop(into)] testid: String,
    /// The address of a puzzle to go to in its place.
    #[prop(optional)]
    instead: Signal<Option<String>>,
    children: Children,
) -> impl IntoView {
    let href = format!("{}?kind={}&difficulty={}", puzzles::NEXT_PAGE, kind.as_str(), difficulty.as_str());
    let click = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            // The second half of a double click was meant for whatever stood here before.
            if event.detail() < 2 {
                match instead.get_untracked() {
                    Some(url) => opener.navigate.run(url),
                    None => opener.open(kind, difficulty),
                }
            }
        }
    };
    view! {
        <a href=move || instead.get().unwrap_or_else(|| href.clone()) rel="external" class=class data-testid=testid on:click=click>
            {children()}
        </a>
    }
    .into_any()
}
