//! Running an experiment. Like a tracked write, it carries on when its page is gone.

use std::future::pending;
use std::time::Duration;

use futures_channel::mpsc;
use futures_util::StreamExt;
use leptos::prelude::location;

use super::action::{Action, Trial, Verdict};
use super::experiments::{self, Experiment, Key, Move, Post};
use super::lab::{self, Lab};
use super::{faults, journal};
use crate::api::flow::{self, Counter, Increment};
use crate::client::browser::BrowserClock;
use crate::client::{Clock, Intent, KeyParams, Method, Phase, RequestState, Session, Tracker};
use crate::protocol::{IdempotencyKey, header};
use crate::ui::data::connection::client;

/// Begins the key of each write that an experiment makes.
const OPERATION: &str = "experiment";
const POLL_MS: u64 = 100;

/// Why an experiment did not make all of its moves.
enum Stop {
    Cancelled,
    /// The expiry warning has run out, which ends the sign-in.
    SignInEnded,
    Failed,
}

/// Whether an experiment is under way in this tab. Reactive.
pub fn is_running() -> bool {
    journal::actions().iter().any(Action::is_running)
}

/// Starts `experiment`, unless another is under way in this tab.
pub fn run(experiment: &'static Experiment) {
    let Some(lab) = lab::get().filter(|_| journal::running().is_none()) else { return };
    let Some(key) = new_key(&lab.tracker) else { return };
    let trial =
        Trial { experiment: experiment.name.into(), before: None, after: None, verdict: Verdict::Running };
    journal::begin(Action { trial: Some(trial), ..Action::named(key.to_string(), experiment.title) });
    BrowserClock.spawn(Box::pin(async move {
        let result = make_moves(lab, experiment, &key).await;
        finish(lab, key, result).await;
    }));
}

/// Cancels the writes of the running experiment that have not been sent.
pub(super) fn cancel() {
    let Some(Lab { tracker, .. }) = lab::get() else { return };
    // The newest first, so that none is released by the cancelling of the one before it.
    for record in tracker.unsettled().iter().rev() {
        let _ = tracker.cancel(&record.key);
    }
}

/// Ends the experiment that an earlier page began. Only what the tracker holds can have carried on.
pub(super) fn resume(lab: &'static Lab) {
    if let Some(key) = journal::running().and_then(|action| action.key.parse().ok()) {
        let result = if lab.tracker.get(&key).is_some() { Ok(()) } else { Err(Stop::Failed) };
        BrowserClock.spawn(Box::pin(finish(lab, key, result)));
    }
}

async fn make_moves(lab: &Lab, experiment: &Experiment, key: &IdempotencyKey) -> Result<(), Stop> {
    let before = read_counter().await.ok_or(Stop::Failed)?;
    edit_trial(key, &|trial| trial.before = Some(before));
    for next in experiment.moves {
        match *next {
            Move::Post(post) => send(lab, post, key).await,
            Move::Track(delay_ms) => {
                let intent =
                    Intent::new(OPERATION, Method::POST, flow::COUNTER).body(increment(1, delay_ms, key));
                lab.tracker.register(key.clone(), intent).map_err(|_| Stop::Failed)?;
                lab.tracker.resume(key);
            }
            Move::Note(text) => journal::note(key.as_str(), text),
            Move::Pause(ms) => pause(ms).await,
            Move::Inject(fault) => faults::set(Some(fault)),
            Move::Reconnect => {
                faults::set(None);
                lab.tracker.recover();
            }
            Move::Reload => {
                location().reload().map_err(|_| Stop::Failed)?;
                pending::<()>().await;
            }
            Move::ExpireToken => ask_server(flow::EXPIRE_TOKEN).await?,
            Move::ExpireSoon => show_warning(&lab.session).await?,
        }
    }
    Ok(())
}

/// Brings the end of the sign-in near, and waits until the warning is gone.
async fn show_warning(session: &Session) -> Result<(), Stop> {
    // Activity that the server has yet to hear of would move the deadline back.
    session.check().await;
    ask_server(flow::EXPIRE_SOON).await?;
    session.check().await;
    loop {
        match session.phase() {
            Phase::Warning { .. } => pause(POLL_MS).await,
            Phase::Active => return Ok(()),
            Phase::Expired { .. } => return Err(Stop::SignInEnded),
            Phase::LoggedOut => return Err(Stop::Cancelled),
        }
    }
}

/// Waits for the experiment's tracked writes, and gives the verdict.
async fn finish(lab: &Lab, key: IdempotencyKey, result: Result<(), Stop>) {
    let record = lab.tracker.settled(&key).await;
    faults::set(None);
    // Only a cancelled write fails without a response.
    let is_cancelled =
        record.is_some_and(|record| record.state == RequestState::Failed && record.outcome.status.is_none());
    let after = if result.is_ok() { read_counter().await } else { None };
    if matches!(result, Err(Stop::SignInEnded)) {
        journal::note(key.as_str(), "Nobody answers the warning, so the sign-in ends");
    }
    edit_trial(&key, &|trial| {
        let promised = experiments::named(&trial.experiment).map(|experiment| experiment.gain);
        let gained = after.zip(trial.before).map(|(after, before)| after.saturating_sub(before));
        trial.after = after;
        trial.verdict = match (&result, gained) {
            _ if is_cancelled => Verdict::Cancelled,
            (Err(Stop::Cancelled), _) => Verdict::Cancelled,
            (Err(Stop::SignInEnded), _) => Verdict::AsPromised,
            (Err(Stop::Failed), _) | (Ok(()), None) => Verdict::CutShort,
            (Ok(()), gained) if gained == promised => Verdict::AsPromised,
            (Ok(()), _) => Verdict::NotAsPromised,
        };
    });
}

/// Sends every copy at once, and waits for them all. The request log keeps the answers.
async fn send(lab: &Lab, post: Post, key: &IdempotencyKey) {
    let (sending, mut all_sent) = mpsc::unbounded::<()>();
    for _ in 0..post.copies {
        let mut call = lab.client.post(post.path).body(increment(post.by, post.delay_ms, key));
        let key = match post.key {
            Key::Same => Some(key.to_string()),
            Key::New => new_key(&lab.tracker).map(|key| key.to_string()),
            Key::Malformed => Some("not a key".into()),
            Key::Absent => None,
        };
        if let Some(key) = key {
            call = call.header(header::IDEMPOTENCY_KEY, key);
        }
        let sending = sending.clone();
        BrowserClock.spawn(Box::pin(async move {
            let _ = call.send().await;
            drop(sending);
        }));
    }
    drop(sending);
    all_sent.next().await;
}

fn new_key(tracker: &Tracker) -> Option<IdempotencyKey> {
    tracker.generate_key(KeyParams { operation: OPERATION, ..KeyParams::default() }).ok()
}

fn increment(by: u8, delay_ms: u64, key: &IdempotencyKey) -> String {
    serde_json::to_string(&Increment { by, delay_ms, tag: key.to_string() }).unwrap_or_default()
}

async fn read_counter() -> Option<u64> {
    let counter: Counter = client().get_json(flow::COUNTER).await.ok()?;
    Some(counter.count)
}

async fn ask_server(path: &str) -> Result<(), Stop> {
    match client().post(path).body("{}").send().await {
        Ok(response) if response.is_success() => Ok(()),
        _ => Err(Stop::Failed),
    }
}

async fn pause(ms: u64) {
    BrowserClock.sleep(Duration::from_millis(ms)).await;
}

fn edit_trial(key: &IdempotencyKey, edit: &dyn Fn(&mut Trial)) {
    journal::edit(key.as_str(), &mut |action| action.trial.iter_mut().for_each(edit));
}
