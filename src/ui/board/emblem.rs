//! A kind's picture.

use leptos::prelude::*;

use crate::puzzle::{Entry, Kind};

/// A tiny grid that stands for a kind. Its name is always beside it, so screen readers skip it.
#[component]
pub(in crate::ui) fn Emblem(kind: Kind) -> impl IntoView {
    let (grid, painted) = (kind.rules().emblem().as_bytes(), kind.rules().entry() == Entry::Paint);
    let cell = move |&byte: &u8| {
        let digit = (byte != b'.').then(|| char::from(byte).to_string());
        view! { <span data-digit=digit></span> }
    };
    let rows = grid
        .chunks(grid.len().isqrt())
        .map(|row| view! { <span>{row.iter().map(cell).collect_view()}</span> });
    view! {
        <span class="emblem" class:painted=painted aria-hidden="true">
            {rows.collect_view()}
        </span>
    }
    .into_any()
}
