//! A round as one of its players sees it.

use axum::extract::State;
use serde::Deserialize;

use super::listing::summary;
use super::report::work_report;
use crate::api::rounds::{Placing, RoundDetail, RoundPuzzle, RoundState, WorkStage};
use crate::api::{ErrorCode, RoundId};
use crate::server::features::puzzles;
use crate::server::league::players;
use crate::server::league::rounds::standings::{self, ALL_PLACES, RankedEntry};
use crate::server::league::rounds::{self, Round, RoundEntry};
use crate::server::store::{AppResult, Store};
use crate::server::web::events::ChangesIn;
use crate::server::web::extract::{Json, Path, Query};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

/// Above this many ranked players, pages look at the standings at intervals. It is well below the number at which
/// `rounds.lua` stops announcing changes, so that every open page has heard of it by then.
const LARGE_ROUND: u64 = 50;
/// The interval grows with the round, so that all its pages together read about a hundred times a second.
const INTERVAL_MS_PER_PLAYER: u64 = 10;
const SHORTEST_INTERVAL_MS: u64 = 2000;

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Places {
    top: Option<u32>,
}

pub(super) async fn show(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<RoundId>,
    Query(Places { top }): Query<Places>,
) -> AppResult<(ChangesIn, Json<RoundDetail>)> {
    let store = &app.store;
    let round = rounds::settle(store, &id).await?.ok_or(ErrorCode::NotFound)?;
    let entry = match round.entry_of(store, caller.id()).await? {
        None if round.state() != RoundState::Closed => {
            Round::enter(store, &id, caller.id()).await?.map(|(_, entry)| entry)
        }
        entry => entry,
    };
    let puzzles = own_puzzles(store, &caller, &round, entry.as_ref()).await?;
    let (rows, ranked) = standings::read(store, &id, top.unwrap_or(ALL_PLACES), Some(caller.id())).await?;

    let detail = RoundDetail {
        summary: summary(&id, &round.record, round.now, &caller.league.calendar),
        left_ms: round.left_ms(),
        hints: round.record.hints,
        prizes: round.record.prizes.clone(),
        puzzles,
        standings: with_names(store, &caller, rows).await?,
        ranked,
        struck: entry.is_some_and(|entry| entry.struck),
        on_boards: caller.player.is_ranked(),
    };
    Ok((ChangesIn(round.left_ms().map(|left_ms| next_look_ms(left_ms, ranked))), Json(detail)))
}

fn next_look_ms(left_ms: u64, ranked: u64) -> u64 {
    let interval_ms = (ranked * INTERVAL_MS_PER_PLAYER).max(SHORTEST_INTERVAL_MS);
    if ranked > LARGE_ROUND { left_ms.min(interval_ms) } else { left_ms }
}

async fn own_puzzles(
    store: &Store,
    caller: &Caller,
    round: &Round,
    entry: Option<&RoundEntry>,
) -> AppResult<Vec<RoundPuzzle>> {
    let ids = round.puzzle_ids()?;
    let records = puzzles::records_of(store, &[caller.id()], &ids).await?.concat();
    let mut listed = Vec::new();
    for (index, ((id, made), record)) in
        ids.into_iter().zip(round.record.unpack_puzzles()?).zip(records).enumerate()
    {
        let counted = entry.and_then(|entry| entry.solves.get(&(index + 1)));
        let work = work_report(round, &made, record.as_ref(), counted);
        let seconds = work.seconds.filter(|_| work.stage != WorkStage::Working);
        let (kind, difficulty) = (made.puzzle.kind, made.puzzle.difficulty);
        listed.push(RoundPuzzle { id, kind, difficulty, stage: work.stage, seconds });
    }
    Ok(listed)
}

async fn with_names(store: &Store, caller: &Caller, rows: Vec<RankedEntry>) -> AppResult<Vec<Placing>> {
    let ids: Vec<_> = rows.iter().map(|row| row.user.clone()).collect();
    let names = players::both_names(store, &ids).await?;
    let placing = |(row, [name, display_name]): (RankedEntry, [String; 2])| Placing {
        rank: row.rank,
        name,
        display_name,
        solved: row.entry.solves.len() as u32,
        points: row.entry.points(),
        seconds: row.entry.seconds(),
        you: row.user == *caller.id(),
    };
    Ok(rows.into_iter().zip(names).map(placing).collect())
}
