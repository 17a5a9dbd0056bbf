//! Playing with a mouse, a finger or a pen.

use leptos::ev::{Event, MouseEvent, PointerEvent};
use leptos::prelude::*;
use leptos::web_sys::Element;

use super::cell;
use super::game::Game;
use super::moves::Square;
use super::zoom::Point;
use crate::puzzle::{Cell, Entry};

const LEFT_BUTTON: i16 = 0;
const RIGHT_BUTTON: i16 = 2;

/// How far a pointer must travel, in cells, before a tap becomes a drag. A finger rolls a little as it
/// lands, which near a cell's edge would otherwise take in the next cell.
const DRAG_THRESHOLD: f64 = 0.6;

/// A drag that began on a cell. Where cells are painted, it keeps to one row or column and changes only the
/// cells that are like its first one, so that filling a line leaves its crosses alone.
#[derive(Clone, Copy)]
struct Stroke {
    /// Where the pointer went down, until it has moved far enough to be dragging.
    tapped_at: Option<Point>,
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

    fn length(self, size: usize) -> usize {
        (self.start / size).abs_diff(self.end / size) + (self.start % size).abs_diff(self.end % size) + 1
    }
}

/// What the pointers on the grid are doing.
#[derive(Default)]
struct Gesture {
    /// The id and latest place of each pointer that is down.
    pointers: Vec<(i32, Point)>,
    /// Without a stroke, the pointers pan and zoom.
    stroke: Option<Stroke>,
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    game: Game,
    gesture: StoredValue<Gesture>,
}

fn point_of(event: &PointerEvent) -> Point {
    Point { x: f64::from(event.client_x()), y: f64::from(event.client_y()) }
}

impl Pointer {
    pub fn new(game: Game) -> Self {
        Self { game, gesture: StoredValue::new(Gesture::default()) }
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
        let (game, point) = (self.game, point_of(event));
        if event.is_primary() {
            self.gesture.set_value(Gesture::default());
        } else {
            self.take_back();
        }
        // The drag goes on, and ends properly, outside the grid.
        _ = event_target::<Element>(event).set_pointer_capture(event.pointer_id());
        self.gesture.write_value().pointers.push((event.pointer_id(), point));

        let begins_stroke = event.is_primary() && !game.panning.get_untracked();
        let Some(start) = cell::target(event).filter(|_| begins_stroke) else { return };
        let from = game.digit(start);
        let to = game.pressed(start, event.button() == RIGHT_BUTTON || event.shift_key());
        let adds_to_selection = event.shift_key() || event.ctrl_key() || event.meta_key();
        match (game.rules.entry(), event.button()) {
            (Entry::Cycle, RIGHT_BUTTON) => return game.put(start, to),
            (Entry::Pad, LEFT_BUTTON) if adds_to_selection => game.select_too(start),
            (Entry::Pad, LEFT_BUTTON) => game.select_only(start),
            (Entry::Paint, LEFT_BUTTON | RIGHT_BUTTON) => {
                // Not `focus`, which would scroll a zoomed grid from under the finger.
                game.cursor.set(Some(start));
                game.put(start, to);
            }
            _ => return,
        }
        let stroke = Stroke { tapped_at: Some(point), start, end: start, from, to };
        self.gesture.write_value().stroke = Some(stroke);
    }

    pub fn moved(self, event: &PointerEvent) {
        let (mut gesture, point) = (self.gesture.write_value(), point_of(event));
        let Some(index) = gesture.pointers.iter().position(|(id, _)| *id == event.pointer_id()) else {
            return;
        };
        let before = std::mem::replace(&mut gesture.pointers[index].1, point);
        if let Some(stroke) = &mut gesture.stroke {
            return self.drag(stroke, point);
        }
        match gesture.pointers[..] {
            _ if self.game.rules.entry() != Entry::Paint => {}
            [_] => self.game.move_view(1.0, before, point),
            [first, second] => {
                let (_, other) = if index == 0 { second } else { first };
                let factor = point.distance_to(other) / before.distance_to(other).max(1.0);
                self.game.move_view(factor, before.halfway_to(other), point.halfway_to(other));
            }
            _ => {}
        }
    }

    fn drag(self, stroke: &mut Stroke, point: Point) {
        let (game, size) = (self.game, self.game.size);
        let Some(origin) = cell::element(stroke.start).map(|cell| cell.get_bounding_client_rect()) else {
            return;
        };
        if stroke.tapped_at.is_some_and(|tap| tap.distance_to(point) < DRAG_THRESHOLD * origin.width()) {
            return;
        }
        stroke.tapped_at = None;

        // Both are in cells, from the top left corner of the first cell.
        let across = (point.x - origin.left()) / origin.width();
        let down = (point.y - origin.top()) / origin.height();
        let (row, column) = (stroke.start / size, stroke.start % size);
        let moved = |from: usize, by: f64| ((from as f64 + by) as usize).min(size - 1);
        if game.rules.entry() == Entry::Pad {
            return game.select_too(moved(row, down) * size + moved(column, across));
        }
        let end = if (across - 0.5).abs() >= (down - 0.5).abs() {
            row * size + moved(column, across)
        } else {
            moved(row, down) * size + column
        };
        if end != stroke.end {
            stroke.end = end;
            game.edit(|moves| moves.amend(&|cell, square| stroke.paint(size, cell, square)));
            game.drag.set(Some((end, stroke.length(size))));
        }
    }

    pub fn up(self, event: &PointerEvent) {
        self.gesture.write_value().pointers.retain(|(id, _)| *id != event.pointer_id());
        self.end_stroke();
    }

    pub fn cancel(self, event: &PointerEvent) {
        self.take_back();
        self.up(event);
    }

    /// Takes back what the first finger of a pinch has painted.
    fn take_back(self) {
        if self.end_stroke() && self.game.rules.entry() == Entry::Paint {
            self.game.edit(|moves| moves.amend(&|_, square| square));
        }
    }

    /// Returns whether there was one.
    fn end_stroke(self) -> bool {
        self.game.drag.set(None);
        self.gesture.write_value().stroke.take().is_some()
    }

    /// Stops a quick drag from counting as a fling, after which Chromium would swallow the next tap.
    pub fn touch_move(self, event: &Event) {
        let is_ours = self.game.rules.entry() == Entry::Paint || self.gesture.read_value().stroke.is_some();
        if is_ours && event.cancelable() {
            event.prevent_default();
        }
    }
}
