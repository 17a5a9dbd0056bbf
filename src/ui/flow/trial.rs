//! Running an experiment, and judging it. Like a tracked write, it carries on when its page is gone.

use super::action::{Action, Trial, Verdict};
use super::experiments::{self, Experiment};
use super::lab::{self, Lab};
use super::moves::{self, Stop};
use super::{faults, journal};
use crate::api::flow::{self, Counter};
use crate::client::browser::BrowserClock;
use crate::client::json;
use crate::client::{Clock, Record, RequestState};
use crate::protocol::IdempotencyKey;
use crate::ui::data::connection::client;

/// Whether an experiment is under way in this tab. Reactive.
pub fn is_running() -> bool {
    journal::actions().iter().any(Action::is_running)
}

/// Starts `experiment`, unless another is under way in this tab.
pub fn run(experiment: &'static Experiment) {
    let Some(lab) = lab::get().filter(|_| journal::running().is_none()) else { return };
    let Some(key) = lab.new_key() else { return };
    let trial = Trial { experiment: experiment.name.into(), ..Trial::default() };
    journal::begin(Action { trial: Some(trial), ..Action::named(key.to_string(), experiment.title) });
    BrowserClock.spawn(Box::pin(async move {
        let result = begin(lab, experiment, &key).await;
        finish(lab, key, result).await;
    }));
}

/// Cancels the writes of the running experiment that have not been sent.
pub(super) fn cancel() {
    let Some(Lab { tracker, .. }) = lab::get() else { return };
    // The newest goes first, since cancelling a write lets the one behind it leave.
    for record in tracker.unsettled().iter().rev() {
        let _ = tracker.cancel(&record.key);
    }
}

/// Ends the experiment that an earlier page began. Only what the tracker holds can have carried on.
pub(super) fn resume(lab: &'static Lab) {
    if let Some(key) = journal::running().and_then(|action| action.key.parse().ok()) {
        let result = if lab.tracker.get(&key).is_some() { Ok(()) } else { Err(Stop::Interrupted) };
        BrowserClock.spawn(Box::pin(finish(lab, key, result)));
    }
}

async fn begin(lab: &Lab, experiment: &Experiment, key: &IdempotencyKey) -> Result<(), Stop> {
    let before = read_counter(key).await.ok_or(Stop::Interrupted)?;
    edit_trial(key, &|trial| trial.before = Some(before.count));
    for next in experiment.moves {
        moves::make(lab, next, key).await?;
    }
    Ok(())
}

/// Waits for the experiment's tracked writes, and gives the verdict.
async fn finish(lab: &Lab, key: IdempotencyKey, result: Result<(), Stop>) {
    let mut writes = Vec::new();
    for write in lab.writes_of(&key) {
        writes.extend(lab.tracker.settled(&write.key).await);
    }
    faults::set(None);
    let can_read = matches!(result, Ok(()) | Err(Stop::NoEvent));
    let counter = if can_read { read_counter(&key).await } else { None };
    edit_trial(&key, &|trial| {
        trial.after = counter.map(|counter| counter.count);
        trial.gained = counter.and_then(|counter| counter.tagged);
        trial.verdict = judge(trial, result, &writes);
    });
}

fn judge(trial: &Trial, result: Result<(), Stop>, writes: &[Record]) -> Verdict {
    let promised = experiments::named(&trial.experiment).map(|experiment| experiment.gain);
    // Only a cancelled write fails without a response.
    let is_cancelled = |write: &Record| write.state == RequestState::Failed && write.outcome.status.is_none();
    match result {
        _ if writes.iter().any(is_cancelled) => Verdict::Cancelled,
        Err(Stop::SignedOut) => Verdict::Cancelled,
        Err(Stop::SignInEnded) => Verdict::AsPromised,
        Err(Stop::NoEvent) => Verdict::NotAsPromised,
        Err(Stop::Interrupted) => Verdict::CutShort,
        Ok(()) if trial.gained.is_none() => Verdict::CutShort,
        Ok(()) if trial.gained == promised && took_effect_in_order(writes) => Verdict::AsPromised,
        Ok(()) => Verdict::NotAsPromised,
    }
}

/// Each response holds the count that its write left behind.
fn took_effect_in_order(writes: &[Record]) -> bool {
    let count_after = |write: &Record| {
        let counter: Counter = json::parse(write.outcome.body.as_ref()?)?;
        Some(counter.count)
    };
    writes.iter().map(count_after).is_sorted()
}

async fn read_counter(key: &IdempotencyKey) -> Option<Counter> {
    client().get_json(&flow::tagged_counter(key.as_str()).path).await.ok()
}

fn edit_trial(key: &IdempotencyKey, edit: &dyn Fn(&mut Trial)) {
    journal::edit(key.as_str(), &mut |action| action.trial.iter_mut().for_each(edit));
}
