//! Giving a player a puzzle.

use axum::extract::State;
use axum::response::Redirect;
use redis::Cmd;
use serde::Deserialize;
use serde_json::json;

use super::daily;
use super::stored::{Audience, Play, Stored, sort};
use crate::api::puzzles::{IssuedPuzzle, Listing, Overview};
use crate::api::{ErrorCode, PuzzleId};
use crate::puzzle::{Difficulty, Kind};
use crate::server::error::AppResult;
use crate::server::extract::{Json, Path, Query};
use crate::server::rewards;
use crate::server::sessions::Caller;
use crate::server::state::App;
use crate::server::store::{Fields, Script, keys};

static ISSUE: Script = Script::new(&[include_str!("issue.lua")]);

/// An absent part means an easy Binary, the gentlest start.
#[derive(Deserialize)]
pub(crate) struct Choice {
    kind: Option<Kind>,
    difficulty: Option<Difficulty>,
}

impl Choice {
    fn kind(&self) -> Kind {
        self.kind.unwrap_or(Kind::Binary)
    }
}

pub(super) async fn overview(State(app): State<App>, caller: Caller) -> AppResult<Json<Overview>> {
    let mut dailies = Vec::new();
    let mut reward_ids = Vec::new();
    for kind in Kind::ALL {
        let id = daily::id(kind, caller.today)?;
        reward_ids.push(rewards::id_for(caller.id(), &id)?.to_string());
        dailies.push(Listing { id, kind, difficulty: daily::difficulty(caller.today), solved: false });
    }
    let mut pipeline = redis::pipe();
    pipeline.hmget(keys::rewards(caller.id()), reward_ids).hgetall(keys::open(caller.id()));
    let (rewards, open): (Vec<Option<String>>, Fields) = app.store.batch(&pipeline).await?;
    dailies.iter_mut().zip(rewards).for_each(|(daily, reward)| daily.solved = reward.is_some());

    let sorts = Kind::ALL.into_iter().flat_map(|kind| Difficulty::ALL.map(|difficulty| (kind, difficulty)));
    let open = sorts.filter_map(|(kind, difficulty)| {
        let id = open.optional::<String>(&sort(kind, difficulty))?.try_into().ok()?;
        Some(Listing { id, kind, difficulty, solved: false })
    });
    Ok(Json(Overview { date: caller.today.to_string(), dailies, open: open.collect() }))
}

pub(super) async fn next(
    app: State<App>,
    caller: Caller,
    Query(choice): Query<Choice>,
) -> AppResult<Json<IssuedPuzzle>> {
    let id = open_puzzle(&app, &caller, &choice).await?;
    by_id(app, caller, Path(id)).await
}

/// The page that starts a puzzle without needing the wasm.
pub(crate) async fn next_page(
    State(app): State<App>,
    caller: Caller,
    Query(choice): Query<Choice>,
) -> AppResult<Redirect> {
    Ok(Redirect::to(&format!("/puzzles/{}", open_puzzle(&app, &caller, &choice).await?)))
}

async fn open_puzzle(app: &App, caller: &Caller, choice: &Choice) -> AppResult<PuzzleId> {
    let (kind, difficulty) = (choice.kind(), choice.difficulty.unwrap_or(Difficulty::Easy));
    let sort = sort(kind, difficulty);
    if let Some(id) = app.store.query::<Option<String>>(&Cmd::hget(keys::open(caller.id()), &sort)).await? {
        return Ok(id.try_into()?);
    }
    let puzzle = Stored::generate(app, kind, difficulty, Audience::Player(caller.id().clone())).await?;
    let args = json!({ "user": caller.id(), "sort": sort, "id": PuzzleId::random(), "puzzle": puzzle });
    Ok(ISSUE.run::<String>(&app.store, args).await?.try_into()?)
}

pub(super) async fn daily(
    app: State<App>,
    caller: Caller,
    Query(choice): Query<Choice>,
) -> AppResult<Json<IssuedPuzzle>> {
    let id = daily::id(choice.kind(), caller.today)?;
    by_id(app, caller, Path(id)).await
}

pub(super) async fn by_id(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<PuzzleId>,
) -> AppResult<Json<IssuedPuzzle>> {
    let mut play = Play::load(&app.store, caller.id(), id.clone()).await?;
    let is_todays = |kind: &Kind| daily::id(*kind, caller.today).is_ok_and(|daily| daily == id);
    if play.is_none()
        && let Some(kind) = Kind::ALL.into_iter().find(is_todays)
    {
        let puzzle =
            Stored::generate(&app, kind, daily::difficulty(caller.today), Audience::Daily(caller.today))
                .await?;
        app.store.query::<()>(&Cmd::hset_nx(keys::PUZZLES, id.as_str(), puzzle)).await?;
        play = Play::load(&app.store, caller.id(), id).await?;
    }
    Ok(Json(play.ok_or(ErrorCode::NotFound)?.issued(&caller)))
}
