//! The buttons beside the grid, and the timer.

use leptos::prelude::*;

use super::game::Game;
use super::moves::Moves;
use crate::puzzle::Entry;
use crate::ui::components::hydrated::use_live;
use crate::ui::components::icon::{CLOCK, Icon};
use crate::ui::{format, testid};

const UNDO: &str = "M9 5l-5 5 5 5M4 10h10a5 5 0 0 1 0 10h-3";
const REDO: &str = "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3";
const RESTART: &str = "M4.5 4v5h5M4.8 9A8 8 0 1 1 4.3 14";
const ERASE: &str = "M9 5h11v14H9l-6-7zM11.5 9.5l5 5M16.5 9.5l-5 5";
const PENCIL: &str = "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5";
const FILL: &str = "M5 5h14v14H5zM5 12l7-7M5 19L19 5M12 19l7-7";
const CROSS: &str = "M6 6l12 12M18 6L6 18";

/// The digits of a kind that is played with a pad, or the two brushes of one that is painted.
#[component]
pub(in crate::ui) fn Pad(game: Game) -> impl IntoView {
    let live = use_live();
    let key = move |digit: u8| {
        let press = move |_| match game.cursor.get_untracked() {
            Some(cell) if game.marking.get_untracked() => game.note(cell, digit),
            Some(cell) => game.put(cell, Some(digit).filter(|_| game.digit(cell) != Some(digit))),
            None => {}
        };
        let placed = move || game.cells.read().iter().filter(|&&cell| cell == Some(digit)).count();
        view! {
            <button
                class="button"
                class:used-up=move || { placed() >= game.size }
                data-testid=testid::pad(digit)
                disabled=move || !live.get()
                on:mousedown=|event| event.prevent_default()
                on:click=press
            >
                {digit}
            </button>
        }
    };
    let brush = move |marking: bool, label, icon, testid| {
        let pressed = Signal::derive(move || game.marking.get() == marking);
        view! { <Tool label icon testid pressed on_press=move || game.marking.set(marking) /> }
    };
    match game.rules.entry() {
        Entry::Cycle => ().into_any(),
        Entry::Pad => view! {
            <div class="pad" class:marking=game.marking role="group" aria-label="Digits">
                {game.rules.digits().map(key).collect_view()}
            </div>
        }
        .into_any(),
        Entry::Paint => view! {
            <div class="brushes" role="group" aria-label="Brush">
                {brush(false, "Fill", FILL, testid::PUZZLE_FILL)}
                {brush(true, "Cross", CROSS, testid::PUZZLE_CROSS)}
            </div>
        }
        .into_any(),
    }
}

/// Undo, redo and restart, after the tools that go with a pad.
#[component]
pub(in crate::ui) fn Tools(game: Game) -> impl IntoView {
    let tool = move |label, icon, testid, useful: fn(&Moves) -> bool, act: fn(Game)| {
        let useful = Signal::derive(move || useful(&game.moves.read()));
        view! { <Tool label icon testid useful on_press=move || act(game) /> }
    };
    let pad_tools = (game.rules.entry() == Entry::Pad).then(|| {
        let toggle = move || game.marking.update(|marking| *marking = !*marking);
        let erase = move || game.cursor.get_untracked().into_iter().for_each(|cell| game.put(cell, None));
        view! {
            <Tool label="Notes" icon=PENCIL testid=testid::PUZZLE_NOTES pressed=game.marking on_press=toggle />
            <Tool label="Erase" icon=ERASE testid=testid::PUZZLE_ERASE on_press=erase />
        }
    });
    view! {
        <div class="tools" role="group" aria-label="Tools">
            {pad_tools}
            {tool("Undo", UNDO, testid::PUZZLE_UNDO, Moves::can_undo, |game| game.edit(Moves::undo))}
            {tool("Redo", REDO, testid::PUZZLE_REDO, Moves::can_redo, |game| game.edit(Moves::redo))}
            {tool("Restart", RESTART, testid::PUZZLE_RESTART, |moves| !moves.is_untouched(), Game::restart)}
        </div>
    }
    .into_any()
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
    let live = use_live();
    view! {
        <button
            class="button tool"
            data-testid=testid
            disabled=move || !live.get()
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
        <span class="timer number" role="timer" aria-label="Time" data-testid=testid::PUZZLE_TIMER hidden=unknown>
            <Icon path=CLOCK />
            {move || format::clock(game.seconds.get().into())}
        </span>
    }
}
