//! Links to rounds, and the shelf of current ones on Play.

use leptos::prelude::*;

use crate::api::rounds::{self, RoundState, RoundSummary};
use crate::ui::data::read::{WhenRead, use_read};
use crate::ui::testid;

/// Shows nothing unless a round is open, about to start or just over.
#[component]
pub(in crate::ui) fn CurrentRounds() -> impl IntoView {
    let current = use_read(rounds::current);
    let shelf = move || {
        let rounds = current.value().map(|list| list.rounds).unwrap_or_default();
        (!rounds.is_empty()).then(|| {
            view! {
                <section class="shelf">
                    <div class="row spread">
                        <h2>"Rounds"</h2>
                        <a class="small" href="/rounds">"All rounds"</a>
                    </div>
                    {round_links(rounds, "/rounds/")}
                </section>
            }
            .into_any()
        })
    };
    view! { <WhenRead>{shelf}</WhenRead> }
}

/// A card for each round, which leads to its id under `folder`.
pub(super) fn round_links(rounds: Vec<RoundSummary>, folder: &'static str) -> AnyView {
    let link = |RoundSummary { id, title, state, when, .. }| {
        let (label, class) = match state {
            RoundState::Scheduled => ("Coming up", "badge"),
            RoundState::Open => ("Open now", "badge ok"),
            RoundState::Closed => ("Results", "badge"),
        };
        view! {
            <a class="card round-link" href=[folder, id.as_str()].concat() data-testid=testid::ROUND_LINK>
                <bdi>{title}</bdi>
                <span class=class>{label}</span>
                <small class="muted">{when}</small>
            </a>
        }
        .into_any()
    };
    rounds.into_iter().map(link).collect_view().into_any()
}
