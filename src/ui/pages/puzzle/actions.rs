//! Submit, hint and skip.

use leptos::prelude::*;

use super::skip::{SkipButton, Skipping};
use crate::api::Done;
use crate::api::puzzles::{self, HintGiven, IssuedPuzzle, Verdict};
use crate::api::rewards::Paid;
use crate::puzzle::{Fault, write_cells};
use crate::ui::board::Game;
use crate::ui::data::write::{WriteButton, Writer, use_write, withdraw};
use crate::ui::pages::next::puzzle_name;
use crate::ui::testid;

/// The page's writes.
#[derive(Clone, Copy)]
pub(super) struct Writes {
    pub submit: Writer<Verdict>,
    pub hint: Writer<HintGiven>,
    pub skip: Writer<Done>,
    pub claim: Writer<Paid>,
    /// Follows the right answer, also once the page has gone on to report on the claim.
    pub solution: Writer<Verdict>,
}

impl Writes {
    pub fn new() -> Self {
        Self {
            submit: use_write(),
            hint: use_write(),
            skip: use_write(),
            claim: use_write(),
            solution: use_write(),
        }
    }

    /// Makes room for a new write, since the page reports on one at a time. The tray follows any other.
    pub fn fresh(self) -> Self {
        self.submit.reset();
        self.hint.reset();
        self.skip.reset();
        self.claim.reset();
        self
    }
}

#[component]
pub(super) fn Actions(
    game: Game,
    issued: Memo<IssuedPuzzle>,
    writes: Writes,
    skipping: Skipping,
) -> impl IntoView {
    let IssuedPuzzle { id, kind, difficulty, date, .. } = issued.get_untracked();
    let id = StoredValue::new(id);
    // A reply is about the grid that was sent, and the player may have played on since.
    let sent = StoredValue::new(None);
    let sent_grid = move || sent.get_value().unwrap_or_else(|| game.cells.get_untracked());

    let name = StoredValue::new(puzzle_name(kind, difficulty, date.is_some()));
    let submission = move || puzzles::submit(&id.read_value(), game.answer()).named(&name.read_value());
    let submit = move || {
        let cells = game.cells.get_untracked();
        let open = game.puzzle.read_value().finish(&cells).iter().filter(|cell| cell.is_none()).count();
        if open == 0 {
            sent.set_value(Some(cells));
            if game.is_right() {
                // A hint that is still waiting for a connection would cost points and help with nothing.
                withdraw(&puzzles::hint(&id.read_value(), String::new()).path);
            }
            writes.fresh().submit.send(submission());
        } else {
            let message =
                format!("Not yet: {open} {} still empty.", if open == 1 { "cell is" } else { "cells are" });
            let empty = (0..cells.len()).filter(|&cell| cells[cell].is_none()).collect();
            game.show_fault(Fault { message, cells: empty }, cells);
        }
    };
    writes.submit.watch(submission);
    writes.submit.on_saved(move |Verdict { attempts, fault, .. }| {
        if let Some(Fault { message, cells }) = fault {
            let message = format!("Attempt {attempts} is not right. {message}");
            game.show_fault(Fault { message, cells }, sent_grid());
        }
    });

    let hint = move || {
        sent.set_value(Some(game.cells.get()));
        writes.fresh().hint.send(puzzles::hint(&id.read_value(), write_cells(&game.cells.read())));
    };
    writes.hint.on_saved(move |given| game.show_hint(given.hint, sent_grid()));
    let is_right = Memo::new(move |_| game.is_right());

    view! {
        <div class="puzzle-actions">
            <WriteButton write=writes.hint on_click=hint testid=testid::PUZZLE_HINT class="button" disabled=is_right>
                "Hint"
                <small>"−10%"</small>
            </WriteButton>
            // There is no other daily puzzle to skip to.
            {date.is_none().then(|| view! { <SkipButton game skipping /> })}
            <WriteButton write=writes.submit on_click=submit testid=testid::PUZZLE_SUBMIT>
                "Submit"
            </WriteButton>
        </div>
    }
    .into_any()
}
