//! The leaderboards.

use std::cmp::Reverse;

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use serde::Deserialize;
use serde_json::json;

use super::error::AppResult;
use super::extract::{Json, Query};
use super::league::calendar::monday;
use super::sessions::Caller;
use super::state::App;
use super::store::{Script, Store, keys};
use super::{friends, players};
use crate::api::Points;
use crate::api::friends::Standing;
use crate::api::leaderboard::{Board, LEADERBOARD, Row, Standings};

const TOP: usize = 50;

static READ_TOP: Script = Script::new(&[include_str!("top.lua")]);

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
    let args = json!({ "board": board, "count": TOP, "user": caller.id() });
    let (top, own_score, ahead): (String, Points, u64) = READ_TOP.run(store, args).await?;
    let top: Vec<(bool, Points, Option<String>, Option<String>)> = serde_json::from_str(&top)?;
    let mut rows = ranked(top.into_iter().map(|(you, score, name, display_name)| {
        let [name, display_name] = [name, display_name].map(players::or_former);
        Row { rank: 0, you, name, display_name, score }
    }));
    if !rows.iter().any(|row| row.you) {
        rows.push(Row { rank: ahead + 1, ..own_row(caller, own_score) });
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
