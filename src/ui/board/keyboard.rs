//! Playing with a keyboard.

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;

use super::cell;
use super::game::Game;
use super::moves::Moves;
use crate::puzzle::Entry;

/// Takes keys for the board wherever the focus is, so that they work on arrival. Enter on a finished grid
/// calls `submit`.
pub(in crate::ui) fn listen_for_keys(game: Game, submit: fn()) {
    Effect::new(move || {
        let listener = window_event_listener(ev::keydown, move |event| {
            let is_for_board =
                !event.alt_key() && !game.solved.get_untracked() && !has("dialog[open], input:focus");
            if is_for_board && act(game, &event, submit).is_some() {
                event.prevent_default();
            }
        });
        on_cleanup(move || listener.remove());
    });
}

fn has(selector: &str) -> bool {
    matches!(document().query_selector(selector), Ok(Some(_)))
}

/// None, if the key is not the board's.
fn act(game: Game, event: &KeyboardEvent, submit: fn()) -> Option<()> {
    let (key, shift, entry) = (name_of(event), event.shift_key(), game.rules.entry());
    let is_command = event.ctrl_key() || event.meta_key();
    let cursor = game.cursor.get_untracked();
    if let Some((digit, pencil)) = digit_of(event).filter(|_| !is_command) {
        return type_digit(game, cursor?, digit, pencil);
    }
    match (is_command, key.as_str()) {
        (true, "z") if shift => game.edit(Moves::redo),
        (true, "z") | (false, "u") => game.edit(Moves::undo),
        (true, "y") | (false, "r") => game.edit(Moves::redo),
        (true, _) => return None,
        (_, "n") if entry != Entry::Cycle => game.toggle_marking(),
        (_, "a") if entry == Entry::Pad => game.fill_candidates(),
        (_, "backspace" | "delete" | ".") => game.erase(),
        (_, "x") if entry == Entry::Paint => game.put(cursor?, (game.digit(cursor?) != Some(0)).then_some(0)),
        // These two press a button or follow a link that has the focus.
        (_, " " | "enter") if has(":is(a, button, summary):focus") => return None,
        (_, "enter") if untrack(|| game.is_finished()) => submit(),
        (_, " " | "enter") if entry == Entry::Pad => cell::target(event).map(|_| game.toggle_marking())?,
        (_, " " | "enter") => game.put(cursor?, game.pressed(cursor?, shift)),
        _ => {
            let next = step(cursor.unwrap_or(0), game.size, &key)?;
            match (cursor, entry) {
                (None, _) => game.focus(0),
                (Some(_), Entry::Pad) if shift => {
                    game.select_too(next);
                    game.focus(next);
                }
                (Some(cell), Entry::Paint) if shift && key.starts_with("arrow") => {
                    game.put(next, game.digit(cell));
                    game.focus(next);
                }
                _ => game.select_only(next),
            }
        }
    }
    Some(())
}

/// The key's name in lower case. On a layout without Latin letters, it is the letter of the key's position.
fn name_of(event: &KeyboardEvent) -> String {
    let (key, code) = (event.key(), event.code());
    code.strip_prefix("Key").filter(|_| !key.is_ascii()).unwrap_or(&key).to_ascii_lowercase()
}

/// The digit of a key, and whether Shift makes it a pencil mark.
///
/// A key counts by its position too, because the top row of a French keyboard types `é` for 2, and the
/// number pad reports arrows when Shift is held.
fn digit_of(event: &KeyboardEvent) -> Option<(u8, bool)> {
    let (typed, code) = (event.key().parse::<u8>().ok(), event.code());
    if let Some(digit) = code.strip_prefix("Numpad").and_then(|name| name.parse().ok()) {
        // Windows hides that Shift, but with Num Lock on nothing else turns a digit into an arrow.
        let hidden_shift = typed.is_none() && event.get_modifier_state("NumLock");
        return Some((digit, event.shift_key() || hidden_shift));
    }
    match typed {
        // Where a layout needs Shift to type the digit, Shift does not mean a pencil mark.
        Some(digit) => Some((digit, false)),
        None => Some((code.strip_prefix("Digit")?.parse().ok()?, event.shift_key())),
    }
}

/// A typed digit is always set, never toggled, so it does not matter what a click left in the cell.
fn type_digit(game: Game, cell: usize, digit: u8, pencil: bool) -> Option<()> {
    match game.rules.entry() {
        Entry::Pad if digit == 0 => game.erase(),
        _ if !game.rules.digits().contains(&digit) => return None,
        Entry::Pad => game.enter(digit, pencil),
        Entry::Cycle | Entry::Paint => game.put(cell, Some(digit)),
    }
    Some(())
}

/// Where a key moves the cursor. It stops at the edges.
fn step(cell: usize, size: usize, key: &str) -> Option<usize> {
    let (row, column, last) = (cell / size, cell % size, size - 1);
    let (row, column) = match key {
        "arrowleft" => (row, column.saturating_sub(1)),
        "arrowright" => (row, last.min(column + 1)),
        "arrowup" => (row.saturating_sub(1), column),
        "arrowdown" => (last.min(row + 1), column),
        "home" => (row, 0),
        "end" => (row, last),
        _ => return None,
    };
    Some(row * size + column)
}
