//! The techniques that the player has needed hints for.

use leptos::prelude::*;

use crate::api::puzzles::TechniqueCount;
use crate::ui::testid;

/// Shows nothing to a player who has taken no hint.
#[component]
pub(super) fn HintedTechniques(techniques: Vec<TechniqueCount>) -> impl IntoView {
    let is_empty = techniques.is_empty();
    let item = |count: TechniqueCount| view! { <li class="badge">{format!("{} × {}", count.title, count.hints)}</li> };
    view! {
        <section class="card stack" data-testid=testid::PROFILE_TECHNIQUES hidden=is_empty>
            <h2>"What your hints were about"</h2>
            <ul class="row techniques">{techniques.into_iter().map(item).collect_view()}</ul>
        </section>
    }
    .into_any()
}
