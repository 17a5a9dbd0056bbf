//! `/host/rounds`: setting a round, and the rounds that have been set.

mod controls;
mod form;
mod report;
pub(in crate::ui) mod round;

use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use self::form::PlanForm;
use super::NotHost;
use crate::api::rounds::hosting::{self, CreatedRound};
use crate::ui::components::page::Page;
use crate::ui::data::read::Live;
use crate::ui::data::viewer::use_me;
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::pages::rounds::list::AllRounds;
use crate::ui::testid;

const PATH: &str = "/host/rounds";

#[component]
pub fn HostRounds() -> impl IntoView {
    let me = use_me();
    view! {
        <Page title="Rounds">
            <Live read=me let:me>
                <Show when=move || me.read().host fallback=|| view! { <NotHost token=String::new() /> }>
                    <NewRound />
                </Show>
            </Live>
            <AllRounds path=PATH folder="/host/rounds/" />
        </Page>
    }
}

#[component]
fn NewRound() -> impl IntoView {
    let (write, navigate) = (use_write(), use_navigate());
    write.on_saved(move |CreatedRound { id }| navigate(&format!("{PATH}/{id}"), Default::default()));
    let starts_now = RwSignal::new(true);
    view! {
        <section class="card form-card">
            <h2>"New round"</h2>
            <p>"Twenty minutes makes a contest, and a week makes homework."</p>
            <PlanForm starts_now on_submit=move |plan| write.send(hosting::create(&plan))>
                <div class="row">
                    <WriteButton write testid=testid::ROUND_SAVE>
                        {move || if starts_now.get() { "Start now" } else { "Set the round" }}
                    </WriteButton>
                    <RequestStatus write />
                </div>
            </PlanForm>
        </section>
    }
    .into_any()
}
