//! The state of a puzzle being played.

use leptos::prelude::*;

use super::advice::Advice;
use super::moves::{Moves, Square};
use super::zoom::FITTED;
use crate::puzzle::{Cell, Entry, Fault, Hint, Puzzle, Rules, write_cells};

/// A handle on one puzzle in play.
#[derive(Clone, Copy)]
pub(in crate::ui) struct Game {
    pub rules: &'static dyn Rules,
    pub size: usize,
    pub puzzle: StoredValue<Puzzle>,
    /// The digits on the grid.
    pub cells: Memo<Vec<Cell>>,
    /// Whether the answer has been accepted. The grid is then fixed.
    pub solved: RwSignal<bool>,
    /// Whether the right answer is waiting for a connection. The grid is fixed unless it is cancelled.
    pub submitted: RwSignal<bool>,
    pub(super) moves: RwSignal<Moves>,
    pub(super) faults: Memo<Vec<Fault>>,
    pub(super) advice: Memo<Option<Advice>>,
    /// The cell that keys act on.
    pub(super) cursor: RwSignal<Option<usize>>,
    /// The selected cells, if there are several.
    pub(super) selection: RwSignal<Vec<usize>>,
    /// The last cell and the length of a run that is being painted.
    pub(super) drag: RwSignal<Option<(usize, usize)>>,
    /// How far the grid is enlarged, in thousandths.
    pub(super) zoom: RwSignal<u32>,
    /// Whether a drag moves the grid and does not paint.
    pub(super) panning: RwSignal<bool>,
    /// Whether entries are pencil marks or crosses.
    pub(super) marking: RwSignal<bool>,
    /// News about the grid, which comes before anything else that there is to say.
    pub(super) notice: RwSignal<Option<&'static str>>,
    /// The time since the player was first sent the grid.
    pub(super) seconds: RwSignal<u32>,
    pub(super) latest_hint: RwSignal<Option<Advice>>,
    pub(super) latest_refusal: RwSignal<Option<Advice>>,
}

impl Game {
    /// The moves of a `lesson` are shown one after another, without being asked for.
    pub fn new(puzzle: Puzzle, lesson: Vec<Hint>) -> Self {
        let (rules, size) = (puzzle.kind.rules(), puzzle.size);
        let moves = RwSignal::new(Moves::new(puzzle.given_cells()));
        let lesson: Vec<_> = lesson.into_iter().map(|hint| Advice::new(hint, puzzle.given_cells())).collect();
        let puzzle = StoredValue::new(puzzle);
        let cells =
            Memo::new(move |_| moves.read().squares().iter().map(|square| square.digit).collect::<Vec<_>>());
        let (latest_hint, latest_refusal) = (RwSignal::new(None::<Advice>), RwSignal::new(None::<Advice>));
        let advice = Memo::new(move |_| {
            let (refusal, hint, cells) = (latest_refusal.read(), latest_hint.read(), cells.read());
            refusal.iter().chain(hint.iter()).chain(&lesson).find(|advice| advice.stands(&cells)).cloned()
        });
        Self {
            rules,
            size,
            puzzle,
            cells,
            moves,
            latest_hint,
            latest_refusal,
            faults: Memo::new(move |_| puzzle.read_value().faults(&cells.read())),
            advice,
            solved: RwSignal::new(false),
            submitted: RwSignal::new(false),
            cursor: RwSignal::new(None),
            selection: RwSignal::new(vec![]),
            drag: RwSignal::new(None),
            zoom: RwSignal::new(FITTED),
            panning: RwSignal::new(false),
            marking: RwSignal::new(false),
            notice: RwSignal::new(None),
            seconds: RwSignal::new(0),
        }
    }

    /// Whether the player has written nothing. It changes with every move, pencil marks too.
    pub fn is_untouched(self) -> bool {
        self.moves.read().is_untouched()
    }

    /// Whether the grid would be judged right as it stands.
    pub fn is_right(self) -> bool {
        self.puzzle.read_value().is_solved_by(&self.cells.read())
    }

    /// Whether the player is done: every cell is filled or, where blanks need no mark, the grid is right.
    pub(super) fn is_finished(self) -> bool {
        !self.cells.read().contains(&None) || self.is_right()
    }

    /// The grid as an answer to submit.
    pub fn answer(self) -> String {
        write_cells(&self.puzzle.read_value().finish(&self.cells.read()))
    }

    /// Shows an accepted answer, and ends play.
    pub fn finish(self, answer: &str) {
        if let Ok(cells) = self.puzzle.read_value().read_cells(answer) {
            self.moves.write().load(cells.into_iter().map(Square::from).collect());
        }
        self.latest_hint.set(None);
        self.latest_refusal.set(None);
        self.selection.set(vec![]);
        self.cursor.set(None);
        self.solved.set(true);
    }

    /// Moves the keyboard's focus, and with it the cursor.
    pub(super) fn focus(self, cell: usize) {
        if let Some(element) = super::cell::element(cell) {
            _ = element.focus();
            self.cursor.set(Some(cell));
        }
    }

    pub(super) fn digit(self, cell: usize) -> Cell {
        self.cells.read_untracked()[cell]
    }

    /// Whether two cells share a row, a column or a block.
    pub(super) fn are_related(self, a: usize, b: usize) -> bool {
        let block = self.rules.block(self.size);
        let [(row_a, column_a), (row_b, column_b)] = [a, b].map(|cell| (cell / self.size, cell % self.size));
        row_a == row_b
            || column_a == column_b
            || (row_a / block, column_a / block) == (row_b / block, column_b / block)
    }

    pub(super) fn edit(self, edit: impl FnOnce(&mut Moves)) {
        if !self.solved.get_untracked() && !self.submitted.get_untracked() {
            edit(&mut self.moves.write());
        }
    }

    /// Writes or clears a cell. A digit also rubs out the pencil marks that it rules out.
    pub(super) fn put(self, target: usize, digit: Cell) {
        if self.moves.read_untracked().is_given(target) {
            return;
        }
        let ruled_out = digit.map_or(0, |digit| 1 << digit);
        let change = |cell, square: Square| match cell {
            _ if cell == target => digit.into(),
            _ if self.are_related(cell, target) => Square { notes: square.notes & !ruled_out, ..square },
            _ => square,
        };
        self.edit(|moves| moves.play(&change));
    }

    /// Switches Notes on or off, or changes the brush.
    pub(super) fn toggle_marking(self) {
        self.panning.set(false);
        self.marking.update(|marking| *marking = !*marking);
    }

    /// What a press makes of a cell. `other` is the right button, or a held Shift.
    pub(super) fn pressed(self, cell: usize, other: bool) -> Cell {
        let digit = self.digit(cell);
        match self.rules.entry() {
            Entry::Pad => digit,
            Entry::Paint => {
                let tool = Some(u8::from(self.marking.get_untracked() == other));
                tool.filter(|_| digit != tool)
            }
            Entry::Cycle => {
                let mut order: Vec<_> = self.rules.digits().collect();
                if other {
                    order.reverse();
                }
                let now = order.iter().position(|&own| Some(own) == digit);
                order.get(now.map_or(0, |now| now + 1)).copied()
            }
        }
    }

    /// Empties the grid. That is a move like any other, so it can be undone.
    pub(super) fn restart(self) {
        self.edit(|moves| moves.play(&|_, _| Square::default()));
        // What was said rests on entries that are gone.
        self.latest_hint.set(None);
        self.latest_refusal.set(None);
    }
}
