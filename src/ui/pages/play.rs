//! `/play`: today's puzzles, those in progress, and a new one of any sort.

use leptos::prelude::*;

use super::next::{NextLink, Opener, puzzle_name, puzzle_url};
use crate::api::Points;
use crate::api::puzzles::{self, Listing, Overview};
use crate::puzzle::{Difficulty, Kind};
use crate::ui::board::{Emblem, Saved};
use crate::ui::components::hydrated::use_live;
use crate::ui::components::icon::{CHECK, Icon};
use crate::ui::components::page::Page;
use crate::ui::data::read::{Loaded, use_read};
use crate::ui::{format, testid};

#[component]
pub(in crate::ui) fn Play() -> impl IntoView {
    let overview = use_read(puzzles::overview);
    view! {
        <Page title="Play">
            <Loaded read=overview let:overview>
                <Today overview />
            </Loaded>
        </Page>
    }
}

#[component]
fn Today(overview: Overview) -> impl IntoView {
    let Overview { date, dailies, mut open } = overview;
    open.retain(|listing| dailies.iter().all(|daily| daily.id != listing.id));
    let unfinished = (!open.is_empty()).then(|| {
        view! {
            <section class="shelf">
                <h2>"Continue"</h2>
                <div class="row">{open.into_iter().map(unfinished).collect_view()}</div>
            </section>
        }
    });
    view! {
        <section class="shelf">
            <div class="row spread">
                <h2>"Today’s puzzles"</h2>
                <time class="muted small" datetime=date.clone()>
                    {format::date(&date)}
                </time>
            </div>
            <div class="dailies">{dailies.into_iter().map(daily).collect_view()}</div>
        </section>
        {unfinished}
        <section class="shelf">
            <h2>"As many as you like"</h2>
            {Kind::ALL.map(|kind| view! { <KindCard kind /> })}
        </section>
    }
    .into_any()
}

fn daily(Listing { id, kind, difficulty, solved }: Listing) -> impl IntoView {
    let (live, saved) = (use_live(), Saved::of(&id));
    let state = move || match solved {
        true => view! { <span class="badge ok"><Icon path=CHECK />"Solved"</span> }.into_any(),
        false if live.get() && saved.exists() => {
            view! { <span class="badge">"In progress"</span> }.into_any()
        }
        false => view! { <span class="daily-level">{difficulty.title()}</span> }.into_any(),
    };
    view! {
        <a class="card daily" href=puzzle_url(&id) data-testid=testid::play("daily", kind.as_str())>
            <Emblem kind />
            <strong>{kind.title()}</strong>
            {state}
        </a>
    }
}

fn unfinished(Listing { id, kind, difficulty, .. }: Listing) -> impl IntoView {
    view! {
        <a class="button" href=puzzle_url(&id) data-testid=testid::PLAY_CONTINUE>
            {puzzle_name(kind, difficulty, false)}
        </a>
    }
}

#[component]
fn KindCard(kind: Kind) -> impl IntoView {
    let opener = Opener::new();
    let level = move |difficulty: Difficulty| {
        let testid = testid::play(kind.as_str(), difficulty.as_str());
        view! {
            <NextLink opener kind difficulty class="button level" testid>
                {difficulty.title()}
                <span class="visually-hidden">" "{kind.title()}", "</span>
                <small>{format::points(Points(difficulty.points().into()))}</small>
            </NextLink>
        }
    };
    view! {
        <div class="card kind">
            <div>
                <h3>{kind.title()}</h3>
                <p class="muted small">{kind.rules().summary()}</p>
            </div>
            <div class="levels">{Difficulty::ALL.map(level)}</div>
            {opener.failure()}
        </div>
    }
    .into_any()
}
