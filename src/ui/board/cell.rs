//! One cell of the grid.

use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use leptos::web_sys::{Event, HtmlElement};

use super::game::Game;
use super::moves::Square;
use crate::puzzle::{Entry, place};
use crate::ui::testid;

const ID_PREFIX: &str = "cell-";

pub(super) fn element(cell: usize) -> Option<HtmlElement> {
    by_id(&format!("{ID_PREFIX}{cell}"))
}

pub(super) fn by_id(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

/// The cell that an event happened on.
pub(super) fn target(event: &Event) -> Option<usize> {
    event.target()?.dyn_into::<HtmlElement>().ok()?.id().strip_prefix(ID_PREFIX)?.parse().ok()
}

/// All that a cell shows. It is redrawn only when this changes.
#[derive(Clone, PartialEq)]
struct Look {
    square: Square,
    class: String,
    label: String,
    selected: bool,
    tab_stop: bool,
    /// The length of the run that is being painted, if it ends here.
    drag_length: Option<String>,
}

fn look(game: Game, cell: usize) -> Look {
    let (moves, advice, cursor) = (game.moves.read(), game.advice.read(), game.cursor.get());
    let (square, entry) = (moves.squares()[cell], game.rules.entry());
    let advice = advice.as_ref();
    let given = moves.is_given(cell);
    // Where lines have clues, a fault is shown on the clue: it is the line's, not one cell's.
    let broken = entry != Entry::Paint && game.faults.read().iter().any(|fault| fault.cells.contains(&cell));
    let pointed_at = advice.is_some_and(|advice| advice.points_at(cell));
    let highlighted = advice.is_some_and(|advice| advice.highlights(cell));
    let in_selection = game.selection.read().contains(&cell);
    let guide = cursor.filter(|_| entry == Entry::Pad);
    let block = game.rules.block(game.size);

    let classes = [
        (true, "cell"),
        (square.digit == Some(0), "zero"),
        (square.digit == Some(1), "one"),
        (given, "given"),
        (broken, "broken"),
        (pointed_at, "pointed-at"),
        (highlighted, "evidence"),
        (in_selection, "in-selection"),
        (guide.is_some_and(|cursor| game.are_related(cursor, cell)), "related"),
        (
            square.digit.is_some() && guide.is_some_and(|at| moves.squares()[at].digit == square.digit),
            "alike",
        ),
        ((cell % game.size).is_multiple_of(block), "block-left"),
        ((cell / game.size).is_multiple_of(block), "block-top"),
    ];
    let contents = match (square.digit, entry) {
        (Some(0), Entry::Paint) => "crossed out".into(),
        (Some(_), Entry::Paint) => "filled".into(),
        (Some(digit), _) => digit.to_string(),
        (None, _) if square.notes == 0 => "empty".into(),
        (None, _) => notes(square).fold("notes".into(), |text, digit| format!("{text} {digit}")),
    };
    let place = place(cell, game.size);
    let label = [
        (true, contents.as_str()),
        (given, "given"),
        (broken, "breaks a rule"),
        (pointed_at, "marked"),
        (highlighted, "highlighted"),
        (true, place.as_str()),
    ];
    Look {
        square,
        class: join(&classes, " "),
        label: join(&label, ", "),
        selected: cursor == Some(cell) || in_selection,
        drag_length: game.drag.get().filter(|&(end, _)| end == cell).map(|(_, length)| length.to_string()),
        tab_stop: cursor.unwrap_or(0) == cell,
    }
}

fn join(parts: &[(bool, &str)], separator: &str) -> String {
    parts.iter().filter(|(applies, _)| *applies).map(|&(_, part)| part).collect::<Vec<_>>().join(separator)
}

fn notes(square: Square) -> impl Iterator<Item = u8> {
    (1..10).filter(move |digit| square.notes >> digit & 1 == 1)
}

#[component]
pub(super) fn GridCell(game: Game, cell: usize) -> impl IntoView {
    let look = Memo::new(move |_| look(game, cell));
    let contents = move || {
        let square = look.read().square;
        match square.digit {
            _ if game.rules.entry() == Entry::Paint => ().into_any(),
            Some(digit) => view! { <span class="digit">{digit}</span> }.into_any(),
            None => notes(square)
                .map(|digit| view! { <span class="note" data-digit=digit>{digit}</span> })
                .collect_view()
                .into_any(),
        }
    };

    view! {
        <div
            role="gridcell"
            id=format!("{ID_PREFIX}{cell}")
            data-testid=testid::cell(cell)
            class=move || look.read().class.clone()
            aria-label=move || look.read().label.clone()
            aria-selected=move || look.read().selected.to_string()
            aria-readonly=game.moves.read_untracked().is_given(cell).then_some("true")
            data-length=move || look.read().drag_length.clone()
            tabindex=move || if look.read().tab_stop { "0" } else { "-1" }
        >
            {contents}
        </div>
    }
    .into_any()
}
