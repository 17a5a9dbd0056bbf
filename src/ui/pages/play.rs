//! `/play`: today's puzzles, those in progress, and a new one of any sort.

use leptos::prelude::*;

use super::next::{NextLink, Opener, puzzle_name, puzzle_url};
use super::rounds::CurrentRounds;
use super::today::{about_today, practice_left, standing};
use crate::api::puzzles::{self, Listing, Overview};
use crate::api::{Points, dailies};
use crate::puzzle::{Difficulty, Kind};
use crate::ui::board::Emblem;
use crate::ui::components::icon::{CHECK, Icon};
use crate::ui::components::page::Page;
use crate::ui::data::read::{Loaded, Read, use_read};
use crate::ui::{format, testid};

#[component]
pub(in crate::ui) fn Play() -> impl IntoView {
    let (overview, today) = (use_read(puzzles::overview), use_read(dailies::today));
    // Made out here, because opening a puzzle changes the overview, which rebuilds the view below.
    let openers = Kind::ALL.map(|_| Opener::new());
    view! {
        <Page title="Play">
            <CurrentRounds />
            <Loaded read=overview let:overview>
                <Today overview today openers />
            </Loaded>
        </Page>
    }
}

#[component]
fn Today(
    overview: Overview,
    today: Read<dailies::Today>,
    openers: [Opener; Kind::ALL.len()],
) -> impl IntoView {
    let Overview { date, dailies, mut open, lessons } = overview;
    let is_open = |listing: &Listing| open.iter().any(|other| other.id == listing.id);
    let cards = dailies.iter().map(|listing| daily(listing.clone(), is_open(listing))).collect_view();
    open.retain(|listing| dailies.iter().all(|daily| daily.id != listing.id));
    let unfinished = (!open.is_empty()).then(|| {
        view! {
            <section class="shelf">
                <h2>"Continue"</h2>
                <div class="row">{open.into_iter().map(unfinished).collect_view()}</div>
            </section>
        }
    });
    let first_steps = (!lessons.is_empty()).then(|| {
        view! {
            <section class="shelf">
                <h2>"New here? Learn each in a minute"</h2>
                <div class="dailies">{lessons.into_iter().map(lesson).collect_view()}</div>
            </section>
        }
        .into_any()
    });
    view! {
        {first_steps}
        <section class="shelf">
            <div class="row spread">
                <h2>"Today’s puzzles"</h2>
                <time class="muted small" datetime=date.clone()>
                    {format::date(&date)}
                </time>
            </div>
            <div class="dailies">{cards}</div>
            {about_today(today, standing)}
        </section>
        {unfinished}
        <section class="shelf">
            <h2>"As many as you like"</h2>
            {about_today(today, practice_left)}
            {Kind::ALL.into_iter().zip(openers).map(|(kind, opener)| view! { <KindCard kind opener /> }).collect_view()}
        </section>
    }
    .into_any()
}

fn lesson(Listing { id, kind, .. }: Listing) -> impl IntoView {
    view! {
        <a class="card daily" href=puzzle_url(&id) data-testid=testid::play("first", kind.as_str())>
            <Emblem kind />
            <strong>{kind.title()}</strong>
            <span class="badge">"Guided"</span>
        </a>
    }
}

fn daily(Listing { id, kind, difficulty, solved, .. }: Listing, is_in_progress: bool) -> impl IntoView {
    let state = match solved {
        true => view! { <span class="badge ok"><Icon path=CHECK />"Solved"</span> }.into_any(),
        false if is_in_progress => view! { <span class="badge">"In progress"</span> }.into_any(),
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

fn unfinished(Listing { id, kind, difficulty, date, .. }: Listing) -> impl IntoView {
    let name = puzzle_name(kind, difficulty, date.is_some());
    let label = date.map_or_else(|| name.clone(), |date| format!("{name}, {}", format::date(&date)));
    view! {
        <a class="button" href=puzzle_url(&id) data-testid=testid::PLAY_CONTINUE>
            {label}
        </a>
    }
}

#[component]
fn KindCard(kind: Kind, opener: Opener) -> impl IntoView {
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
