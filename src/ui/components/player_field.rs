//! An input for another player's name, which suggests players as it is typed.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::form::{Field, Input};
use super::name::PlayerName;
use crate::api::gifts::{self, Recipient};
use crate::ui::data::read::fetch;
use crate::ui::testid;

/// Its field is called `to`. `children` stand beside the input.
#[component]
pub fn PlayerField(
    label: &'static str,
    testid: &'static str,
    #[prop(optional)] node_ref: NodeRef<html::Input>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let suggested = RwSignal::new(Vec::<Recipient>::new());
    let typed = move || node_ref.try_get_untracked().flatten().map(|input| input.value());
    let suggest = move |_| {
        spawn_local(async move {
            let Some(asked) = typed() else { return };
            let found = fetch(gifts::suggestions(&asked)).await;
            // An answer for what was typed earlier may arrive last.
            if typed() == Some(asked) {
                suggested.try_set(found.map(|found| found.players).unwrap_or_default());
            }
        });
    };
    let chip = move |Recipient { name, display_name, friend }| {
        let handle = format!("@{name}");
        let choose = move |_| {
            if let Some(input) = node_ref.get_untracked() {
                input.set_value(&handle);
                _ = input.focus();
            }
            suggested.set(Vec::new());
        };
        view! {
            <button type="button" class="button small" data-testid=testid::SUGGESTION on:click=choose>
                <PlayerName name display_name />
                {friend.then(|| view! { <span class="badge">"Friend"</span> }.into_any())}
            </button>
        }
        .into_any()
    };
    view! {
        <div class="player-field">
            <div on:input=suggest><Field label name="to" testid input=Input::Exact node_ref /></div>
            {children.map(|children| children())}
            // The row keeps its room while it is empty, so that no button moves when suggestions arrive.
            <div class="suggestions">{move || suggested.get().into_iter().map(chip).collect_view()}</div>
        </div>
    }
    .into_any()
}
