//! The screen's players in columns. A row slides to its new place when the order changes.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::api::rounds::screen::ScreenRow;
use crate::ui::{format, testid};

/// Where a player's row was last seen, in pixels.
struct Position {
    name: String,
    left: i32,
    top: i32,
}

/// Shows as many `rows` as fit in `columns` of `lines`, and says how many more there are.
#[component]
pub(super) fn Rows(rows: Memo<Vec<ScreenRow>>, columns: usize, lines: usize) -> impl IntoView {
    let list = NodeRef::<html::Ol>::new();
    let positions = StoredValue::new(Vec::<Position>::new());
    Effect::new(move || {
        rows.track();
        // By the next frame the rows are in their new places, but have not been painted there.
        request_animation_frame(move || {
            if let Some(list) = list.try_get_untracked().flatten() {
                positions.update_value(|positions| *positions = slide_from(positions, &list));
            }
        });
    });

    let items = move || {
        let mut rows = rows.get();
        let left_out =
            if rows.len() > columns * lines { rows.split_off(columns * lines - 1).len() } else { 0 };
        let more =
            (left_out > 0).then(|| view! { <li class="screen-more">{format!("and {left_out} more")}</li> });
        (rows.into_iter().map(row).collect_view(), more)
    };
    // A small group gets fewer and wider columns, and a column is never mostly empty.
    let columns_used = move || rows.read().len().div_ceil(lines * 2 / 3).clamp(1, columns);
    let lines_used = move || rows.read().len().div_ceil(columns_used()).clamp(1, lines);
    Effect::new(move || {
        // The page's content security policy allows no `style` attribute in its HTML.
        if let Some(list) = list.get() {
            _ = HtmlElement::style(&list).set_property("--lines", &lines_used().to_string());
        }
    });
    view! { <ol class="screen-rows" data-columns=columns_used node_ref=list>{items}</ol> }
}

fn row(ScreenRow { rank, name, points, seconds }: ScreenRow) -> impl IntoView {
    let result = rank.map(|_| {
        view! {
            <strong>{points.0}</strong>
            <small>{format::clock(seconds)}</small>
        }
    });
    view! {
        <li data-name=name.clone() data-testid=testid::SCREEN_ROW>
            <span class="screen-rank" data-podium=rank.is_some_and(|rank| rank <= 3)>{rank}</span>
            <bdi translate="no">{name.clone()}</bdi>
            {result}
        </li>
    }
}

/// Shifts each row back to where its player was before, and lets the stylesheet's transition undo the shift.
/// Returns where the rows are now.
fn slide_from(before: &[Position], list: &HtmlElement) -> Vec<Position> {
    let mut positions = Vec::new();
    let mut next = list.first_element_child();
    while let Some(element) = next {
        next = element.next_element_sibling();
        let row: HtmlElement = element.unchecked_into();
        let name = row.get_attribute("data-name").unwrap_or_default();
        let (left, top) = (row.offset_left(), row.offset_top());
        if let Some(old) = before.iter().find(|old| old.name == name && (old.left, old.top) != (left, top)) {
            let style = HtmlElement::style(&row);
            style.set_css_text(&format!(
                "transition: none; translate: {}px {}px",
                old.left - left,
                old.top - top
            ));
            // Asking for a size makes the browser apply that style before it is taken away.
            row.offset_width();
            style.set_css_text("");
        }
        positions.push(Position { name, left, top });
    }
    positions
}
