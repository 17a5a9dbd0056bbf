//! Playing with a keyboard.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::cell;
use super::game::Game;
use super::moves::Moves;
use crate::puzzle::Entry;

/// Handles a key pressed on the grid or on one of its controls.
pub(in crate::ui) fn on_key(game: Game, event: &KeyboardEvent) {
    if !event.alt_key() && act(game, event).is_some() {
        event.prevent_default();
    }
}

/// None, if the key is not the board's.
fn act(game: Game, event: &KeyboardEvent) -> Option<()> {
    let (key, shift, entry) = (event.key().to_ascii_lowercase(), event.shift_key(), game.rules.entry());
    let focused = cell::target(event);
    let cell = focused.or(game.cursor.get_untracked());
    match (event.ctrl_key() || event.meta_key(), key.as_str()) {
        (true, "z") if shift => game.edit(Moves::redo),
        (true, "z") | (false, "u") => game.edit(Moves::undo),
        (true, "y") | (false, "r") => game.edit(Moves::redo),
        (true, _) => return None,
        (_, "n") if entry != Entry::Cycle => game.marking.update(|marking| *marking = !*marking),
        (_, "backspace" | "delete" | ".") => game.put(cell?, None),
        (_, "0") if entry == Entry::Pad => game.put(cell?, None),
        (_, "x") if entry == Entry::Paint => game.put(cell?, (game.digit(cell?) != Some(0)).then_some(0)),
        (_, " " | "enter") if entry == Entry::Pad => focused.map(|_| game.marking.update(|on| *on = !*on))?,
        (_, " " | "enter") => game.put(focused?, game.pressed(focused?, shift)),
        _ => match step(cell.unwrap_or(0), game.size, &key) {
            Some(next) => {
                if shift && entry == Entry::Paint && key.starts_with("arrow") {
                    game.put(next, game.digit(cell?));
                }
                game.focus(next);
            }
            None => type_digit(game, cell?, event)?,
        },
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

/// A typed digit is always set, never toggled, so it does not matter what a click left in the cell.
fn type_digit(game: Game, cell: usize, event: &KeyboardEvent) -> Option<()> {
    // Some layouts need Shift for a digit, so only Shift that makes a symbol means a pencil mark.
    let typed = event.key().parse::<u8>().ok();
    let shifted = || event.code().strip_prefix("Digit").filter(|_| event.shift_key())?.parse().ok();
    let digit = typed.or_else(shifted).filter(|digit| game.rules.digits().contains(digit))?;
    if game.rules.entry() == Entry::Pad && (typed.is_none() || game.marking.get_untracked()) {
        game.note(cell, digit);
    } else {
        game.put(cell, Some(digit));
    }
    Some(())
}
