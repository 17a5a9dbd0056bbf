//! `/profile`: the player's figures, their chart and their account.

mod account;
mod chart;
mod techniques;
mod times;

use leptos::prelude::*;

use crate::api::me::{self, Me, ProfileUpdate};
use crate::api::{dailies, puzzles};
use crate::ui::components::form::{Field, Fields, Form};
use crate::ui::components::name::PlayerName;
use crate::ui::components::page::Page;
use crate::ui::data::read::{Live, Loaded, use_read};
use crate::ui::data::viewer::{use_league, use_me};
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::{format, testid};
use account::{ChangePassword, DeleteAccount};
use chart::ScoreChart;
use techniques::HintedTechniques;

#[component]
pub fn Profile() -> impl IntoView {
    let (me, chart) = (use_me(), use_read(me::chart));
    let (hinted, own_times) = (use_read(puzzles::techniques), use_read(dailies::own_times));
    view! {
        <Page title="Profile">
            <section class="card stack">
                <Loaded read=me let:me>
                    <Figures me />
                </Loaded>
                <div class="chart-place">
                    <Loaded read=chart let:chart>
                        <ScoreChart days=chart.days />
                    </Loaded>
                </div>
            </section>
            <Loaded read=own_times let:own_times>
                {times::times_table(own_times.rows)}
            </Loaded>
            <Loaded read=hinted let:hinted>
                <HintedTechniques techniques=hinted.techniques />
            </Loaded>
            <Live read=me let:me>
                <DisplayName me />
                <ChangePassword name=me.read_untracked().name.clone() />
                <DeleteAccount />
            </Live>
        </Page>
    }
}

#[component]
fn Figures(me: Me) -> impl IntoView {
    let figures = [
        ("Score", me.score.to_string()),
        ("Balance", me.balance.to_string()),
        ("Streak", format::days(me.streak)),
    ];
    let figure =
        |(label, value)| view! { <div><dt class="eyebrow">{label}</dt><dd class="figure">{value}</dd></div> };
    view! {
        <h2><PlayerName name=me.name display_name=me.display_name /></h2>
        <dl class="figures">{figures.into_iter().map(figure).collect_view()}</dl>
    }
}

#[component]
fn DisplayName(me: Memo<Me>) -> impl IntoView {
    let write = use_write();
    let save = move |fields: Fields| {
        let version = Some(me.read_untracked().version);
        let update = ProfileUpdate { display_name: fields.text("display_name"), version };
        write.send(me::update(&update).reports(format!("Others now see you as {}", update.display_name)));
    };
    let value = Signal::derive(move || me.get().display_name);
    let league = use_league();
    let is_locked =
        Signal::derive(move || !me.read().host && (me.read().name_locked || league.read().names_locked));
    view! {
        <section class="card form-card">
            <h2>"Name"</h2>
            <p>
                {move || if is_locked.get() { "Your host has locked your name." } else { "Choose what others see first." }}
                " You still sign in as "
                <strong><bdi>{move || me.get().name}</bdi></strong>
                "."
            </p>
            <Form on_submit=save>
                <div class="inline-form">
                    <Field label="Display name" name="display_name" testid=testid::PROFILE_NAME value />
                    <WriteButton write testid=testid::PROFILE_SAVE class="button" disabled=is_locked>"Save"</WriteButton>
                </div>
                <RequestStatus write />
            </Form>
        </section>
    }
    .into_any()
}
