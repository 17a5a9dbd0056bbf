//! The Hint button: it buys a hint, and then reveals it a step at a time for free.

use leptos::prelude::*;

use super::actions::Writes;
use crate::api::Points;
use crate::api::progress::read_squares;
use crate::api::puzzles::{self, IssuedPuzzle, price_of_hint};
use crate::puzzle::write_cells;
use crate::ui::board::Game;
use crate::ui::data::write::WriteButton;
use crate::ui::testid;

#[component]
pub(super) fn HintButton(game: Game, issued: Memo<IssuedPuzzle>, writes: Writes) -> impl IntoView {
    // A reply is about the grid that was sent, and the player may have played on since.
    let sent = StoredValue::new(None);
    // How many hints had been charged when the board was last given one.
    let shown = StoredValue::new(0_u32);
    // The latest reply's count of hints, price and findings, which stand in until the puzzle has been read again.
    let replied = RwSignal::new((0_u32, Points::ZERO, Vec::new()));

    let press = move || {
        game.dismiss_notice();
        if untrack(|| game.hint_steps_left()).is_some() {
            return game.advance_hint();
        }
        let cells = game.cells.get_untracked();
        writes.fresh().hint.send(puzzles::hint(&issued.get_untracked().id, write_cells(&cells)));
        sent.set_value(Some(cells));
    };
    writes.hint.on_saved(move |given| {
        shown.set_value(given.hints);
        replied.set((given.hints, given.hint_price, given.findings));
        game.show_hint(given.hint, sent.get_value().unwrap_or_else(|| game.cells.get_untracked()));
    });
    // A hint that was bought before a reload, or on another device, comes with the puzzle.
    Effect::new(move || {
        let issued = issued.get();
        if let Some(hint) = issued.hint.filter(|_| issued.hints > shown.get_value()) {
            let saved = read_squares(&game.puzzle.read_value(), &issued.progress.grid).unwrap_or_default();
            shown.set_value(issued.hints);
            game.show_hint(hint, saved.iter().map(|square| square.digit).collect());
        }
    });

    let label = move || {
        String::from(match game.hint_steps_left() {
            None => "Hint",
            Some(0) => "Again",
            Some(1) => "Answer",
            Some(_) => "Explain",
        })
    };
    let price = move || {
        let (issued, cells) = (issued.read(), game.cells.read());
        let price = match &*replied.read() {
            (hints, price, findings) if *hints > issued.hints => price_of_hint(*price, findings, &cells),
            _ => price_of_hint(issued.hint_price, &issued.findings, &cells),
        };
        if price == Points::ZERO { "free".to_owned() } else { format!("−{}", price.0) }
    };
    let is_right = Signal::derive(move || game.is_right());
    view! {
        <WriteButton write=writes.hint on_click=press testid=testid::PUZZLE_HINT class="button" disabled=is_right>
            {label}
            " "
            <small>{price}</small>
        </WriteButton>
    }
    .into_any()
}
