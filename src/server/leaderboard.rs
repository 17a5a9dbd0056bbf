//! The leaderboards.

use std::cmp::Reverse;

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use redis::Cmd;
use serde::Deserialize;

use super::error::AppResult;
use super::extract::{Json, Query};
use super::league::calendar::monday;
use super::sessions::Caller;
use super::state::App;
use super::store::{Store, keys};
use super::{friends, players};
use crate::api::friends::Standing;
use crate::api::leaderboard::{Board, LEADERBOARD, Row, Standings};
use crate::api::{Points, UserId};

const TOP: usize = 50;

pub(crate) fn router() -> Router<App> {
    Router::new().route(LEADERBOARD, get(standings))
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
        Board::All => league_rows(&app.store, &caller, keys::BOARD).await?,
        Board::Week => league_rows(&app.store, &caller, &keys::week_board(monday(caller.today))).await?,
        Board::Friends => friend_rows(&app.store, &caller).await?,
    };
    Ok(Json(Standings { rows }))
}

async fn league_rows(store: &Store, caller: &Caller, board: &str) -> AppResult<Vec<Row>> {
    let mut lookup = redis::pipe();
    lookup.atomic().zrevrange_withscores(board, 0, TOP.cast_signed() - 1).zscore(board, caller.id().as_str());
    let (top, own_score): (Vec<(String, Points)>, Option<Points>) = store.batch(&lookup).await?;
    let ids: Vec<UserId> = top.iter().map(|(id, _)| id.clone().try_into()).collect::<Result<_, _>>()?;
    let names = players::both_names(store, &ids).await?;
    let mut rows = ranked(top.into_iter().zip(names).map(|((id, score), [name, display_name])| Row {
        rank: 0,
        you: id == caller.id().as_str(),
        name,
        display_name,
        score,
    }));
    if !rows.iter().any(|row| row.you) {
        let score = own_score.unwrap_or(0);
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

/// Ranks falling scores so that ties share a rank: 1, 2, 2, 4.
#[derive(Default)]
pub(crate) struct Ranker {
    seen: u64,
    last: Option<(Points, u64)>,
}

impl Ranker {
    pub fn rank(&mut self, score: Points) -> u64 {
        self.seen += 1;
        let rank = self.last.filter(|&(last, _)| last == score).map_or(self.seen, |(_, rank)| rank);
        self.last = Some((score, rank));
        rank
    }
}
