//! `/dailies`, the archive, and `/dailies/{id}`, one daily's table of times.

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use crate::api::dailies::{self, Archive, TimeRow, Times, times_url};
use crate::api::puzzles::Listing;
use crate::puzzle::Kind;
use crate::ui::components::copy_field::CopyField;
use crate::ui::components::empty::Empty;
use crate::ui::components::icon::{self, Icon};
use crate::ui::components::name::PlayerName;
use crate::ui::components::page::Page;
use crate::ui::components::pager::Pager;
use crate::ui::data::query::use_param;
use crate::ui::data::read::{Live, Loaded, use_read};
use crate::ui::{format, testid};

#[component]
pub fn DailyArchive() -> impl IntoView {
    let from = use_param("from");
    let read = use_read(move || dailies::archive(&from.read()));
    let days = move |Archive { dailies, earlier }| {
        let first = (!from.get_untracked().is_empty()).then(|| ("Newest", "/dailies".to_owned()));
        view! {
            <ul class="card flush list">{dailies.chunks(Kind::ALL.len()).map(day).collect_view()}</ul>
            <Pager first next=earlier.map(|date| ("Earlier", format!("/dailies?from={date}"))) />
        }
    };
    view! {
        <Page title="Dailies">
            <p class="muted">"A daily of an earlier day is played as practice, and gets no place in its table."</p>
            <Loaded read children=days />
        </Page>
    }
}

fn day(dailies: &[Listing]) -> AnyView {
    let date = dailies.first().and_then(|daily| daily.date.as_deref()).map(format::date);
    let link = |daily: &Listing| {
        let solved = daily
            .solved
            .then(|| view! { <Icon path=icon::CHECK /><span class="visually-hidden">"Solved "</span> });
        view! { <a class="button small" href=times_url(&daily.id)>{solved}{daily.kind.title()}</a> }
    };
    view! {
        <li data-testid=testid::ARCHIVE_DAY>
            <strong>{date}</strong>
            <div class="row">{dailies.iter().map(link).collect_view()}</div>
        </li>
    }
    .into_any()
}

#[component]
pub fn DailyTimes() -> impl IntoView {
    let (params, among) = (use_params_map(), use_param("among"));
    let id = Memo::new(move |_| params.read().get("id").unwrap_or_default());
    let read = use_read(move || dailies::times(&id.read(), &among.read()));
    let tab = move |(name, label): (&'static str, &'static str)| {
        let current = move || ((*among.read() == "friends") == (name == "friends")).then_some("true");
        view! { <a href=move || format!("/dailies/{}?among={name}", id.read()) aria-current=current>{label}</a> }
    };
    let tabs = move || {
        view! { <nav class="tabs" aria-label="Whose times">{[("all", "Everyone"), ("friends", "Friends")].map(tab)}</nav> }
    };
    view! {
        <Page title="Times" aside=tabs>
            <Live read let:times>
                <div class="row spread">
                    <h2>{move || times.get().title}</h2>
                    <a class="button" href=move || format!("/puzzles/{}", id.read())>"Open the puzzle"</a>
                </div>
                <OwnResult result=Memo::new(move |_| times.get().result) />
                <div class="card standings">{move || table(times.get())}</div>
                <p class="small"><a href="/dailies">"All dailies"</a></p>
            </Live>
        </Page>
    }
}

#[component]
fn OwnResult(result: Memo<Option<String>>) -> impl IntoView {
    move || {
        result.get().map(|value| {
            view! { <CopyField label="Your result, for a chat" testid=testid::DAILY_RESULT value action="Copy result" /> }
        })
    }
}

fn table(Times { rows, total, .. }: Times) -> AnyView {
    if rows.is_empty() {
        let advice = "A time counts if the daily is begun on its own day.";
        return view! { <Empty icon=icon::CLOCK title="No times yet" advice /> }.into_any();
    }
    let left_out = (total > rows.len() as u64).then(|| format!("{} of {total} times", rows.len()));
    let row = |TimeRow { rank, name, display_name, seconds, hints, too_fast, you }| {
        let flag = too_fast.then(|| view! { <span class="badge error">"Too fast for a person"</span> });
        view! {
            <tr data-testid=testid::DAILY_TIME aria-current=you.then_some("true")>
                <td class="number"><span class="rank" data-podium={rank <= 3}>{rank}</span></td>
                <td><div class="player-line"><PlayerName name display_name /></div>{flag}</td>
                <td class="number"><strong>{format::clock(seconds.into())}</strong></td>
                <td class="number muted">{hints}</td>
            </tr>
        }
    };
    view! {
        <table class="table">
            {left_out.map(|text| view! { <caption class="small muted">{text}</caption> })}
            <thead>
                <tr><th class="number">"Rank"</th><th>"Player"</th><th class="number">"Time"</th><th class="number">"Hints"</th></tr>
            </thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
