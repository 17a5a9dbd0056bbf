//! `/host/rounds/{id}`: running one round, and seeing who is stuck.

use leptos::prelude::*;
use leptos_meta::Title;

use super::PATH;
use super::controls::Controls;
use super::report::{Techniques, WorkTable};
use crate::api::RoundId;
use crate::api::rounds::RoundState;
use crate::api::rounds::hosting::{self, RoundReport};
use crate::ui::data::read::{Live, use_read};
use crate::ui::pages::rounds::{Countdown, for_round_in_address};
use crate::ui::testid;

#[component]
pub fn HostRound() -> impl IntoView {
    for_round_in_address(page)
}

fn page(id: RoundId) -> AnyView {
    let read = use_read(move || hosting::report(&id));
    view! {
        <Title text="Round" />
        <Live read let:report>
            <Content report />
        </Live>
    }
    .into_any()
}

#[component]
fn Content(report: Memo<RoundReport>) -> impl IntoView {
    let id = report.read_untracked().round.id.clone();
    let title = move || report.read().round.title.clone();
    let state = Memo::new(move |_| report.read().round.state);
    view! {
        <Title text=title />
        <div class="page hosted-round">
            <div class="page-head">
                <h1><bdi>{title}</bdi></h1>
                <a class="small" href=PATH>"All rounds"</a>
            </div>
            <section class="card stack">
                <div class="row spread">
                    <p class="row">
                        <Show when=move || state.get() != RoundState::Closed>
                            <Countdown left_ms=Signal::derive(move || report.read().left_ms) />
                        </Show>
                        <span class="muted" data-testid=testid::ROUND_WHEN>{move || report.read().round.when.clone()}</span>
                    </p>
                    <div class="row">
                        <a class="button" href=format!("/rounds/{id}")>"Players’ page"</a>
                        <a class="button primary" href=format!("/rounds/{id}/screen") target="_blank" data-testid=testid::ROUND_OPEN_SCREEN>
                            "Open the screen"
                        </a>
                    </div>
                </div>
                <Controls report state />
            </section>
            <section class="shelf">
                <div class="row spread">
                    <h2>"Who is where"</h2>
                    <a class="button small" href=hosting::report_csv(&id) rel="external" data-testid=testid::ROUND_EXPORT>"Export CSV"</a>
                </div>
                <WorkTable report />
            </section>
            <Techniques report />
        </div>
    }
    .into_any()
}
