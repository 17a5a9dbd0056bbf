//! What a host does while a round is on. Asking for what is already so succeeds, and changes nothing.

use axum::extract::State;
use serde::Serialize;

use super::plan::{check_length, invalid, parse_time};
use crate::api::rounds::RoundState;
use crate::api::rounds::hosting::{LaterEnd, Strike};
use crate::api::{Done, ErrorCode, RoundId, UserId};
use crate::server::league::players;
use crate::server::league::rounds::{self, Round, RoundRecord};
use crate::server::store::{AppResult, script};
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::Host;
use crate::server::web::state::App;

#[derive(Serialize)]
struct StrikePlayer<'a> {
    round: &'a RoundId,
    user: &'a UserId,
    struck: bool,
}
script!(StrikePlayer<'_> => (), "strike.lua", [rounds::LUA]);

pub(super) async fn start(State(app): State<App>, _: Host, Path(id): Path<RoundId>) -> AppResult<Json<Done>> {
    let bring_forward = |round: &Round| {
        let mut record = round.record.clone();
        if round.state() == RoundState::Scheduled {
            record.ends = round.now + record.ends.duration_since(record.starts);
            record.starts = round.now;
        }
        Ok(Some(record))
    };
    Round::update(&app.store, &id, bring_forward).await?;
    Ok(Json(Done {}))
}

pub(super) async fn extend(
    State(app): State<App>,
    Host(host): Host,
    Path(id): Path<RoundId>,
    Json(LaterEnd { ends_at }): Json<LaterEnd>,
) -> AppResult<Json<Done>> {
    let ends = parse_time(&ends_at, &host.league.calendar)?;
    let move_end = |round: &Round| {
        if round.state() == RoundState::Closed {
            return Err(ErrorCode::RoundOver.into());
        }
        if ends < round.record.ends {
            return Err(invalid("The round ends later than that already."));
        }
        check_length(round.record.starts, ends)?;
        Ok(Some(RoundRecord { ends, ..round.record.clone() }))
    };
    Round::update(&app.store, &id, move_end).await?;
    Ok(Json(Done {}))
}

pub(super) async fn end(State(app): State<App>, _: Host, Path(id): Path<RoundId>) -> AppResult<Json<Done>> {
    let end_now = |round: &Round| match round.state() {
        RoundState::Scheduled => Err(invalid("This round has not started. Delete it instead.")),
        RoundState::Open => Ok(Some(RoundRecord { ends: round.now, ..round.record.clone() })),
        RoundState::Closed => Ok(Some(round.record.clone())),
    };
    Round::update(&app.store, &id, end_now).await?;
    rounds::settle(&app.store, &id).await?;
    Ok(Json(Done {}))
}

pub(super) async fn strike(
    State(app): State<App>,
    _: Host,
    Path(id): Path<RoundId>,
    Json(Strike { player, struck }): Json<Strike>,
) -> AppResult<Json<Done>> {
    Round::load(&app.store, &id).await?.ok_or(ErrorCode::NotFound)?;
    let player = players::load(&app.store, player).await?;
    app.store.run(&StrikePlayer { round: &id, user: &player.id, struck }).await?;
    Ok(Json(Done {}))
}
