//! The selected cells, and writing digits and pencil marks in them.

use leptos::prelude::*;

use super::game::Game;
use super::moves::Square;

impl Game {
    /// Moves the cursor, and lets go of any other selected cell.
    pub(super) fn select_only(self, cell: usize) {
        self.selection.set(vec![]);
        self.focus(cell);
    }

    /// Adds a cell to those that are selected.
    pub(super) fn select_too(self, cell: usize) {
        let mut selection = self.selected();
        if !selection.contains(&cell) {
            selection.push(cell);
            self.selection.set(selection);
        }
    }

    fn selected(self) -> Vec<usize> {
        let selection = self.selection.get_untracked();
        if selection.is_empty() { Vec::from_iter(self.cursor.get_untracked()) } else { selection }
    }

    /// Enters a digit in the selected cells. Several cells take it as a pencil mark, and so does one while
    /// Notes is on, unless it is the digit that a hint has just given.
    pub(super) fn enter(self, digit: u8, pencil: bool) {
        let selected = self.selected();
        match selected[..] {
            [cell] if !pencil && (!self.marking.get_untracked() || self.is_hinted(cell, digit)) => {
                self.put(cell, Some(digit));
            }
            _ => self.toggle_note(&selected, digit),
        }
    }

    /// Pencils a digit into the empty ones of `cells`, or rubs it out if they all have it.
    fn toggle_note(self, cells: &[usize], digit: u8) {
        let mark = 1 << digit;
        let lacks_it = |square: Square| square.digit.is_none() && square.notes & mark == 0;
        let is_missing = cells.iter().any(|&cell| lacks_it(self.moves.read_untracked().squares()[cell]));
        let change = |cell, square: Square| match square.digit {
            None if cells.contains(&cell) => Square {
                notes: if is_missing { square.notes | mark } else { square.notes & !mark },
                ..square
            },
            _ => square,
        };
        self.edit(|moves| moves.play(&change));
    }

    /// Clears the selected cells.
    pub(super) fn erase(self) {
        let selected = self.selected();
        let change = |cell, square| if selected.contains(&cell) { Square::default() } else { square };
        self.edit(|moves| moves.play(&change));
    }

    /// Pencils into each empty cell every digit that its row, column and box allow. A cell that has pencil
    /// marks only loses those that are ruled out, since the player may have worked for the rest.
    pub(super) fn fill_candidates(self) {
        let cells = self.cells.get_untracked();
        let every_digit = self.rules.digits().fold(0, |marks, digit| marks | 1 << digit);
        let change = |cell, square: Square| {
            if square.digit.is_some() {
                return square;
            }
            let seen = (0..cells.len())
                .filter(|&other| self.are_related(cell, other))
                .filter_map(|other| cells[other]);
            let before = if square.notes == 0 { every_digit } else { square.notes };
            Square { notes: seen.fold(before, |marks, digit| marks & !(1 << digit)), ..square }
        };
        self.edit(|moves| moves.play(&change));
    }
}
