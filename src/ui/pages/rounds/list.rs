//! `/rounds?cursor=`: every round, open, to come and past.

use leptos::prelude::*;

use super::links::round_links;
use crate::api::rounds::{self, RoundList};
use crate::api::with_query;
use crate::ui::components::empty::Empty;
use crate::ui::components::icon;
use crate::ui::components::page::Page;
use crate::ui::components::pager::Pager;
use crate::ui::data::query::use_param;
use crate::ui::data::read::{Loaded, use_read};

#[component]
pub fn Rounds() -> impl IntoView {
    view! {
        <Page title="Rounds">
            <AllRounds path="/rounds" folder="/rounds/" />
        </Page>
    }
}

/// The list on the page at `path`. Each round leads to its id under `folder`.
#[component]
pub(in crate::ui) fn AllRounds(path: &'static str, folder: &'static str) -> impl IntoView {
    let cursor = use_param("cursor");
    let read = use_read(move || rounds::list(&cursor.read()));
    let page = move |RoundList { rounds, next }| {
        if rounds.is_empty() {
            let advice = "A round is a few puzzles that the host sets for everyone, with a start and an end.";
            return view! { <div class="card flush"><Empty icon=icon::CLOCK title="No rounds yet" advice /></div> }
                .into_any();
        }
        let first = (!cursor.read_untracked().is_empty()).then(|| ("Latest rounds", path.to_owned()));
        let next = next.map(|next| ("Earlier rounds", with_query(path, &[("cursor", &next)])));
        view! {
            <div class="shelf">{round_links(rounds, folder)}</div>
            <Pager first next />
        }
        .into_any()
    };
    view! { <Loaded read children=page /> }
}
