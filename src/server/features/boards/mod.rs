//! The leaderboards.

use std::cmp::Reverse;

use axum::extract::State;
use redis::Cmd;
use serde::Deserialize;

use crate::api::friends::Standing;
use crate::api::leaderboard::{Board, LEADERBOARD, Row, Standings};
use crate::api::{Points, UserId};
use crate::server::features::friends;
use crate::server::league::boards::{Period, Ranker};
use crate::server::league::players;
use crate::server::store::AppResult;
use crate::server::store::Store;
use crate::server::web::extract::{Json, Query};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

const TOP: usize = 50;

pub(crate) static FEATURE: Feature = Feature::new(routes);

fn routes() -> Routes {
    Routes::default().read(LEADERBOARD, standings)
}

#[derive(Deserialize)]
struct Selection {
    #[serde(default)]
    board: Board,
}

async fn standings(
    State(app): State<App>,
    caller: Caller,
    Query(selection): Query<Selection>,
) -> AppResult<Json<Standings>> {
    let rows = match selection.board {
        Board::All => league_rows(&app.store, &caller, Period::AllTime).await?,
        Board::Week => league_rows(&app.store, &caller, Period::week_of(caller.today)).await?,
        Board::Friends => friend_rows(&app.store, &caller).await?,
    };
    Ok(Json(Standings { rows }))
}

async fn league_rows(store: &Store, caller: &Caller, period: Period) -> AppResult<Vec<Row>> {
    let board = &period.board();
    let mut lookup = redis::pipe();
    lookup.atomic().zrevrange_withscores(board, 0, TOP.cast_signed() - 1).zscore(board, caller.id().as_str());
    let (top, own_score): (Vec<(UserId, Points)>, Option<Points>) = store.batch(&lookup).await?;
    let ids: Vec<UserId> = top.iter().map(|(id, _)| id.clone()).collect();
    let names = players::both_names(store, &ids).await?;
    let mut rows = ranked(top.into_iter().zip(names).map(|((id, score), [name, display_name])| Row {
        rank: 0,
        you: id == *caller.id(),
        name,
        display_name,
        score,
    }));
    if !rows.iter().any(|row| row.you) {
        let score = own_score.unwrap_or_default();
        let ahead: u64 = store.query(&Cmd::zcount(board, format!("({score}"), "+inf")).await?;
        rows.push(Row { rank: ahead + 1, ..own_row(caller, score) });
    }
    Ok(rows)
}

async fn friend_rows(store: &Store, caller: &Caller) -> AppResult<Vec<Row>> {
    let friends = friends::of(store, caller.id()).await?.into_iter();
    let rows = friends.filter(|friend| friend.standing == Standing::Friends).map(|friend| Row {
        rank: 0,
        you: false,
        name: friend.name,
        display_name: friend.display_name,
        score: friend.score,
    });
    let rows = ranked(rows.chain([own_row(caller, caller.player.score)])).into_iter().enumerate();
    Ok(rows.filter(|(index, row)| *index < TOP || row.you).map(|(_, row)| row).collect())
}

fn own_row(caller: &Caller, score: Points) -> Row {
    Row {
        rank: 0,
        you: true,
        name: caller.player.name.clone(),
        display_name: caller.player.display_name.clone(),
        score,
    }
}

/// Sorts rows by score and then name, and ranks them.
fn ranked(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut rows: Vec<Row> = rows.collect();
    rows.sort_by_cached_key(|row| (Reverse(row.score), row.display_name.to_lowercase()));
    let mut ranker = Ranker::default();
    rows.iter_mut().for_each(|row| row.rank = ranker.rank(row.score));
    rows
}
