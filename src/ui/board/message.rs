//! The line under the grid.

use leptos::prelude::*;

use super::game::Game;
use crate::puzzle::Entry;
use crate::ui::testid;

/// The most useful thing to say, and its tone.
fn say(game: Game) -> (&'static str, String) {
    let (cells, faults, advice) = (game.cells.read(), game.faults.read(), game.advice.read());
    let at_cursor = game.cursor.get().and_then(|at| faults.iter().find(|fault| fault.cells.contains(&at)));
    match (advice.as_ref(), at_cursor.or(faults.first())) {
        _ if game.solved.get() || game.submitted.get() => ("ok", "That is the solution.".into()),
        _ if let Some(notice) = game.notice.get() => ("hint", notice.into()),
        _ if game.is_right() => ("ok", "Every rule holds. Submit it!".into()),
        // A rule broken since the advice was given is the newer news.
        (Some(advice), fault) if fault.is_none() || advice.grid == *cells => {
            (if advice.refusal { "error" } else { "hint" }, advice.text().into())
        }
        (_, Some(fault)) => ("broken", fault.message.clone()),
        _ => ("plain", how_to_enter(game).into()),
    }
}

fn how_to_enter(game: Game) -> &'static str {
    match (game.rules.entry(), game.marking.get()) {
        (Entry::Cycle, _) => "Press an empty cell for a 0, and again for a 1.",
        (Entry::Pad, _) if game.selection.read().len() > 1 => {
            "A digit is pencilled into every selected cell."
        }
        (Entry::Paint, _) if game.panning.get() => {
            "Drag to move the grid. Two fingers do that with any brush."
        }
        (Entry::Pad, false) => "Choose a cell, then its digit.",
        (Entry::Pad, true) => "Choose a cell, then the digits to pencil in.",
        (Entry::Paint, false) => "Press or drag to fill cells.",
        (Entry::Paint, true) => "Press or drag to cross cells out.",
    }
}

/// A hint, a broken rule or a word on the controls. Screen readers read it as it changes.
#[component]
pub(in crate::ui) fn Message(game: Game) -> impl IntoView {
    let said = Memo::new(move |_| say(game));
    view! {
        <div class="board-message" role="status" data-testid=testid::PUZZLE_MESSAGE>
            <p data-tone=move || said.read().0>{move || said.read().1.clone()}</p>
        </div>
    }
    .into_any()
}
