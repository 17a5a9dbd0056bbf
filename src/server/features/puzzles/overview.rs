//! What there is to play: today's puzzles, and those that the player has yet to finish.

use std::collections::HashMap;

use axum::extract::State;
use futures_util::future::try_join_all;
use redis::Cmd;

use super::play::Play;
use super::record::{PlayRecord, slot};
use super::{OPEN, PLAYS, UNFINISHED, daily, lessons};
use crate::api::PuzzleId;
use crate::api::puzzles::{Listing, Overview};
use crate::puzzle::{Difficulty, Kind};
use crate::server::store::{AppResult, Stored};
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

/// How many unfinished puzzles are listed besides the open ones: those that were played on last.
const UNFINISHED_LISTED: isize = 12;

pub(super) async fn overview(State(app): State<App>, caller: Caller) -> AppResult<Json<Overview>> {
    let (date, today) = (caller.today.to_string(), [caller.today]);
    let mut indexes = redis::pipe();
    indexes.hgetall(OPEN.of(caller.id())).zrevrange(UNFINISHED.of(caller.id()), 0, UNFINISHED_LISTED - 1);
    let (dailies, indexed) =
        tokio::join!(daily::listings(&app.store, &caller, &today), app.store.batch(&indexes));
    let (mut open_ids, unfinished_ids): (HashMap<String, PuzzleId>, Vec<PuzzleId>) = indexed?;

    let mut open = Vec::new();
    for kind in Kind::ALL {
        for difficulty in Difficulty::ALL {
            let id = open_ids.remove(&slot(kind, difficulty));
            open.extend(id.map(|id| Listing { id, kind, difficulty, date: None, solved: false }));
        }
    }
    let unfinished = unfinished_ids.iter().map(|id| Play::load(&app.store, caller.id(), id));
    open.extend(try_join_all(unfinished).await?.into_iter().flatten().map(listing));
    let lessons = lessons_to_offer(&app, &caller).await?;
    open.retain(|listing| lessons::kind_in(&listing.id).is_none());
    Ok(Json(Overview { date, dailies: dailies?, open, lessons }))
}

async fn lessons_to_offer(app: &App, caller: &Caller) -> AppResult<Vec<Listing>> {
    if caller.player.score >= lessons::NEWCOMER_SCORE {
        return Ok(Vec::new());
    }
    let mut listings = Vec::new();
    for kind in Kind::ALL {
        listings.push(Listing {
            id: lessons::id(kind)?,
            kind,
            difficulty: Difficulty::Easy,
            date: None,
            solved: false,
        });
    }
    let ids: Vec<&str> = listings.iter().map(|listing| listing.id.as_str()).collect();
    let records: Vec<Option<Stored<PlayRecord>>> =
        app.store.query(&Cmd::hmget(PLAYS.of(caller.id()), ids)).await?;
    for (listing, record) in listings.iter_mut().zip(records) {
        listing.solved = record.is_some_and(|Stored(record)| record.solved.is_some());
    }
    listings.retain(|listing| !listing.solved);
    Ok(listings)
}

fn listing(play: Play) -> Listing {
    let date = play.date().map(|date| date.to_string());
    let puzzle = &play.made.puzzle;
    Listing { kind: puzzle.kind, difficulty: puzzle.difficulty, date, solved: false, id: play.id }
}
