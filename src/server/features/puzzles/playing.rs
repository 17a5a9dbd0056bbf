//! Answers and hints.

use axum::extract::State;

use super::payout::Payout;
use super::play::Play;
use crate::api::ErrorCode;
use crate::api::puzzles::{HintGiven, HintRequest, Submission, Verdict};
use crate::puzzle::Malformed;
use crate::server::league::rewards;
use crate::server::store::{AppError, AppResult};
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

impl From<Malformed> for AppError {
    fn from(malformed: Malformed) -> Self {
        ErrorCode::MalformedAnswer.with(malformed.to_string()).into()
    }
}

pub(super) async fn submit(
    State(app): State<App>,
    caller: Caller,
    mut play: Play,
    Json(submission): Json<Submission>,
) -> AppResult<Json<Verdict>> {
    let judgement = play.made.puzzle.judge(&submission.answer)?;
    let correct = judgement.fault.is_none();

    let mut reward = None;
    let take_answer = |play: &mut Play| {
        reward = None;
        if play.record.solved.is_some() {
            return Ok(None);
        }
        if !correct {
            play.record.count_wrong_answer(&judgement.answer);
            return Ok(None);
        }
        let (payout, earned) = Payout::for_solving(play, &caller)?;
        reward = Some(earned);
        Ok(Some(payout))
    };
    play.update(&app.store, take_answer).await?;

    if correct && reward.is_none() {
        // An earlier answer has earned it.
        let (earlier, _) = rewards::find(&app.store, caller.id(), &play.reward_id()?).await?;
        reward = Some(earlier);
    }
    let (attempts, late) = (play.record.answers, correct && play.record.late);
    Ok(Json(Verdict { correct, attempts, reward, fault: judgement.fault, late }))
}

pub(super) async fn hint(
    State(app): State<App>,
    caller: Caller,
    mut play: Play,
    Json(request): Json<HintRequest>,
) -> AppResult<Json<HintGiven>> {
    if play.seat.as_ref().is_some_and(|seat| !seat.round.record.hints) {
        return Err(ErrorCode::HintsOff.into());
    }
    let grid = play.made.puzzle.read_cells(&request.grid)?;
    let (made, taken) = (play.made.clone(), play.record.taken.clone());
    let hint =
        app.solvers.run(move || made.puzzle.hint_after(&taken, &made.solution, &request.grid)).await??;
    let charge = |play: &mut Play| {
        if play.record.solved.is_some() {
            return Err(ErrorCode::AlreadySolved.into());
        }
        play.record.count_hint(&hint, &grid);
        Ok(None)
    };
    play.update(&app.store, charge).await?;
    Ok(Json(HintGiven {
        hint,
        hints: play.record.hints,
        points: play.points(&caller),
        hint_price: play.hint_price(&caller),
        findings: play.record.taken.findings(),
    }))
}
