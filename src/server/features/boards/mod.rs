//! The leaderboards.

use std::cmp::Reverse;

use axum::extract::State;
use serde::Serialize;

use crate::api::leaderboard::{Board, LEADERBOARD, Row, Standings};
use crate::api::{Points, UserId};
use crate::server::features::friends;
use crate::server::league::boards::{BoardChoice, ChosenBoard, Ranker};
use crate::server::league::ledger;
use crate::server::league::players::{self, Player};
use crate::server::store::{AppResult, Store, script};
use crate::server::web::extract::{Json, Query};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

const TOP: usize = 50;
/// How many rivals a player below the top sees on each side.
const NEIGHBOURS: usize = 2;

pub(crate) static FEATURE: Feature = Feature::new(routes);

fn routes() -> Routes {
    Routes::default().read(LEADERBOARD, standings)
}

#[derive(Serialize)]
struct ReadBoard<'a> {
    board: &'a str,
    user: &'a UserId,
    top: usize,
    neighbours: usize,
}
script!(ReadBoard<'_> => BoardReply, "read.lua", []);

/// The top; the rows around the caller's, each with how many are ahead of it; the board's size; how many more are
/// tied with the last of the top; the caller's score; and how many are ahead of that.
type BoardReply = (Vec<(UserId, Points)>, Vec<(UserId, Points, u64)>, u64, u64, Option<Points>, u64);

async fn standings(
    State(app): State<App>,
    caller: Caller,
    Query(choice): Query<BoardChoice>,
) -> AppResult<Json<Standings>> {
    let (store, today) = (&app.store, caller.today);
    let chosen = choice.resolve(store, today).await?;
    if choice.board == Board::Friends {
        return Ok(Json(among_friends(store, &caller, chosen).await?));
    }
    let began = async {
        match choice.board {
            Board::Week | Board::Month => ledger::first_date(store).await,
            _ => Ok(None),
        }
    };
    let (standings, began) = tokio::try_join!(in_the_league(store, &caller, &chosen), began)?;
    Ok(Json(Standings { earlier: chosen.earlier(began.unwrap_or(today)), ..standings }))
}

async fn in_the_league(store: &Store, caller: &Caller, chosen: &ChosenBoard) -> AppResult<Standings> {
    let read = ReadBoard { board: &chosen.key, user: caller.id(), top: TOP, neighbours: NEIGHBOURS };
    let (top, around, mut total, tied, own_score, own_ahead) = store.run_unmarked(&read).await?;

    let mut ranker = Ranker::default();
    let top = top.into_iter().map(|(id, score)| (id, score, ranker.rank(score)));
    let around = around.into_iter().map(|(id, score, ahead)| (id, score, ahead + 1));
    let mut rows = named(store, caller, top.chain(around).collect()).await?;
    let mut neighbours = rows.split_off(rows.len().min(TOP));

    // A board that is over has only those who took part.
    if own_score.is_none() && chosen.later.is_none() && caller.player.is_ranked() {
        total += 1;
        for row in rows.iter_mut().chain(&mut neighbours).filter(|row| row.score < Points::ZERO) {
            row.rank += 1;
        }
        let Player { name, display_name, .. } = caller.player.clone();
        let own = Row { rank: own_ahead + 1, you: true, name, display_name, score: Points::ZERO };
        if own_ahead < TOP as u64 { rows.push(own) } else { neighbours.push(own) }
    }
    sort(&mut rows);
    sort(&mut neighbours);
    match neighbours.iter().find(|row| row.you) {
        Some(own) => rows.push(own.clone()),
        None => neighbours.clear(),
    }
    let (title, later) = (chosen.title.clone(), chosen.later.clone());
    Ok(Standings { rows, neighbours, total, tied, title, earlier: None, later })
}

async fn named(store: &Store, caller: &Caller, places: Vec<(UserId, Points, u64)>) -> AppResult<Vec<Row>> {
    let ids: Vec<UserId> = places.iter().map(|(id, ..)| id.clone()).collect();
    let rows = places.into_iter().zip(players::both_names(store, &ids).await?);
    let row = |((id, score, rank), [name, display_name]): ((UserId, _, _), [String; 2])| Row {
        rank,
        name,
        display_name,
        score,
        you: id == *caller.id(),
    };
    Ok(rows.map(row).collect())
}

async fn among_friends(store: &Store, caller: &Caller, chosen: ChosenBoard) -> AppResult<Standings> {
    let mut circle = players::load_all(store, friends::accepted(store, caller.id()).await?).await?;
    circle.push(caller.player.clone());
    let row = |player: Player| Row {
        rank: 0,
        you: player.id == *caller.id(),
        name: player.name,
        display_name: player.display_name,
        score: player.score,
    };
    let mut rows: Vec<Row> = circle.into_iter().filter(Player::is_ranked).map(row).collect();
    sort(&mut rows);
    let mut ranker = Ranker::default();
    rows.iter_mut().for_each(|row| row.rank = ranker.rank(row.score));

    let total = rows.len() as u64;
    let rest = rows.split_off(rows.len().min(TOP));
    let tied =
        rest.iter().filter(|row| rows.last().is_some_and(|last| last.score == row.score)).count() as u64;
    let mut neighbours = Vec::new();
    if let Some(own) = rest.iter().position(|row| row.you) {
        rows.push(rest[own].clone());
        neighbours = rest[own.saturating_sub(NEIGHBOURS)..rest.len().min(own + NEIGHBOURS + 1)].to_vec();
    }
    Ok(Standings { rows, neighbours, total, tied, title: chosen.title, earlier: None, later: None })
}

fn sort(rows: &mut [Row]) {
    rows.sort_by_cached_key(|row| (Reverse(row.score), row.display_name.to_lowercase()));
}
