//! `/leaderboard?board=`: who is ahead this week, of all time, and among friends.

use leptos::prelude::*;

use crate::api::leaderboard::{self, Board, Row};
use crate::ui::components::empty::Empty;
use crate::ui::components::icon;
use crate::ui::components::name::PlayerName;
use crate::ui::components::page::Page;
use crate::ui::data::query::use_param;
use crate::ui::data::read::{Loaded, use_read};
use crate::ui::testid;

#[component]
pub fn Leaderboard() -> impl IntoView {
    let name = use_param("board");
    let board = Memo::new(move |_| {
        Board::ALL.into_iter().find(|board| *name.read() == board.as_str()).unwrap_or_default()
    });
    let read = use_read(move || leaderboard::get(board.get()));
    let note = move || match board.get() {
        Board::Week => "Points earned since Monday. Gifts do not count.",
        Board::All => "Points earned since the league began. Gifts do not count.",
        Board::Friends => "You and your friends, by points earned. Gifts do not count.",
    };
    view! {
        <Page title="Leaderboard" aside=move || view! { <Boards chosen=board /> }>
            <Loaded read let:standings>
                <div class="card standings">{table(standings.rows)}</div>
                <p class="small muted">{note}</p>
            </Loaded>
        </Page>
    }
}

#[component]
fn Boards(chosen: Memo<Board>) -> impl IntoView {
    let tab = move |board: Board| {
        let label = match board {
            Board::Week => "This week",
            Board::All => "All time",
            Board::Friends => "Friends",
        };
        let current = move || (chosen.get() == board).then_some("true");
        view! { <a href=format!("/leaderboard?board={}", board.as_str()) aria-current=current>{label}</a> }
    };
    view! { <nav class="tabs" aria-label="Boards">{Board::ALL.into_iter().map(tab).collect_view()}</nav> }
}

fn table(rows: Vec<Row>) -> AnyView {
    if rows.len() <= 1 && rows.iter().all(|row| row.score.0 == 0) {
        let advice = "Solve a puzzle and claim its points to take the lead.";
        return view! { <Empty icon=icon::PODIUM title="No points on this board yet" advice play=true /> }
            .into_any();
    }
    let row = |Row { rank, name, display_name, score, you }| {
        view! {
            <tr data-testid=testid::LEADERBOARD_ROW aria-current=you.then_some("true")>
                <td class="number"><span class="rank" data-podium={rank <= 3 && score.0 > 0}>{rank}</span></td>
                <td>
                    <div class="player-line">
                        <PlayerName name display_name />
                        {you.then(|| view! { <span class="badge">"You"</span> })}
                    </div>
                </td>
                <td class="number"><strong>{score.0}</strong></td>
            </tr>
        }
    };
    view! {
        <table class="table">
            <thead>
                <tr>
                    <th class="number">"Rank"</th>
                    <th>"Player"</th>
                    <th class="number">"Score"</th>
                </tr>
            </thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
