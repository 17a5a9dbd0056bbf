//! The grid, with a clue beside each line if the puzzle has them.

use leptos::ev::FocusEvent;
use leptos::prelude::*;

use super::cell::{self, GridCell};
use super::early_input::reload_for_waiting_input;
use super::game::Game;
use super::pointer::Pointer;
use super::zoom::FRAME_ID;
use crate::puzzle::{ClueState, Entry};

#[component]
pub(in crate::ui) fn Grid(game: Game) -> impl IntoView {
    let Game { size, rules, .. } = game;
    reload_for_waiting_input();
    let puzzle = game.puzzle.get_value();
    let states = Memo::new(move |_| game.puzzle.read_value().clue_states(&game.cells.read()));
    let clue = move |line, runs: &Vec<u8>| view! { <Clue game states line runs=runs.clone() /> };

    let top = (!puzzle.columns.is_empty()).then(|| {
        let clues = puzzle.columns.iter().enumerate().map(|(column, runs)| clue(size + column, runs));
        view! {
            <div role="row" class="clues">
                <div role="columnheader" class="corner">
                    <span class="visually-hidden">"Clues"</span>
                </div>
                {clues.collect_view()}
            </div>
        }
    });
    let row = |row: usize| {
        let cells = (row * size..(row + 1) * size).map(|cell| view! { <GridCell game cell /> });
        view! {
            <div role="row" class="cells">
                {puzzle.rows.get(row).map(|runs| clue(row, runs))}
                {cells.collect_view()}
            </div>
        }
    };
    let entry = match rules.entry() {
        Entry::Cycle => "cycle",
        Entry::Pad => "pad",
        Entry::Paint => "paint",
    };
    let pointer = Pointer::new(game);
    let follow_focus = move |event: FocusEvent| {
        let cell = cell::target(&event);
        if !cell.is_some_and(|cell| game.selection.read_untracked().contains(&cell)) {
            game.selection.set(vec![]);
        }
        game.cursor.set(cell);
    };

    view! {
        <div id=FRAME_ID class="grid-frame">
            <div
                role="grid"
                class="grid"
                class:solved=game.solved
                class:panning=game.panning
                translate="no"
                data-entry=entry
                data-testid=crate::ui::testid::PUZZLE_GRID
                aria-label=format!("{}, {size} by {size}", rules.title())
                aria-multiselectable=(rules.entry() == Entry::Pad).then_some("true")
                on:focusin=follow_focus
                on:click=move |event| pointer.click(&event)
                on:contextmenu=move |event| event.prevent_default()
                on:pointerdown=move |event| pointer.down(&event)
                on:pointermove=move |event| pointer.moved(&event)
                on:pointerup=move |event| pointer.up(&event)
                on:pointercancel=move |event| pointer.cancel(&event)
                on:touchmove=move |event| pointer.touch_move(&event)
            >
                {top}
                {(0..size).map(row).collect_view()}
            </div>
        </div>
    }
    .into_any()
}

/// The run lengths of one line. Rows are counted first, then columns.
#[component]
fn Clue(game: Game, states: Memo<Vec<ClueState>>, line: usize, runs: Vec<u8>) -> impl IntoView {
    let size = game.size;
    let state = Memo::new(move |_| match states.read()[line] {
        ClueState::Open => "open",
        ClueState::Met => "met",
        ClueState::Broken => "broken",
    });
    let current = move || game.cursor.get().is_some_and(|at| line == at / size || line == size + at % size);
    let numbers = runs.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");

    view! {
        <div
            role=if line < size { "rowheader" } else { "columnheader" }
            class="clue"
            class:current=current
            data-state=state
            aria-label=move || format!("{numbers}, {}", state.get())
        >
            {runs.into_iter().map(|run| view! { <span>{run}" "</span> }).collect_view()}
        </div>
    }
    .into_any()
}
