//! Running an experiment. Like a tracked write, it carries on when its page is gone.

use std::future::pending;
use std::time::Duration;

use futures_channel::mpsc;
use futures_util::StreamExt;
use leptos::prelude::{location, window};
use leptos::task::spawn_local;
use leptos::web_sys::Event;

use super::action::{Action, Trial};
use super::experiments::{Experiment, Key, Move, Post};
use super::{faults, journal};
use crate::api::Operation;
use crate::api::flow::{self, Counter, Increment};
use crate::client::browser::BrowserClock;
use crate::client::{Clock, Intent, KeyParams, Method, Phase, Tracker};
use crate::protocol::{IdempotencyKey, header};
use crate::ui::data::connection::{Connection, client, connection};

/// Whether an experiment is under way. Reactive.
pub fn is_running() -> bool {
    journal::actions().iter().any(Action::is_running)
}

/// Starts `experiment`, unless another is under way: they share the counter.
pub fn run(experiment: &'static Experiment) {
    let Some(connection) = connection().filter(|_| journal::find(&Action::is_running).is_none()) else {
        return;
    };
    let Some(key) = new_key(&connection.tracker) else { return };
    let trial = Trial { experiment: experiment.name.into(), before: None, after: None, is_running: true };
    journal::begin(Action { trial: Some(trial), ..Action::named(key.to_string(), experiment.title) });
    spawn_local(async move {
        let is_whole = make_moves(connection, experiment, &key).await.is_some();
        finish(connection.tracker.clone(), key, is_whole).await;
    });
}

/// Ends the experiment that an earlier page began. Only what the tracker holds can have carried on.
pub(super) fn resume(tracker: &Tracker) {
    if let Some(key) = journal::find(&Action::is_running).and_then(|key| key.parse().ok()) {
        let is_whole = tracker.get(&key).is_some();
        BrowserClock.spawn(Box::pin(finish(tracker.clone(), key, is_whole)));
    }
}

async fn make_moves(connection: &Connection, experiment: &Experiment, key: &IdempotencyKey) -> Option<()> {
    let Connection { tracker, session, .. } = connection;
    let before = read_counter().await?;
    edit_trial(key, &|trial| trial.before = Some(before));
    for next in experiment.moves {
        match *next {
            Move::Post(post) => send(tracker, post, key).await,
            Move::Track(delay_ms) => {
                let intent = Intent::new(Operation::Experiment.name(), Method::POST, flow::COUNTER);
                tracker.register(key.clone(), intent.body(increment(1, delay_ms, key))).ok()?;
                tracker.resume(key);
            }
            Move::Note(text) => journal::note(key.as_str(), text),
            Move::Pause(ms) => pause(ms).await,
            Move::Inject(fault) => faults::set(Some(fault)),
            Move::Reconnect => {
                faults::set(None);
                window().dispatch_event(&Event::new("online").ok()?).ok()?;
            }
            Move::Reload => {
                location().reload().ok()?;
                pending::<()>().await;
            }
            Move::ExpireToken => ask_server(flow::EXPIRE_TOKEN).await?,
            Move::ExpireSoon => {
                // Activity that the server has yet to hear of would move the deadline back.
                session.check().await;
                ask_server(flow::EXPIRE_SOON).await?;
                session.check().await;
                while session.phase() != Phase::Active {
                    pause(100).await;
                }
            }
        }
    }
    Some(())
}

async fn finish(tracker: Tracker, key: IdempotencyKey, is_whole: bool) {
    tracker.settled(&key).await;
    faults::set(None);
    let after = if is_whole { read_counter().await } else { None };
    edit_trial(&key, &|trial| (trial.after, trial.is_running) = (after, false));
}

/// Sends every copy at once, and waits for them all. The recorder keeps the answers.
async fn send(tracker: &Tracker, post: Post, key: &IdempotencyKey) {
    let (sending, mut all_sent) = mpsc::unbounded::<()>();
    for _ in 0..post.copies {
        let mut call = client().post(post.path).body(increment(post.by, post.delay_ms, key));
        let key = match post.key {
            Key::Same => Some(key.to_string()),
            Key::New => new_key(tracker).map(|key| key.to_string()),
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
    tracker.generate_key(KeyParams { operation: Operation::Experiment.name(), ..KeyParams::default() }).ok()
}

fn increment(by: u8, delay_ms: u64, key: &IdempotencyKey) -> String {
    serde_json::to_string(&Increment { by, delay_ms, tag: key.to_string() }).unwrap_or_default()
}

async fn read_counter() -> Option<u64> {
    Some(client().get(flow::COUNTER).send().await.ok()?.json::<Counter>().ok()?.count)
}

async fn ask_server(path: &str) -> Option<()> {
    client().post(path).body("{}").send().await.ok()?.is_success().then_some(())
}

async fn pause(ms: u64) {
    BrowserClock.sleep(Duration::from_millis(ms)).await;
}

fn edit_trial(key: &IdempotencyKey, edit: &dyn Fn(&mut Trial)) {
    journal::edit(key.as_str(), &mut |action| action.trial.iter_mut().for_each(edit));
}
