//! Playing with a mouse, a finger or a pen.

use leptos::ev::{Event, MouseEvent, PointerEvent};
use leptos::prelude::*;

use super::cell;
use super::game::Game;
use super::moves::Square;
use crate::puzzle::{Cell, Entry};

const LEFT_BUTTON: i16 = 0;
const RIGHT_BUTTON: i16 = 2;

/// A drag along one row or column. It changes only the cells that are like its first one, so that
/// filling a line leaves its crosses alone.
#[derive(Clone, Copy)]
struct Stroke {
    pointer: i32,
    start: usize,
    end: usize,
    from: Cell,
    to: Cell,
}

impl Stroke {
    fn paint(self, size: usize, cell: usize, square: Square) -> Square {
        let between = (self.start.min(self.end)..=self.start.max(self.end)).contains(&cell);
        let in_line = self.start / size == self.end / size || cell % size == self.start % size;
        if between && in_line && square.digit == self.from { self.to.into() } else { square }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    game: Game,
    stroke: StoredValue<Option<Stroke>>,
}

impl Pointer {
    pub fn new(game: Game) -> Self {
        Self { game, stroke: StoredValue::new(None) }
    }

    /// Digits change on a click and not on the way down, so that a finger can scroll over the grid.
    pub fn click(self, event: &MouseEvent) {
        let game = self.game;
        let Some(cell) = cell::target(event) else { return };
        game.focus(cell);
        // A screen reader may click without a pointer having gone down.
        if game.rules.entry() == Entry::Cycle || (game.rules.entry() == Entry::Paint && event.detail() == 0) {
            game.put(cell, game.pressed(cell, event.shift_key()));
        }
    }

    pub fn down(self, event: &PointerEvent) {
        let game = self.game;
        if !event.is_primary() {
            return self.cancel();
        }
        let Some(start) = cell::target(event) else { return };
        let to = game.pressed(start, event.button() == RIGHT_BUTTON || event.shift_key());
        match (game.rules.entry(), event.button()) {
            (Entry::Cycle, RIGHT_BUTTON) => game.put(start, to),
            (Entry::Paint, LEFT_BUTTON | RIGHT_BUTTON) => {
                let pointer = event.pointer_id();
                // The drag goes on, and ends properly, outside the grid.
                if let Some(element) = cell::element(start) {
                    _ = element.set_pointer_capture(pointer);
                }
                self.stroke.set_value(Some(Stroke {
                    pointer,
                    start,
                    end: start,
                    from: game.digit(start),
                    to,
                }));
                game.focus(start);
                game.put(start, to);
            }
            _ => {}
        }
    }

    pub fn drag(self, event: &PointerEvent) {
        let Some(stroke) = self.stroke.get_value().filter(|own| own.pointer == event.pointer_id()) else {
            return;
        };
        let Some(origin) = cell::element(stroke.start).map(|cell| cell.get_bounding_client_rect()) else {
            return;
        };
        let size = self.game.size;
        let across = (f64::from(event.client_x()) - origin.left()) / origin.width();
        let down = (f64::from(event.client_y()) - origin.top()) / origin.height();
        let (row, column) = (stroke.start / size, stroke.start % size);
        let moved = |from: usize, by: f64| ((from as f64 + by) as usize).min(size - 1);
        let end = if (across - 0.5).abs() >= (down - 0.5).abs() {
            row * size + moved(column, across)
        } else {
            moved(row, down) * size + column
        };
        if end != stroke.end {
            let stroke = Stroke { end, ..stroke };
            self.stroke.set_value(Some(stroke));
            self.game.edit(|moves| moves.amend(&|cell, square| stroke.paint(size, cell, square)));
        }
    }

    pub fn release(self) {
        self.stroke.set_value(None);
    }

    /// Takes back what the first finger of a pinch has painted.
    pub fn cancel(self) {
        if self.is_painting() {
            self.game.edit(|moves| moves.amend(&|_, square| square));
            self.release();
        }
    }

    /// Stops a quick stroke from counting as a fling, after which Chromium would swallow the next tap.
    pub fn touch_move(self, event: &Event) {
        if self.is_painting() && event.cancelable() {
            event.prevent_default();
        }
    }

    fn is_painting(self) -> bool {
        self.stroke.read_value().is_some()
    }
}
