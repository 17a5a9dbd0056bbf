//! The lines on Play that say how the player stands today.

use leptos::prelude::*;

use crate::api::Points;
use crate::api::dailies::Today;
use crate::ui::data::read::{Read, WhenRead};
use crate::ui::{format, testid};

/// Shows `lines`, which keep their place while the read is loading or has failed.
pub(super) fn about_today(read: Read<Today>, lines: fn(Option<Today>) -> AnyView) -> AnyView {
    view! { <WhenRead fallback=move || lines(None)>{move || lines(read.value())}</WhenRead> }.into_any()
}

pub(super) fn standing(today: Option<Today>) -> AnyView {
    let (mut own, mut others) = (String::new(), String::new());
    if let Some(Today { rank, streak, finishers, more_finishers, .. }) = today {
        own = match rank {
            Some(rank) => format!("Rank {rank} this week · Streak: {}", format::days(streak)),
            None => format!("No rank yet · Streak: {}", format::days(streak)),
        };
        others = match (finishers.join(", "), more_finishers) {
            (names, 0) if names.is_empty() => "Nobody has finished one yet today.".to_owned(),
            (names, 0) => format!("Finished today: {names}"),
            (names, more) => format!("Finished today: {names} and {more} more"),
        };
    }
    view! {
        <div class="today small" data-testid=testid::PLAY_STANDING>
            <p>{own}</p>
            <a href="/dailies">"All dailies"</a>
            <p class="muted">{others}</p>
        </div>
    }
    .into_any()
}

pub(super) fn practice_left(today: Option<Today>) -> AnyView {
    let words = match today.and_then(|today| today.practice_left) {
        None => String::new(),
        Some(Points::ZERO) => "You have earned all that these pay today. You can still play them.".to_owned(),
        Some(left) => format!("These can earn you {} more today.", format::points(left)),
    };
    view! { <p class="small muted" data-testid=testid::PLAY_PRACTICE hidden=words.is_empty()>{words.clone()}</p> }.into_any()
}
