//! Setting a round, and changing or deleting it before it starts.

use std::ops::Range;

use axum::extract::State;
use jiff::{SignedDuration, Timestamp};

use crate::api::rounds::RoundState;
use crate::api::rounds::hosting::{CreatedRound, MAX_PUZZLES, PlannedPuzzle, RoundPlan};
use crate::api::{ApiError, Done, ErrorCode, RoundId};
use crate::dedup::RequestKey;
use crate::puzzle::Generated;
use crate::server::features::puzzles;
use crate::server::league::calendar::Calendar;
use crate::server::league::names;
use crate::server::league::rounds::{Round, RoundRecord};
use crate::server::store::{AppError, AppResult, secret};
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::{Caller, Host};
use crate::server::web::state::App;

const ID_LENGTH: usize = 12;
const MAX_TITLE_CHARS: usize = 80;
const MAX_PLACES: usize = 100;
const MAX_PRIZE: i64 = 1_000_000;
/// How long a round can last, and how far ahead it can be set.
const A_YEAR: SignedDuration = SignedDuration::from_hours(366 * 24);
/// A picture that is symmetric has fewer variants than this, and another is drawn in its place.
const WANTED_VARIANTS: usize = 8;
const MAX_DRAWS: usize = 12;

pub(super) async fn create(
    State(app): State<App>,
    Host(host): Host,
    key: RequestKey,
    Json(plan): Json<RoundPlan>,
) -> AppResult<Json<CreatedRound>> {
    // The id follows from the key, so a key makes one round even without its dedup record.
    let key = key.client().ok_or(ErrorCode::KeyRequired)?;
    let id: RoundId = secret::digest(&format!("{}:{key}", host.id()))[..ID_LENGTH].to_owned().try_into()?;
    if Round::load(&app.store, &id).await?.is_none() {
        Round::create(&app.store, &id, &carry_out(&app, &host, &plan).await?).await?;
    }
    Ok(Json(CreatedRound { id }))
}

pub(super) async fn edit(
    State(app): State<App>,
    Host(host): Host,
    Path(id): Path<RoundId>,
    Json(plan): Json<RoundPlan>,
) -> AppResult<Json<Done>> {
    let planned = carry_out(&app, &host, &plan).await?;
    let replace = |round: &Round| {
        require_scheduled(round)?;
        if plan.version.is_some_and(|version| version != round.record.version) {
            return Err(ErrorCode::Stale.into());
        }
        Ok(Some(RoundRecord { version: round.record.version, ..planned.clone() }))
    };
    Round::update(&app.store, &id, replace).await?;
    Ok(Json(Done {}))
}

pub(super) async fn delete(
    State(app): State<App>,
    _: Host,
    Path(id): Path<RoundId>,
) -> AppResult<Json<Done>> {
    match Round::update(&app.store, &id, |round| require_scheduled(round).map(|()| None)).await {
        // If it is gone already, the host has what they asked for.
        Err(AppError::Refused(ApiError { code: ErrorCode::NotFound, .. })) | Ok(()) => Ok(Json(Done {})),
        Err(error) => Err(error),
    }
}

fn require_scheduled(round: &Round) -> AppResult<()> {
    if round.state() == RoundState::Scheduled { Ok(()) } else { Err(ErrorCode::RoundStarted.into()) }
}

/// Checks a plan, and generates its puzzles.
async fn carry_out(app: &App, host: &Caller, plan: &RoundPlan) -> AppResult<RoundRecord> {
    let title = names::printable(&plan.title, MAX_TITLE_CHARS)
        .ok_or_else(|| invalid("Give the round a title, of 80 characters at most."))?;
    if !(1..=MAX_PUZZLES).contains(&plan.puzzles.len()) {
        return Err(invalid("A round has 1 to 20 puzzles."));
    }
    if plan.prizes.len() > MAX_PLACES || plan.prizes.iter().any(|prize| !(0..=MAX_PRIZE).contains(&prize.0)) {
        return Err(invalid("Up to 100 places can have a prize, each of 0 to 1,000,000 points."));
    }
    let Range { start: starts, end: ends } = times_of(plan, host)?;

    let mut puzzles = Vec::new();
    for &planned in &plan.puzzles {
        puzzles.push(generate(app, planned).await?.pack());
    }
    let (hints, prizes) = (plan.hints, plan.prizes.clone());
    Ok(RoundRecord { title, starts, ends, hints, prizes, puzzles, version: 0, frozen: false, settled: false })
}

fn times_of(plan: &RoundPlan, host: &Caller) -> AppResult<Range<Timestamp>> {
    let calendar = &host.league.calendar;
    let starts = match &plan.starts_at {
        Some(text) => parse_time(text, calendar)?,
        None => minutes_after(host.now, plan.wait_minutes.unwrap_or(0)),
    };
    if starts > host.now + A_YEAR {
        return Err(invalid("A round starts within a year."));
    }
    let ends = match (&plan.ends_at, plan.minutes) {
        (Some(text), None) => parse_time(text, calendar)?,
        (None, Some(minutes)) => minutes_after(starts, minutes),
        _ => return Err(invalid("Give either the round's end or its length in minutes.")),
    };
    check_length(starts, ends)?;
    if ends <= host.now {
        return Err(invalid("That round would be over already. Choose an end in the future."));
    }
    Ok(starts..ends)
}

fn minutes_after(time: Timestamp, minutes: u32) -> Timestamp {
    time.checked_add(SignedDuration::from_mins(minutes.into())).unwrap_or(Timestamp::MAX)
}

pub(super) fn check_length(starts: Timestamp, ends: Timestamp) -> AppResult<()> {
    if ends <= starts {
        Err(invalid("A round must end after it starts."))
    } else if ends.duration_since(starts) > A_YEAR {
        Err(invalid("A round lasts a year at most."))
    } else {
        Ok(())
    }
}

pub(super) fn parse_time(text: &str, calendar: &Calendar) -> AppResult<Timestamp> {
    calendar.parse(text).ok_or_else(|| invalid("A time is written like 2027-03-01T14:30:00+01:00."))
}

/// Draws until a puzzle has enough variants, or else takes the one with the most.
async fn generate(app: &App, PlannedPuzzle { kind, difficulty }: PlannedPuzzle) -> AppResult<Generated> {
    let mut best = puzzles::generate_for_league(app, kind, difficulty).await?;
    for _ in 1..MAX_DRAWS {
        if best.variant_count() >= WANTED_VARIANTS {
            break;
        }
        let other = puzzles::generate_for_league(app, kind, difficulty).await?;
        best = std::cmp::max_by_key(best, other, Generated::variant_count);
    }
    Ok(best)
}

pub(super) fn invalid(message: &str) -> AppError {
    ErrorCode::InvalidValue.with(message).into()
}
