//! Decides whether a request runs, is replayed or is refused.
//!
//! Of the requests with one key on one instance, one is the leader and talks to Redis. The others are
//! its followers, and wait for its result.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::response::Response;
use tokio::time::{sleep, timeout_at};

use super::body::BufferedBody;
use super::handle::DedupState;
use super::identity::Identity;
use super::local::{LeaderMessage, NextStep, Stage};
use super::lock_guard::LockGuard;
use super::monitor::{Incident, LogFields};
use super::record::{DedupRecord, RedisValue};
use super::store::{LockResult, SwapResult};
use super::{Outcome, Refusal};

const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

pub(super) enum Admission {
    Run(LockGuard, Outcome),
    Replay(Response, Outcome),
}

pub(super) async fn admit(
    state: &Arc<DedupState>,
    identity: &Identity,
    log: &LogFields,
    arrived: Instant,
) -> Result<Admission, Refusal> {
    let deadline = arrived + state.options.wait;
    let mut now = arrived;
    let mut follows_failure = false;
    loop {
        let next_step = state.local().enter(identity, now);
        match next_step {
            NextStep::Replay(record) => return replay(identity, &record, Outcome::Replayed),
            NextStep::Conflict => return Err(Refusal::KeyReused),
            NextStep::Lead(lock) => {
                let guard = LockGuard::new(state.clone(), *identity, lock);
                return lead(guard, log, deadline, follows_failure).await;
            }
            NextStep::Follow(message) => match timeout_at(deadline.into(), message).await {
                Ok(Ok(LeaderMessage::Recorded(record, outcome))) if !identity.supersedes(&record) => {
                    return replay(identity, &record, outcome);
                }
                Ok(message) => {
                    follows_failure = matches!(message, Ok(LeaderMessage::Failed));
                    now = Instant::now();
                }
                Err(_) => return Err(Refusal::InProgress),
            },
        }
    }
}

/// Asks Redis for the lock until it is granted, a record appears or the deadline passes.
async fn lead(
    mut guard: LockGuard,
    log: &LogFields,
    deadline: Instant,
    follows_failure: bool,
) -> Result<Admission, Refusal> {
    let identity = guard.identity;
    let mut is_running_elsewhere = false;
    let mut pause = FIRST_PAUSE;
    loop {
        match guard.try_lock().await {
            LockResult::Granted => {
                if is_running_elsewhere || follows_failure {
                    log.report_incident(Incident::Takeover);
                }
                return Ok(run(guard, Outcome::Ran));
            }
            // A request that is known to be running elsewhere does not fail open.
            LockResult::Unavailable if is_running_elsewhere => {}
            LockResult::Unavailable => return fail_open(guard),
            LockResult::Held(RedisValue::Lock(lock)) if !lock.is_for(identity.fingerprint) => {
                return Err(Refusal::KeyReused);
            }
            LockResult::Held(RedisValue::Lock(_)) => {
                is_running_elsewhere = true;
                guard.advance(Stage::Waiting);
            }
            LockResult::Held(RedisValue::Record(record)) if !identity.supersedes(&record) => {
                let outcome = if is_running_elsewhere { Outcome::Waited } else { Outcome::Replayed };
                let admission = replay(&identity, &record, outcome);
                guard.share(record, outcome);
                return admission;
            }
            LockResult::Held(RedisValue::Unreadable(_)) if guard.state.options.fail_closed => {
                return Err(Refusal::Unavailable);
            }
            LockResult::Held(obsolete) => {
                let outcome = if matches!(obsolete, RedisValue::Record(_)) {
                    Outcome::Ran
                } else {
                    Outcome::FailedOpen
                };
                match guard.replace(obsolete).await {
                    SwapResult::Done => return Ok(run(guard, outcome)),
                    SwapResult::Unavailable => return fail_open(guard),
                    SwapResult::Lost => {}
                }
            }
        }
        let left = deadline.checked_duration_since(Instant::now()).ok_or(Refusal::InProgress)?;
        sleep(pause.min(left)).await;
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

fn run(guard: LockGuard, outcome: Outcome) -> Admission {
    guard.advance(Stage::Running);
    Admission::Run(guard, outcome)
}

fn fail_open(guard: LockGuard) -> Result<Admission, Refusal> {
    if guard.state.options.fail_closed {
        Err(Refusal::Unavailable)
    } else {
        Ok(run(guard, Outcome::FailedOpen))
    }
}

fn replay(identity: &Identity, record: &DedupRecord, outcome: Outcome) -> Result<Admission, Refusal> {
    if !record.is_for(identity.fingerprint) {
        return Err(Refusal::KeyReused);
    }
    let response = record.response().ok_or(Refusal::ResponseGone)?;
    Ok(Admission::Replay(response.map(BufferedBody::into_body), outcome))
}
