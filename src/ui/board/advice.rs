//! What the board is telling the player: a hint, the next move of a lesson, or why an answer was not taken.

use leptos::prelude::*;

use super::game::Game;
use crate::puzzle::{Cell, Fault, Hint, HintStep};

/// Something said about the grid, with the cells to show.
#[derive(Clone, PartialEq)]
pub(super) struct Advice {
    pub hint: Hint,
    /// The grid that it was said about.
    pub grid: Vec<Cell>,
    /// Which of the hint's steps is shown.
    pub step: usize,
    /// Whether it is why an answer was not taken, and not a hint.
    pub refusal: bool,
}

impl Advice {
    pub fn new(hint: Hint, grid: Vec<Cell>) -> Self {
        Self { hint, grid, step: 0, refusal: false }
    }

    /// Whether the player has yet to act on it.
    pub fn stands(&self, cells: &[Cell]) -> bool {
        match self.hint.digit {
            Some(digit) => self.hint.cells.iter().any(|&cell| cells.get(cell) != Some(&Some(digit))),
            None if self.hint.cells.is_empty() => self.grid == cells,
            None => self.hint.cells.iter().all(|&cell| cells.get(cell) == self.grid.get(cell)),
        }
    }

    pub fn text(&self) -> &str {
        self.shown().map_or(&self.hint.message, |step| &step.text)
    }

    pub fn highlights(&self, cell: usize) -> bool {
        self.shown().is_some_and(|step| step.cells.contains(&cell))
    }

    /// The cells to change are shown only with the last step, which is the answer.
    pub fn points_at(&self, cell: usize) -> bool {
        self.steps_left() == 0 && self.hint.cells.contains(&cell)
    }

    fn shown(&self) -> Option<&HintStep> {
        self.hint.steps.get(self.step)
    }

    fn steps_left(&self) -> usize {
        self.hint.steps.len().saturating_sub(self.step + 1)
    }
}

impl Game {
    /// Shows a hint about `grid` from its first step, until it is followed.
    pub fn show_hint(self, hint: Hint, grid: Vec<Cell>) {
        self.latest_refusal.set(None);
        self.latest_hint.set(Some(Advice::new(hint, grid)));
    }

    /// Says why `grid` was not taken, until one of the cells to look at changes.
    pub fn show_fault(self, Fault { message, cells }: Fault, grid: Vec<Cell>) {
        let hint = Hint { message, cells, ..Hint::default() };
        self.dismiss_notice();
        self.latest_refusal.set(Some(Advice { refusal: true, ..Advice::new(hint, grid) }));
    }

    /// Makes room under the grid for something that the player has asked for.
    pub fn dismiss_notice(self) {
        self.notice.set(None);
    }

    /// How many steps of the present hint are still to be shown. None, if there is no hint left to follow,
    /// so that the server must be asked.
    pub fn hint_steps_left(self) -> Option<usize> {
        let cells = self.cells.read();
        self.latest_hint.read().as_ref().filter(|advice| advice.stands(&cells)).map(Advice::steps_left)
    }

    /// Shows the hint's next step, or its first again after the last. The answer takes the cursor.
    pub fn advance_hint(self) {
        let Some(mut advice) = self.latest_hint.get_untracked() else { return };
        advice.step = if advice.steps_left() == 0 { 0 } else { advice.step + 1 };
        if let Some(&cell) = advice.hint.cells.first().filter(|_| advice.steps_left() == 0) {
            self.select_only(cell);
        }
        self.latest_refusal.set(None);
        self.latest_hint.set(Some(advice));
    }

    /// Whether a hint is telling the player to put `digit` in `cell`.
    pub(super) fn is_hinted(self, cell: usize, digit: u8) -> bool {
        let advice = self.advice.read_untracked();
        advice.as_ref().is_some_and(|advice| advice.points_at(cell) && advice.hint.digit == Some(digit))
    }
}
