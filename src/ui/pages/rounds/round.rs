//! `/rounds/{id}`: the countdown, the puzzles and the standings.

use leptos::prelude::*;
use leptos_meta::Title;

use super::{Countdown, for_round_in_address};
use crate::api::rounds::{self, Placing, RoundDetail, RoundPuzzle, RoundState, WorkStage};
use crate::api::{Points, RoundId};
use crate::ui::board::Emblem;
use crate::ui::components::name::PlayerName;
use crate::ui::data::read::{Live, use_read};
use crate::ui::pages::next::puzzle_url;
use crate::ui::{format, testid};

/// Enough for a whole class.
const PLACES_SHOWN: u32 = 50;

#[component]
pub fn RoundPage() -> impl IntoView {
    for_round_in_address(page)
}

fn page(id: RoundId) -> AnyView {
    let read = use_read(move || rounds::get(&id, PLACES_SHOWN));
    view! {
        <Title text="Round" />
        <Live read let:round>
            <Content round />
        </Live>
    }
    .into_any()
}

#[component]
fn Content(round: Memo<RoundDetail>) -> impl IntoView {
    let state = Memo::new(move |_| round.read().summary.state);
    // Every answer has a new `left_ms`. These keep the links as they are, and so the focus too.
    let puzzles = Memo::new(move |_| round.read().puzzles.clone());
    let headline = move || match state.get() {
        RoundState::Closed => result(&round.read()),
        state => view! {
            <p>{if state == RoundState::Open { "Time left" } else { "Starts in" }}</p>
            <Countdown left_ms=Signal::derive(move || round.read().left_ms) />
        }
        .into_any(),
    };
    let links = move || {
        let is_locked = state.get() == RoundState::Scheduled;
        puzzles.get().into_iter().map(|puzzle| puzzle_card(puzzle, is_locked)).collect_view()
    };
    view! {
        <Title text=move || round.read().summary.title.clone() />
        <div class="page round">
            <div class="page-head">
                <h1><bdi>{move || round.read().summary.title.clone()}</bdi></h1>
                <p class="muted small" role="status" data-testid=testid::ROUND_WHEN>{move || round.read().summary.when.clone()}</p>
            </div>
            <div class="card round-headline">{headline}</div>
            {move || caution(&round.read()).map(|words| view! { <p class="notice warn">{words}</p> })}
            <section class="shelf">
                <h2 class="visually-hidden">"Puzzles"</h2>
                {links}
                <p class="small muted">{move || rules(&round.read())}</p>
            </section>
            {move || standings(round.get())}
        </div>
    }
    .into_any()
}

/// How the round ended for this player.
fn result(round: &RoundDetail) -> AnyView {
    let Some(own) = round.standings.iter().find(|placing| placing.you) else {
        return view! { <strong data-testid=testid::ROUND_RESULT>"This round has ended"</strong> }.into_any();
    };
    let prize = round.prizes.get(own.rank as usize - 1).filter(|&&prize| prize > Points::ZERO).map(|&prize| {
        view! { <p>{format!("Your prize of {} is in ", format::points(prize))}<a href="/rewards">"Rewards"</a></p> }
    });
    view! {
        <strong data-testid=testid::ROUND_RESULT>{format!("You came {} of {}", rounds::ordinal(own.rank), round.ranked)}</strong>
        {prize}
    }
    .into_any()
}

fn caution(round: &RoundDetail) -> Option<&'static str> {
    if round.struck {
        Some("The host has taken you out of this round’s standings. Its puzzles still pay their points.")
    } else if !round.on_boards && round.summary.state != RoundState::Closed {
        Some("You are not on the league’s boards, so you will have no rank in this round.")
    } else {
        None
    }
}

fn rules(round: &RoundDetail) -> String {
    if round.summary.state == RoundState::Closed {
        return "These puzzles still pay their points, but the standings are final.".to_owned();
    }
    let hints = if round.hints { "Hints cost points." } else { "There are no hints." };
    let mut words =
        format!("Most points wins, then least time. A puzzle’s time runs from when you open it. {hints}");
    if !round.prizes.is_empty() {
        let prizes: Vec<String> = round.prizes.iter().map(Points::to_string).collect();
        words += &format!(" Prizes, from first place: {} points.", prizes.join(", "));
    }
    words
}

fn puzzle_card(puzzle: RoundPuzzle, is_locked: bool) -> AnyView {
    let RoundPuzzle { id, kind, difficulty, stage, seconds } = puzzle;
    let time = seconds.map(format::clock).unwrap_or_default();
    let (words, class) = match stage {
        WorkStage::NotStarted => (format::points(Points(difficulty.points().into())), "small muted"),
        WorkStage::Working => ("In progress".to_owned(), "badge"),
        WorkStage::Solved => (format!("Solved in {time}"), "badge ok"),
        WorkStage::Late => ("Solved after the end".to_owned(), "badge warn"),
    };
    view! {
        // Without an address, it is no link.
        <a class="card round-puzzle" href=(!is_locked).then(|| puzzle_url(&id)) data-testid=testid::ROUND_PUZZLE>
            <Emblem kind />
            <strong>{format!("{} {}", difficulty.title(), kind.title())}</strong>
            <span class=class>{words}</span>
        </a>
    }
    .into_any()
}

fn standings(round: RoundDetail) -> Option<AnyView> {
    if round.standings.is_empty() {
        return None;
    }
    let mut top = round.standings;
    let neighbours = top.split_off(top.partition_point(|placing| placing.rank <= u64::from(PLACES_SHOWN)));
    let extent =
        ((top.len() as u64) < round.ranked).then(|| format!("Top {} of {}", top.len(), round.ranked));
    let row = |Placing { rank, name, display_name, solved, points, seconds, you }| {
        view! {
            <tr data-testid=testid::ROUND_STANDING aria-current=you.then_some("true")>
                <td class="number"><span class="rank" data-podium={rank <= 3}>{rank}</span></td>
                <td><div class="player-line"><PlayerName name display_name /></div></td>
                <td class="number round-solved">{solved}</td>
                <td class="number"><strong>{points.0}</strong></td>
                <td class="number">{format::clock(seconds)}</td>
            </tr>
        }
    };
    let section = view! {
        <section class="shelf">
            <div class="row spread">
                <h2>"Standings"</h2>
                <span class="small muted">{extent}</span>
            </div>
            <div class="card standings">
                <table class="table">
                    <thead>
                        <tr>
                            <th class="number">"Rank"</th>
                            <th>"Player"</th>
                            <th class="number round-solved">"Solved"</th>
                            <th class="number">"Points"</th>
                            <th class="number">"Time"</th>
                        </tr>
                    </thead>
                    <tbody>{top.into_iter().map(row).collect_view()}</tbody>
                    <tbody class="neighbours">{neighbours.into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </section>
    };
    Some(section.into_any())
}
