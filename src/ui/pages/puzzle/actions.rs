//! Submit, hint and skip.

use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use leptos::web_sys::HtmlElement;

use super::hint::HintButton;
use super::skip::{SkipButton, Skipping};
use crate::api::Done;
use crate::api::puzzles::{self, HintGiven, IssuedPuzzle, Verdict};
use crate::api::rewards::Paid;
use crate::puzzle::Fault;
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

/// Presses Submit, if it is on the page.
pub(super) fn press_submit() {
    if let Ok(Some(button)) = document().query_selector(".puzzle-actions > .primary") {
        button.unchecked_into::<HtmlElement>().click();
    }
}

#[component]
pub(super) fn Actions(
    game: Game,
    issued: Memo<IssuedPuzzle>,
    writes: Writes,
    skipping: Skipping,
) -> impl IntoView {
    let IssuedPuzzle { id, kind, difficulty, date, lesson, round, .. } = issued.get_untracked();
    // A lesson gives every move away. Only endless puzzles have another to skip to.
    let has_hints = lesson.is_empty() && round.as_ref().is_none_or(|round| round.hints);
    let can_skip = date.is_none() && lesson.is_empty() && round.is_none();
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

    view! {
        <div class="puzzle-actions">
            {has_hints.then(|| view! { <HintButton game issued writes /> })}
            {can_skip.then(|| view! { <SkipButton game skipping /> })}
            <WriteButton write=writes.submit on_click=submit testid=testid::PUZZLE_SUBMIT>
                "Submit"
            </WriteButton>
        </div>
    }
    .into_any()
}
