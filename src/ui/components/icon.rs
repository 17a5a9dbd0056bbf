//! Line icons, each one path on a grid of 24.

use leptos::prelude::*;

/// A picture beside words that say the same, so screen readers skip it.
#[component]
pub fn Icon(
    /// An SVG path to stroke, such as one of this module's constants.
    path: &'static str,
) -> impl IntoView {
    view! {
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            <path d=path />
        </svg>
    }
}

pub const CHECK: &str = "M5 12.5l5 5L19 7";
pub const CLOCK: &str = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3.5 2";
pub const FLOW: &str = "M4 8h15l-4-4M20 16H5l4 4";
pub const GRID: &str =
    "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM12 4v16M4 12h16";
pub const PEOPLE: &str = "M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 20a6.5 5.5 0 0 1 13 0M16 5a3.3 3.3 0 0 1 0 6M18 15c2 .8 3.5 2.5 3.5 5";
pub const PERSON: &str = "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20.5a7 5.5 0 0 1 14 0";
pub const PODIUM: &str = "M9 20V5h6v15M9 11H3v9h18v-6h-6";
pub const SLIDERS: &str =
    "M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z";
pub const STAR: &str = "M12 3.5l2.6 5.5 6 .8-4.4 4.2 1.1 6-5.3-2.9L6.7 20l1.1-6L3.4 9.8l6-.8z";
pub const EXIT: &str = "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h10l-4-4m4 4l-4 4";
