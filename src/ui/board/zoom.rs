//! Zooming and panning a large grid inside its frame, so that the controls stay where they are.

use leptos::prelude::*;
use leptos::web_sys::HtmlElement;

use super::game::Game;

/// The id of the element that scrolls. The grid is its only child.
pub(super) const FRAME_ID: &str = "grid-frame";

/// A zoom is in thousandths of the size at which the whole grid fits its frame.
pub(super) const FITTED: u32 = 1000;
const CLOSE: u32 = 1800;
const CLOSEST: u32 = 3000;

/// A place on the screen, in CSS pixels.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn distance_to(self, other: Self) -> f64 {
        let (across, down) = (self.x - other.x, self.y - other.y);
        (across * across + down * down).sqrt()
    }

    pub fn halfway_to(self, other: Self) -> Self {
        Self { x: (self.x + other.x) / 2.0, y: (self.y + other.y) / 2.0 }
    }
}

fn frame() -> Option<HtmlElement> {
    super::cell::by_id(FRAME_ID)
}

impl Game {
    /// Scales the grid by `factor`, and scrolls it so that what was at `from` on the screen is at `to`.
    pub(super) fn move_view(self, factor: f64, from: Point, to: Point) {
        let Some(frame) = frame() else { return };
        let Some(grid) = frame.first_element_child() else { return };
        let before = grid.get_bounding_client_rect();
        let zoom = ((f64::from(self.zoom.get_untracked()) * factor + 0.5) as u32).clamp(FITTED, CLOSEST);
        self.zoom.set(zoom);
        // This is set directly and not in the view, because the new size is needed on the next line.
        _ = HtmlElement::style(&frame).set_property("--zoom", &zoom.to_string());
        let after = grid.get_bounding_client_rect();
        let growth = after.width() / before.width();
        frame.scroll_by_with_x_and_y(
            after.left() + (from.x - before.left()) * growth - to.x,
            after.top() + (from.y - before.top()) * growth - to.y,
        );
    }

    /// Zooms in on the cursor, or back out to the whole grid.
    pub(super) fn toggle_zoom(self) {
        let Some(cell) = super::cell::element(self.cursor.get_untracked().unwrap_or(0)) else { return };
        let bounds = cell.get_bounding_client_rect();
        let corner = Point { x: bounds.left(), y: bounds.top() };
        let is_fitted = self.zoom.get_untracked() == FITTED;
        self.move_view(if is_fitted { f64::from(CLOSE) / f64::from(FITTED) } else { 0.0 }, corner, corner);
        if !is_fitted {
            self.panning.set(false);
        }
    }
}
