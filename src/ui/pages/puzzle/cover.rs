//! What stands in the place of today's daily until the player starts it.

use leptos::prelude::*;

use crate::api::dailies::times_url;
use crate::api::puzzles::IssuedPuzzle;
use crate::ui::board::Emblem;
use crate::ui::components::button::Button;
use crate::ui::{format, testid};

pub(super) fn cover(daily: IssuedPuzzle, is_started: RwSignal<bool>) -> AnyView {
    let IssuedPuzzle { id, kind, difficulty, points, .. } = daily;
    view! {
        <div class="card empty cover">
            <Emblem kind />
            <h1>{format!("Daily {}", kind.title())}</h1>
            <p>{format!("{} · {}", difficulty.title(), format::points(points))}</p>
            <p>"Everyone gets the same puzzle. Your time runs from Start until your right answer, even if you leave."</p>
            <Button testid=testid::DAILY_START class="button primary" on_click=move || is_started.set(true)>"Start"</Button>
            <a href=times_url(&id)>"Today’s times"</a>
        </div>
    }
    .into_any()
}
