//! Decides whether a request runs, is replayed or is refused.
//!
//! Of the requests with one key on one instance, one leads and talks to Redis. The rest follow it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::response::Response;
use tokio::time::{sleep, timeout_at};

use super::body::Buffered;
use super::claim::Claim;
use super::handle::Shared;
use super::identity::Identity;
use super::local::{Entry, News, Stage};
use super::monitor::{Caller, Incident};
use super::record::{Record, Stored};
use super::store::{Locked, Swapped};
use super::{Outcome, Refusal};

const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

pub(super) enum Admission {
    Run(Claim, Outcome),
    Replay(Response, Outcome),
}

pub(super) async fn admit(
    shared: &Arc<Shared>,
    identity: &Identity,
    caller: &Caller,
    arrived: Instant,
) -> Result<Admission, Refusal> {
    let deadline = arrived + shared.options.wait;
    let mut now = arrived;
    let mut follows_failure = false;
    loop {
        let entry = shared.local().enter(identity, now);
        match entry {
            Entry::Recorded(record) => return replay(identity, &record, Outcome::Replayed),
            Entry::Taken => return Err(Refusal::KeyReused),
            Entry::Lead(lock) => {
                let claim = Claim::new(shared.clone(), *identity, lock);
                return lead(claim, caller, deadline, follows_failure).await;
            }
            Entry::Follow(news) => match timeout_at(deadline.into(), news).await {
                Ok(Ok(News::Recorded(record, outcome))) if !identity.supersedes(&record) => {
                    return replay(identity, &record, outcome);
                }
                Ok(news) => {
                    follows_failure = matches!(news, Ok(News::Failed));
                    now = Instant::now();
                }
                Err(_) => return Err(Refusal::InProgress),
            },
        }
    }
}

/// Asks Redis for the lock until it is granted, a record appears or the deadline passes.
async fn lead(
    mut claim: Claim,
    caller: &Caller,
    deadline: Instant,
    follows_failure: bool,
) -> Result<Admission, Refusal> {
    let identity = claim.identity;
    let mut has_rival = false;
    let mut pause = FIRST_PAUSE;
    loop {
        match claim.ask().await {
            Locked::Granted => {
                if has_rival || follows_failure {
                    caller.report_incident(Incident::Takeover);
                }
                return Ok(run(claim, Outcome::Ran));
            }
            // A request that is known to be running elsewhere does not fail open.
            Locked::Unavailable if has_rival => {}
            Locked::Unavailable => return fail_open(claim),
            Locked::Held(Stored::Lock(lock)) if !lock.is_for(identity.fingerprint) => {
                return Err(Refusal::KeyReused);
            }
            Locked::Held(Stored::Lock(_)) => {
                has_rival = true;
                claim.advance(Stage::Watching);
            }
            Locked::Held(Stored::Record(record)) if !identity.supersedes(&record) => {
                let outcome = if has_rival { Outcome::Waited } else { Outcome::Replayed };
                let admission = replay(&identity, &record, outcome);
                claim.adopt(record, outcome);
                return admission;
            }
            Locked::Held(Stored::Unreadable(_)) if claim.shared.options.fail_closed => {
                return Err(Refusal::Unavailable);
            }
            Locked::Held(ended) => {
                let outcome =
                    if matches!(ended, Stored::Record(_)) { Outcome::Ran } else { Outcome::FailedOpen };
                match claim.replace(ended).await {
                    Swapped::Done => return Ok(run(claim, outcome)),
                    Swapped::Unavailable => return fail_open(claim),
                    Swapped::Lost => {}
                }
            }
        }
        let left = deadline.checked_duration_since(Instant::now()).ok_or(Refusal::InProgress)?;
        sleep(pause.min(left)).await;
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

fn run(claim: Claim, outcome: Outcome) -> Admission {
    claim.advance(Stage::Running);
    Admission::Run(claim, outcome)
}

fn fail_open(claim: Claim) -> Result<Admission, Refusal> {
    if claim.shared.options.fail_closed {
        Err(Refusal::Unavailable)
    } else {
        Ok(run(claim, Outcome::FailedOpen))
    }
}

fn replay(identity: &Identity, record: &Record, outcome: Outcome) -> Result<Admission, Refusal> {
    if !record.is_for(identity.fingerprint) {
        return Err(Refusal::KeyReused);
    }
    let response = record.response().ok_or(Refusal::ResponseGone)?;
    Ok(Admission::Replay(response.map(Buffered::into_body), outcome))
}
