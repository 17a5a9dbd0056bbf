//! `/rounds/{id}/screen`: a round for a projector. It has no control, and needs nobody to touch it.

mod awake;
mod rows;

use leptos::prelude::*;
use leptos_meta::Title;

use self::rows::Rows;
use super::{Countdown, for_round_in_address};
use crate::api::rounds::screen::{self, RoundInvitation, RoundScreen, ScreenRow};
use crate::api::rounds::{RoundState, ordinal};
use crate::api::{Points, RoundId};
use crate::ui::components::qr_code::QrImage;
use crate::ui::data::read::{Live, use_read};
use crate::ui::{format, testid};

/// The first three places, with room for a tie or two. Any more go in the list below, with their ranks.
const PEDESTALS: usize = 5;

#[component]
pub fn ScreenPage() -> impl IntoView {
    for_round_in_address(page)
}

fn page(id: RoundId) -> AnyView {
    let read = use_read(move || screen::get(&id));
    view! {
        <Title text="Screen" />
        <Live read let:screen>
            <Screen screen />
        </Live>
    }
    .into_any()
}

#[component]
fn Screen(screen: Memo<RoundScreen>) -> impl IntoView {
    let state = Memo::new(move |_| screen.read().round.state);
    let players = Memo::new(move |_| screen.read().players.clone());
    let invitation = Memo::new(move |_| screen.read().invitation.clone());
    awake::keep_awake(Signal::derive(move || state.get() != RoundState::Closed));

    let clock = move || match state.get() {
        RoundState::Closed => view! { <p class="screen-clock">"Final standings"</p> }.into_any(),
        state => view! {
            <p class="screen-clock">
                {if state == RoundState::Open { "Time left " } else { "Starts in " }}
                <Countdown left_ms=Signal::derive(move || screen.read().left_ms) />
            </p>
        }
        .into_any(),
    };
    let body = move || match state.get() {
        RoundState::Scheduled => view! { <Lobby players invitation /> }.into_any(),
        RoundState::Open => view! { <Race players invitation /> }.into_any(),
        RoundState::Closed => view! { <Results players prizes=screen.get_untracked().prizes /> }.into_any(),
    };
    view! {
        <Title text=move || screen.read().round.title.clone() />
        <div class="screen" data-testid=testid::SCREEN>
            <header>
                <h1><bdi>{move || screen.read().round.title.clone()}</bdi></h1>
                {clock}
            </header>
            {body}
        </div>
    }
    .into_any()
}

#[component]
fn Lobby(players: Memo<Vec<ScreenRow>>, invitation: Memo<Option<RoundInvitation>>) -> impl IntoView {
    let way_in = |RoundInvitation { address, join_code, qr_code, .. }| {
        let code =
            (!join_code.is_empty()).then(|| view! { <p>"Join code " <strong>{join_code}</strong></p> });
        view! {
            <div class="screen-invitation">
                <QrImage code=qr_code testid=testid::SCREEN_QR_CODE />
                <p><strong>{address}</strong></p>
                {code}
            </div>
        }
    };
    let count = move || match players.read().len() {
        0 => "Nobody is here yet".to_owned(),
        1 => "1 player is here".to_owned(),
        count => format!("{count} players are here"),
    };
    view! {
        <div class="screen-lobby">
            {move || invitation.get().map(way_in)}
            <div class="screen-arrivals">
                <h2>{count}</h2>
                <Rows rows=players columns=3 lines=13 />
            </div>
        </div>
    }
}

#[component]
fn Race(players: Memo<Vec<ScreenRow>>, invitation: Memo<Option<RoundInvitation>>) -> impl IntoView {
    let to_scan = |RoundInvitation { qr_code, .. }| {
        view! {
            <div class="screen-invitation">
                <QrImage code=qr_code testid=testid::SCREEN_QR_CODE />
                <p>"Scan to join"</p>
            </div>
        }
    };
    let to_type = |RoundInvitation { address, join_code, .. }| {
        let code = if join_code.is_empty() { String::new() } else { format!(", with the code {join_code}") };
        view! { <p class="screen-note">{format!("Join at {address}{code}")}</p> }
    };
    view! {
        <div class="screen-race">
            <Rows rows=players columns=3 lines=13 />
            {move || invitation.get().map(to_scan)}
        </div>
        {move || invitation.get().map(to_type)}
    }
}

#[component]
fn Results(players: Memo<Vec<ScreenRow>>, prizes: Vec<Points>) -> impl IntoView {
    let is_on_podium = |row: &&ScreenRow| row.rank.is_some_and(|rank| rank <= 3);
    let winners = move || players.read().iter().take(PEDESTALS).filter(is_on_podium).count();
    let others = Memo::new(move |_| players.read()[winners()..].to_vec());
    let podium = move || {
        let pedestals = players.get().into_iter().take(winners()).map(|row| pedestal(row, &prizes));
        match winners() {
            0 => view! { <p class="screen-note">"Nobody solved a puzzle in time."</p> }.into_any(),
            _ => view! { <ol class="podium">{pedestals.collect_view()}</ol> }.into_any(),
        }
    };
    view! {
        {podium}
        <Rows rows=others columns=4 lines=9 />
    }
}

fn pedestal(row: ScreenRow, prizes: &[Points]) -> AnyView {
    let rank = row.rank.unwrap_or(1);
    let prize = prizes.get(rank as usize - 1).filter(|&&prize| prize > Points::ZERO);
    view! {
        <li data-rank=rank data-testid=testid::SCREEN_PODIUM>
            <bdi translate="no">{row.name}</bdi>
            <div>
                <strong>{ordinal(rank)} {prize.map(|&prize| view! { <small>{format!(" wins {prize}")}</small> })}</strong>
                <span>{format!("{} in {}", format::points(row.points), format::clock(row.seconds))}</span>
            </div>
        </li>
    }
    .into_any()
}
