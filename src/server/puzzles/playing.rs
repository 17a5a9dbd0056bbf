//! Answers, hints and skips.

use axum::extract::{FromRequestParts, State};
use http::request::Parts;
use serde_json::json;

use super::stored::Play;
use crate::api::puzzles::{HintGiven, HintRequest, Submission, Verdict};
use crate::api::{Done, ErrorCode};
use crate::puzzle::Malformed;
use crate::server::error::{AppError, AppResult};
use crate::server::extract::{Json, Path};
use crate::server::rewards::streak::Streak;
use crate::server::rewards::{self, Earned};
use crate::server::secret;
use crate::server::sessions::Caller;
use crate::server::state::App;
use crate::server::store::Script;

const PLAY_LUA: &str = include_str!("play.lua");
static SUBMIT: Script = Script::new(&[PLAY_LUA, include_str!("submit.lua")]);
static HINT: Script = Script::new(&[PLAY_LUA, "return count_once('hints', args.hint)"]);
static SKIP: Script = Script::new(&[PLAY_LUA, "close()"]);

/// The caller's progress with the puzzle in the path.
impl FromRequestParts<App> for Play {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> AppResult<Self> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let Path(id) = Path::from_request_parts(parts, app).await?;
        Ok(Self::load(&app.store, caller.id(), id).await?.ok_or(ErrorCode::NotFound)?)
    }
}

impl From<Malformed> for AppError {
    fn from(malformed: Malformed) -> Self {
        ErrorCode::MalformedAnswer.with(malformed.to_string()).into()
    }
}

pub(super) async fn submit(
    State(app): State<App>,
    caller: Caller,
    play: Play,
    Json(submission): Json<Submission>,
) -> AppResult<Json<Verdict>> {
    let judgement = play.stored.puzzle.judge(&submission.answer)?;
    let correct = judgement.fault.is_none();
    let streak = caller.player.streak.extended(caller.today);
    let earned = Earned {
        points: play.points(&caller),
        note: note(&play, streak),
        at: jiff::Timestamp::now().as_millisecond(),
    };
    let args = json!({
        "user": caller.id(),
        "puzzle": play.id,
        "sort": play.sort(),
        "answer": secret::digest(&judgement.answer),
        "reward_id": play.reward_id,
        "reward": correct.then_some(earned),
        "streak": streak.days,
        "streak_date": streak.last,
    });
    let (attempts, reward): (u32, Option<String>) = SUBMIT.run(&app.store, args).await?;
    let reward =
        reward.filter(|_| correct).map(|reward| rewards::parse(play.reward_id, &reward)).transpose()?;
    Ok(Json(Verdict { correct, attempts, reward, fault: judgement.fault }))
}

/// Such as "Daily Sudoku, 2 hints, streak +10%".
fn note(play: &Play, streak: Streak) -> String {
    let puzzle = &play.stored.puzzle;
    let sort = if play.stored.date().is_some() { "Daily" } else { puzzle.difficulty.title() };
    let hints = match play.hints {
        0 => String::new(),
        1 => ", 1 hint".to_owned(),
        hints => format!(", {hints} hints"),
    };
    let streak = match streak.extra_percent() {
        0 => String::new(),
        percent => format!(", streak +{percent}%"),
    };
    format!("{sort} {}{hints}{streak}", puzzle.kind.title())
}

pub(super) async fn hint(
    State(app): State<App>,
    caller: Caller,
    mut play: Play,
    Json(request): Json<HintRequest>,
) -> AppResult<Json<HintGiven>> {
    if play.reward.is_some() {
        return Err(ErrorCode::AlreadySolved.into());
    }
    let (puzzle, solution) = (play.stored.puzzle.clone(), play.stored.solution.clone());
    let hint = app.solvers.run(move || puzzle.hint(&solution, &request.grid)).await??;
    // A hint that points at no cell says only that the grid is finished, and is free.
    if !hint.cells.is_empty() {
        let digest = secret::digest(&serde_json::to_string(&hint)?);
        play.hints =
            HINT.run(&app.store, json!({ "user": caller.id(), "puzzle": play.id, "hint": digest })).await?;
    }
    Ok(Json(HintGiven { hint, hints: play.hints, points: play.points(&caller) }))
}

pub(super) async fn skip(State(app): State<App>, caller: Caller, play: Play) -> AppResult<Json<Done>> {
    SKIP.run::<()>(&app.store, json!({ "user": caller.id(), "puzzle": play.id, "sort": play.sort() }))
        .await?;
    Ok(Json(Done {}))
}
