//! Saving an unfinished grid, and skipping a puzzle. The grid's version decides which of the two came later.

use axum::extract::State;

use super::merge::merge;
use super::play::Play;
use crate::api::progress::{Progress, read_squares, write_squares};
use crate::api::puzzles::Skip;
use crate::api::{Done, ErrorCode};
use crate::puzzle::Puzzle;
use crate::server::store::{AppError, AppResult};
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

/// How far a version may be ahead of the league's clock. One from the far future would win every time.
const CLOCK_TOLERANCE_MS: u64 = 60_000;
const MAX_DEVICE_LENGTH: usize = 32;

/// About the most that an unfinished puzzle takes, with its pencil marks and wrong answers.
const MAX_RECORD_BYTES: u32 = 4000;

pub(super) async fn save(
    State(app): State<App>,
    caller: Caller,
    mut play: Play,
    Json(saved): Json<Progress>,
) -> AppResult<Json<Progress>> {
    let saved = checked(&play.made.puzzle, saved)?;
    if play.record.skipped.is_some() {
        // Playing on takes it from among the few skipped puzzles that are kept, and keeps it for good.
        app.limits.keep(caller.id().as_str(), MAX_RECORD_BYTES)?;
    }
    let mut was_skipped = false;
    let take_grid = |play: &mut Play| {
        let record = &mut play.record;
        // A device may well send its last moves after the answer, so that is no error.
        if record.solved.is_some() {
            return Ok(None);
        }
        let version = limit_version(saved.version, &record.progress, &caller);
        record.progress = merge(record.progress.clone(), Progress { version, ..saved.clone() });
        // A skip leaves no grid, so there is one only if the player has played on since.
        was_skipped = record.skipped.is_some() && !record.progress.grid.is_empty();
        if was_skipped {
            (record.skipped, record.displaced) = (None, true);
        }
        Ok(None)
    };
    play.update(&app.store, take_grid).await?;

    let held = play.record.progress.clone();
    if was_skipped {
        reopen(&app, play).await?;
    }
    Ok(Json(held))
}

/// Makes a puzzle the open one of its kind and difficulty again, unless another has taken its place.
async fn reopen(app: &App, mut play: Play) -> AppResult<()> {
    let take_place = |play: &mut Play| {
        play.record.displaced = false;
        Ok(None)
    };
    match play.update(&app.store, take_place).await {
        Err(AppError::Refused(refusal)) if refusal.code == ErrorCode::Stale => Ok(()),
        result => result,
    }
}

pub(super) async fn skip(
    State(app): State<App>,
    caller: Caller,
    mut play: Play,
    Json(Skip { version }): Json<Skip>,
) -> AppResult<Json<Done>> {
    let now = caller.now.as_millisecond();
    let put_aside = |play: &mut Play| {
        let record = &mut play.record;
        if !record.can_be_skipped() {
            return Ok(None);
        }
        let seen = match version {
            Some(seen) if seen < record.progress.version => {
                let reason = "This puzzle has been played on since, so it was not skipped.";
                return Err(ErrorCode::Stale.with(reason).into());
            }
            Some(seen) => limit_version(seen, &record.progress, &caller),
            None => record.progress.version.max(now.unsigned_abs()),
        };
        // The version stays, so that a save from before the skip is known to be late.
        record.progress = Progress { version: seen, ..Progress::default() };
        record.skipped = Some(now);
        Ok(None)
    };
    play.update(&app.store, put_aside).await?;
    Ok(Json(Done {}))
}

fn limit_version(version: u64, stored: &Progress, caller: &Caller) -> u64 {
    let latest = caller.now.as_millisecond().unsigned_abs() + CLOCK_TOLERANCE_MS;
    // A newer save must get through even if the league's clock has been set back.
    version.min(latest.max(stored.version + 1))
}

/// Refuses what is not a grid of `puzzle`, and spells the rest in its shortest form, which bounds its size.
fn checked(puzzle: &Puzzle, saved: Progress) -> AppResult<Progress> {
    let respell = |grid: &str| match read_squares(puzzle, grid) {
        Some(squares) => Ok(write_squares(&squares)),
        None => Err(ErrorCode::MalformedAnswer),
    };
    let device = &saved.device;
    if device.len() > MAX_DEVICE_LENGTH || !device.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        let rule = format!("A device is named by {MAX_DEVICE_LENGTH} letters and digits at most.");
        return Err(ErrorCode::InvalidValue.with(rule).into());
    }
    let undo_grid = if saved.undo_grid.is_empty() { String::new() } else { respell(&saved.undo_grid)? };
    Ok(Progress { grid: respell(&saved.grid)?, undo_grid, conflict: false, ..saved })
}
