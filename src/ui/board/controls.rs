//! The buttons beside the grid, and the timer.
//!
//! The buttons are enabled before the page is live, because `early_input.js` keeps their clicks until then.

use leptos::prelude::*;

use super::game::Game;
use super::moves::Moves;
use super::zoom::FITTED;
use crate::puzzle::Entry;
use crate::ui::components::icon::{CLOCK, Icon};
use crate::ui::{format, testid};

const UNDO: &str = "M9 5l-5 5 5 5M4 10h10a5 5 0 0 1 0 10h-3";
const REDO: &str = "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3";
const RESTART: &str = "M4.5 4v5h5M4.8 9A8 8 0 1 1 4.3 14";
const ERASE: &str = "M9 5h11v14H9l-6-7zM11.5 9.5l5 5M16.5 9.5l-5 5";
const PENCIL: &str = "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5";
const FILL: &str = "M5 5h14v14H5zM5 12l7-7M5 19L19 5M12 19l7-7";
const CANDIDATES: &str = "M5 6h2M11 6h2M17 6h2M5 12h2M11 12h2M17 12h2M5 18h2M11 18h2M17 18h2";
const MOVE: &str = "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3";
const ZOOM: &str = "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M20 20l-4.8-4.8M8 10.5h5M10.5 8v5";
const CROSS: &str = "M6 6l12 12M18 6L6 18";

/// The digits of a kind that is played with a pad.
#[component]
pub(in crate::ui) fn Pad(game: Game) -> impl IntoView {
    let key = move |digit: u8| {
        let press = move |_| {
            // The pad is all that a finger has, so a second press takes the digit away again.
            let is_written = game.cursor.get_untracked().is_some_and(|cell| game.digit(cell) == Some(digit));
            let is_alone = game.selection.read_untracked().len() < 2;
            if is_written && is_alone && !game.marking.get_untracked() {
                game.erase()
            } else {
                game.enter(digit, false)
            }
        };
        let placed = move || game.cells.read().iter().filter(|&&cell| cell == Some(digit)).count();
        view! {
            <button
                class="button"
                class:used-up=move || { placed() >= game.size }
                data-testid=testid::pad(digit)
                on:mousedown=|event| event.prevent_default()
                on:click=press
            >
                {digit}
            </button>
        }
    };
    (game.rules.entry() == Entry::Pad).then(|| {
        view! {
            <div class="pad" class:marking=game.marking role="group" aria-label="Digits" translate="no">
                {game.rules.digits().map(key).collect_view()}
            </div>
        }
        .into_any()
    })
}

/// The tools of the puzzle's kind, and then undo, redo and restart.
#[component]
pub(in crate::ui) fn Tools(game: Game) -> impl IntoView {
    let action = move |label, icon, testid, useful: fn(&Moves) -> bool, act: fn(Game)| {
        let useful = Signal::derive(move || useful(&game.moves.read()));
        view! { <Tool label icon testid useful on_press=move || act(game) /> }.into_any()
    };
    let switch = move |label, icon, testid, is_on: fn(Game) -> bool, act: fn(Game)| {
        let pressed = Signal::derive(move || is_on(game));
        view! { <Tool label icon testid pressed on_press=move || act(game) /> }.into_any()
    };
    let mut tools = match game.rules.entry() {
        Entry::Cycle => vec![],
        Entry::Pad => vec![
            switch("Notes", PENCIL, testid::PUZZLE_NOTES, |game| game.marking.get(), Game::toggle_marking),
            action("All notes", CANDIDATES, testid::PUZZLE_CANDIDATES, |_| true, Game::fill_candidates),
            action("Erase", ERASE, testid::PUZZLE_ERASE, |_| true, Game::erase),
        ],
        Entry::Paint => vec![
            switch(
                "Fill",
                FILL,
                testid::PUZZLE_FILL,
                |game| has_brush(game, false),
                |game| take_brush(game, false),
            ),
            switch(
                "Cross",
                CROSS,
                testid::PUZZLE_CROSS,
                |game| has_brush(game, true),
                |game| take_brush(game, true),
            ),
            switch("Move", MOVE, testid::PUZZLE_MOVE, |game| game.panning.get(), toggle_panning),
            switch("Zoom", ZOOM, testid::PUZZLE_ZOOM, |game| game.zoom.get() > FITTED, Game::toggle_zoom),
        ],
    };
    tools.push(action("Undo", UNDO, testid::PUZZLE_UNDO, Moves::can_undo, |game| game.edit(Moves::undo)));
    tools.push(action("Redo", REDO, testid::PUZZLE_REDO, Moves::can_redo, |game| game.edit(Moves::redo)));
    tools.push(action(
        "Restart",
        RESTART,
        testid::PUZZLE_RESTART,
        |moves| !moves.is_untouched(),
        Game::restart,
    ));
    view! { <div class="tools" role="group" aria-label="Tools">{tools}</div> }.into_any()
}

fn has_brush(game: Game, crossing: bool) -> bool {
    !game.panning.get() && game.marking.get() == crossing
}

fn take_brush(game: Game, crossing: bool) {
    game.panning.set(false);
    game.marking.set(crossing);
}

/// A grid that fits its frame has nowhere to move, so this zooms in too.
fn toggle_panning(game: Game) {
    let panning = !game.panning.get_untracked();
    if panning && game.zoom.get_untracked() == FITTED {
        game.toggle_zoom();
    }
    game.panning.set(panning);
}

/// A button that leaves the keyboard's focus where it is, whether it is clicked or runs out of use.
#[component]
fn Tool(
    label: &'static str,
    icon: &'static str,
    testid: &'static str,
    #[prop(into)] on_press: Callback<()>,
    #[prop(optional, into)] pressed: Option<Signal<bool>>,
    #[prop(optional, into)] useful: Option<Signal<bool>>,
) -> impl IntoView {
    view! {
        <button
            class="button tool"
            data-testid=testid
            aria-pressed=move || pressed.map(|pressed| pressed.get().to_string())
            aria-disabled=move || useful.map(|useful| (!useful.get()).to_string())
            on:mousedown=|event| event.prevent_default()
            on:click=move |_| on_press.run(())
        >
            <Icon path=icon />
            {label}
        </button>
    }
    .into_any()
}

/// The time played. It has no effect on the reward.
#[component]
pub(in crate::ui) fn Timer(game: Game) -> impl IntoView {
    // A puzzle solved on an earlier visit has no time to show.
    let unknown = move || game.solved.get() && game.seconds.get() == 0;
    view! {
        <span class="timer number" role="timer" aria-label="Time" translate="no" data-testid=testid::PUZZLE_TIMER hidden=unknown>
            <Icon path=CLOCK />
            {move || format::clock(game.seconds.get().into())}
        </span>
    }
}
