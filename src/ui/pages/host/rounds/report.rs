//! Who is stuck: players against puzzles, and what they needed hints for.

use leptos::prelude::*;

use crate::api::rounds::hosting::{
    self, PlannedPuzzle, PlayerReport, RoundReport, Strike, TechniqueNeed, WorkReport,
};
use crate::api::rounds::{RoundState, WorkStage, ordinal};
use crate::api::{Done, UserId};
use crate::ui::components::button::Button;
use crate::ui::components::empty::Empty;
use crate::ui::components::icon;
use crate::ui::components::keyed_list::KeyedList;
use crate::ui::components::name::PlayerName;
use crate::ui::data::write::{RequestStatus, Writer, use_write};
use crate::ui::{format, testid};

#[component]
pub(super) fn WorkTable(report: Memo<RoundReport>) -> impl IntoView {
    let write = use_write();
    let heading = |PlannedPuzzle { kind, difficulty }| {
        view! { <th scope="col">{format!("{} {}", difficulty.title(), kind.title())}</th> }
    };
    let ids = move || report.read().players.iter().map(|player| player.id.clone()).collect::<Vec<_>>();
    let advice = "Open the screen, and they can join with its QR code.";
    view! {
        <Show
            when=move || !report.read().players.is_empty()
            fallback=move || view! { <div class="card flush"><Empty icon=icon::PEOPLE title="No players yet" advice /></div> }
        >
            <div class="card work" tabindex="0" role="region" aria-label="Players against puzzles">
                <table class="table">
                    <thead>
                        <tr>
                            <th scope="col">"Player"</th>
                            {move || report.read().puzzles.iter().copied().map(heading).collect_view()}
                            <th scope="col"><span class="visually-hidden">"Actions"</span></th>
                        </tr>
                    </thead>
                    // Keyed, so that a press cannot land on another player's button as the table changes.
                    <tbody><KeyedList each=ids key=UserId::to_string let:id><PlayerRow id report write /></KeyedList></tbody>
                </table>
            </div>
        </Show>
        <RequestStatus write />
    }
}

#[component]
fn PlayerRow(id: UserId, report: Memo<RoundReport>, write: Writer<Done>) -> impl IntoView {
    let player = Memo::new(move |_| report.read().players.iter().find(|player| player.id == id).cloned());
    let is_struck = move || player.read().as_ref().is_some_and(|player| player.struck);
    let can_strike = move || {
        report.read().round.state == RoundState::Open
            && player.read().as_ref().is_some_and(|player| player.arrived)
    };
    let toggle = move || {
        if let Some(PlayerReport { id, struck, name, .. }) = player.get_untracked() {
            let strike = Strike { player: id, struck: !struck };
            write.send(hosting::strike(&report.read_untracked().round.id, &strike, &name));
        }
    };
    view! {
        <tr data-testid=testid::ROUND_PLAYER>
            {move || player.get().map(cells)}
            <td class="number">
                <Show when=can_strike>
                    <Button testid=testid::ROUND_STRIKE class="button small quiet" on_click=toggle>
                        {move || if is_struck() { "Put back" } else { "Strike" }}
                    </Button>
                </Show>
            </td>
        </tr>
    }
}

fn cells(player: PlayerReport) -> AnyView {
    let standing = match player.rank {
        Some(rank) => format!("{}, {}", ordinal(rank), format::points(player.points)),
        None if player.struck => "Struck from the round".to_owned(),
        None if player.arrived => "Here".to_owned(),
        None => "Has not come".to_owned(),
    };
    view! {
        <th scope="row">
            <div class="player-line"><PlayerName name=player.name display_name=player.display_name /></div>
            <small>{standing}</small>
        </th>
        {player.work.into_iter().map(work_cell).collect_view()}
    }
    .into_any()
}

fn work_cell(work: WorkReport) -> AnyView {
    let seconds = work.seconds.unwrap_or(0);
    let (words, class) = match work.stage {
        WorkStage::NotStarted => ("Not started".to_owned(), "small muted"),
        WorkStage::Working => (format!("{} in, {}% filled", rough_time(seconds), work.percent), "badge"),
        WorkStage::Solved => (format!("Solved in {}", format::clock(seconds)), "badge ok"),
        WorkStage::Late => ("Solved after the end".to_owned(), "badge warn"),
    };
    let mut techniques = work.techniques;
    techniques.sort_unstable();
    techniques.dedup();
    let hints = match techniques.join(", ") {
        names if names.is_empty() => count(work.hints, "hint"),
        names => format!("{}: {names}", count(work.hints, "hint")),
    };
    view! {
        <td data-testid=testid::ROUND_WORK>
            <span class=class>{words}</span>
            {work.too_fast.then(|| view! { <span class="badge error">"Too fast for a person"</span> })}
            {(work.wrong_answers > 0).then(|| view! { <small>{count(work.wrong_answers, "wrong answer")}</small> })}
            {(work.hints > 0).then(|| view! { <small>{hints}</small> })}
        </td>
    }
    .into_any()
}

fn rough_time(seconds: u64) -> String {
    match seconds / 60 {
        minutes @ 0..120 => format!("{minutes} min"),
        minutes @ 120..2880 => format!("{} h", minutes / 60),
        minutes => format::days((minutes / 1440) as u32),
    }
}

fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What the whole class needed hints for. It is absent until someone takes a hint.
#[component]
pub(super) fn Techniques(report: Memo<RoundReport>) -> impl IntoView {
    let row = |TechniqueNeed { kind, technique, hints, players }| {
        view! {
            <tr data-testid=testid::ROUND_TECHNIQUE>
                <td>{technique}</td>
                <td>{kind.title()}</td>
                <td class="number">{players}</td>
                <td class="number">{hints}</td>
            </tr>
        }
    };
    view! {
        <Show when=move || !report.read().techniques.is_empty()>
            <section class="shelf">
                <h2>"What they needed hints for"</h2>
                <div class="card flush">
                    <table class="table">
                        <thead>
                            <tr>
                                <th>"Technique"</th>
                                <th>"Puzzle"</th>
                                <th class="number">"Players"</th>
                                <th class="number">"Hints"</th>
                            </tr>
                        </thead>
                        <tbody>{move || report.read().techniques.iter().cloned().map(row).collect_view()}</tbody>
                    </table>
                </div>
            </section>
        </Show>
    }
}
