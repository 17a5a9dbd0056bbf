//! A player's solves and times by kind and difficulty, which `tallies.lua` keeps as they go.

use axum::extract::State;
use redis::Cmd;

use super::TALLIES;
use super::record::slot;
use crate::api::dailies::{OwnTimeRow, OwnTimes};
use crate::puzzle::{Difficulty, Kind};
use crate::server::store::{AppResult, Fields};
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

pub(super) async fn read(State(app): State<App>, caller: Caller) -> AppResult<Json<OwnTimes>> {
    let tallies: Fields = app.store.query(&Cmd::hgetall(TALLIES.of(caller.id()))).await?;
    let mut rows = Vec::new();
    for kind in Kind::ALL {
        for difficulty in Difficulty::ALL {
            let field = |name: &str| format!("{name}:{}", slot(kind, difficulty));
            let Some(solves) = tallies.optional(&field("solves"))? else { continue };
            let latest =
                tallies.0.get(&field("latest")).map(|times| serde_json::from_str(times)).transpose()?;
            let (best, median) = (tallies.optional(&field("best"))?, latest.and_then(median));
            rows.push(OwnTimeRow { kind, difficulty, solves, best, median });
        }
    }
    Ok(Json(OwnTimes { rows }))
}

fn median(mut times: Vec<u32>) -> Option<u32> {
    times.sort_unstable();
    let (lower, upper) = (times.get(times.len().checked_sub(1)? / 2)?, times.get(times.len() / 2)?);
    Some(lower.midpoint(*upper))
}
