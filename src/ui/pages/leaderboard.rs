//! `/leaderboard?board=&period=`: who is ahead in a week, a month or a season, of all time, and among friends.

use leptos::prelude::*;

use crate::api::host::STANDINGS_CSV;
use crate::api::leaderboard::{self, Board, Row, Standings};
use crate::api::with_query;
use crate::ui::components::empty::Empty;
use crate::ui::components::icon;
use crate::ui::components::name::PlayerName;
use crate::ui::components::page::Page;
use crate::ui::data::query::use_param;
use crate::ui::data::read::{Loaded, use_read};
use crate::ui::data::viewer::use_me;
use crate::ui::testid;

#[component]
pub fn Leaderboard() -> impl IntoView {
    let (name, period, me) = (use_param("board"), use_param("period"), use_me());
    let board = Memo::new(move |_| {
        Board::ALL.into_iter().find(|board| *name.read() == board.as_str()).unwrap_or_default()
    });
    let read = use_read(move || leaderboard::get(board.get(), &period.read()));
    let export = move || {
        let href = with_query(STANDINGS_CSV, &[("board", board.get().as_str()), ("period", &period.read())]);
        let is_offered = board.get() != Board::Friends && me.value().is_some_and(|me| me.host);
        is_offered.then(|| {
            view! { <a class="button small" href=href rel="external" data-testid=testid::LEADERBOARD_EXPORT>"Export CSV"</a> }
                .into_any()
        })
    };
    view! {
        <Page title="Leaderboard" aside=move || view! { <Boards chosen=board /> }>
            <Loaded read let:standings>
                {period_bar(board.get_untracked(), &standings)}
                <div class="card standings">{table(&standings)}</div>
                <div class="row spread">
                    <p class="small muted">{caption(board.get_untracked(), &standings)}</p>
                    {export}
                </div>
            </Loaded>
            <p class="small"><a href="/rounds">"Rounds and their results"</a></p>
        </Page>
    }
}

/// The name of a week, month or season, between the links to those beside it.
fn period_bar(board: Board, standings: &Standings) -> Option<AnyView> {
    let link = |period: &Option<String>, label: &'static str| {
        let href =
            period.as_ref().map(|period| format!("/leaderboard?board={}&period={period}", board.as_str()));
        href.map(|href| view! { <a class="button small" href=href>{label}</a> }.into_any())
    };
    (!matches!(board, Board::All | Board::Friends)).then(|| {
        view! {
            <div class="period-bar">
                <div>{link(&standings.earlier, "Earlier")}</div>
                <h2><bdi>{standings.title.clone()}</bdi></h2>
                <div>{link(&standings.later, "Later")}</div>
            </div>
        }
        .into_any()
    })
}

/// Says what the board counts, and whom it leaves out.
fn caption(board: Board, Standings { rows, neighbours, total, tied, later, .. }: &Standings) -> String {
    let top = &rows[..rows.len() - usize::from(!neighbours.is_empty())];
    let mut caption = String::new();
    if let Some(last) = top.last().filter(|_| *total > top.len() as u64) {
        caption = format!("Top {} of {total}. ", top.len());
        if *tied > 0 {
            caption += &format!("Rank {} is shared with {tied} more. ", last.rank);
        }
    }
    caption += match board {
        Board::Season if later.is_some() => "The season's final standings.",
        _ if later.is_some() => "Points earned in that time.",
        Board::Week => "Points earned since Monday.",
        Board::Month => "Points earned this month.",
        Board::Season => "Points earned this season.",
        Board::All => "Points earned since the league began.",
        Board::Friends => "You and your friends, by points earned.",
    };
    caption + " Gifts do not count."
}

#[component]
fn Boards(chosen: Memo<Board>) -> impl IntoView {
    let tab = move |board: Board| {
        let label = match board {
            Board::Week => "This week",
            Board::Month => "Month",
            Board::Season => "Season",
            Board::All => "All time",
            Board::Friends => "Friends",
        };
        let current = move || (chosen.get() == board).then_some("true");
        view! { <a href=format!("/leaderboard?board={}", board.as_str()) aria-current=current>{label}</a> }
    };
    view! { <nav class="tabs many" aria-label="Boards">{Board::ALL.into_iter().map(tab).collect_view()}</nav> }
}

fn table(Standings { rows, neighbours, later, .. }: &Standings) -> AnyView {
    if rows.is_empty() && later.is_some() {
        return view! { <p class="empty">"Nobody earned points in that time."</p> }.into_any();
    }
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
    // With neighbours, the last of the rows is the player's own, which they include.
    let top = &rows[..rows.len() - usize::from(!neighbours.is_empty())];
    view! {
        <table class="table">
            <thead>
                <tr>
                    <th class="number">"Rank"</th>
                    <th>"Player"</th>
                    <th class="number">"Score"</th>
                </tr>
            </thead>
            <tbody>{top.iter().cloned().map(row).collect_view()}</tbody>
            <tbody class="neighbours">{neighbours.iter().cloned().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
