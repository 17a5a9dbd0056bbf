//! `/puzzles/{id}`: play, submit, claim, and on to the next.

mod actions;
mod cover;
mod hint;
mod reward;
mod round;
mod skip;
mod solve;

use leptos::prelude::*;
use leptos_meta::Title;
use leptos_router::hooks::use_params_map;

use self::actions::{Actions, Writes, press_submit};
use self::reward::RewardCard;
use self::skip::{SkippedCard, Skipping};
use self::solve::follow_solve;
use super::next::{Opener, puzzle_name};
use super::not_found::NotFound;
use crate::api::puzzles::{self, IssuedPuzzle};
use crate::api::{HOME, PuzzleId};
use crate::ui::board::{
    Game, Grid, Guide, Message, Pad, RulesButton, Timer, Tools, keep_progress, listen_for_keys,
};
use crate::ui::components::icon::Icon;
use crate::ui::data::read::{Live, use_read};
use crate::ui::data::write::RequestStatus;
use crate::ui::{format, testid};

const CLOSE: &str = "M6 6l12 12M18 6L6 18";

#[component]
pub(in crate::ui) fn Puzzle() -> impl IntoView {
    let params = use_params_map();
    let id = Memo::new(move |_| PuzzleId::try_from(params.read().get("id")?).ok());
    move || match id.get() {
        Some(id) => view! { <Issued id /> }.into_any(),
        None => view! { <NotFound /> }.into_any(),
    }
}

#[component]
fn Issued(id: PuzzleId) -> impl IntoView {
    let is_started = RwSignal::new(false);
    let read = use_read(move || puzzles::get(&id, is_started.get()));
    let page = move |issued: Memo<IssuedPuzzle>| {
        let is_covered = Memo::new(move |_| issued.read().covered);
        move || match is_covered.get() {
            true => cover::cover(issued.get_untracked(), is_started),
            false => view! { <Table issued /> }.into_any(),
        }
    };
    view! {
        <Title text="Puzzle" />
        <Live read children=page />
    }
}

/// One puzzle and everything around it. It is built once, so a new count of hints or attempts keeps the
/// undo history and the focus.
#[component]
fn Table(issued: Memo<IssuedPuzzle>) -> impl IntoView {
    let first = issued.get_untracked();
    let IssuedPuzzle { kind, difficulty, .. } = first;
    let (game, writes, opener) =
        (Game::new(first.puzzle(), first.lesson.clone()), Writes::new(), Opener::new());
    let solved = follow_solve(game, issued, writes);
    keep_progress(game, issued);
    listen_for_keys(game, press_submit);
    let skipping = Skipping::new(issued, writes, opener);

    let name = if first.lesson.is_empty() {
        puzzle_name(kind, difficulty, first.date.is_some())
    } else {
        format!("First {}", kind.title())
    };
    let about = first.date.map(
        |date| view! { <span class="puzzle-date">{format::date(&date)}" · "</span>{difficulty.title()}" · "},
    );
    let head_class = if first.round.is_some() { "puzzle-head in-round" } else { "puzzle-head" };
    let way_out = first.round.map_or(HOME.to_owned(), |round| round::round_url(&round.id));
    let points = Memo::new(move |_| solved.get().map_or(issued.read().points, |solved| solved.reward.points));
    let worth = move || format::points(points.get());
    let reward = Memo::new(move |_| solved.get().map(|solved| solved.reward));
    let paid = Signal::derive(move || solved.get().is_some_and(|solved| solved.claimed));
    let panel = move || match reward.get() {
        Some(reward) => view! { <RewardCard reward paid issued writes opener kind difficulty /> }.into_any(),
        None if skipping.is_skipped.get() => view! { <SkippedCard opener kind difficulty /> }.into_any(),
        None => view! {
            <Pad game />
            <Tools game />
            <Actions game issued writes skipping />
        }
        .into_any(),
    };

    view! {
        <Title text=name.clone() />
        <div class="puzzle">
            <header class=head_class>
                <div>
                    <h1>{name}</h1>
                    <p class="muted small">{about} <span data-testid=testid::PUZZLE_POINTS>{worth}</span> {round::round_line(issued)}</p>
                </div>
                <Timer game />
                <RulesButton kind />
                <a class="button quiet leave" href=way_out aria-label="Leave the puzzle">
                    <Icon path=CLOSE />
                </a>
            </header>
            <div class="board" inert=move || skipping.is_skipped.get()>
                <Grid game />
            </div>
            <div class="puzzle-words">
                {move || round::late_notice(issued)}
                <Message game />
                <div class="puzzle-status">
                    <RequestStatus write=writes.submit />
                    <RequestStatus write=writes.hint />
                    <RequestStatus write=writes.skip />
                    <RequestStatus write=writes.claim />
                </div>
            </div>
            <div class="puzzle-panel">{panel} {opener.failure()}</div>
            <section class="puzzle-rules">
                <h2>"How to play"</h2>
                <Guide kind />
            </section>
        </div>
    }
    .into_any()
}
