//! Making the moves of an experiment. `run` is always the key that names that run of it.

use std::future::pending;
use std::time::Duration;

use futures_util::future::join_all;
use leptos::prelude::{document, location, untrack};

use super::action::Event;
use super::experiments::{Key, Move, Post};
use super::lab::{Lab, OPERATION};
use super::{faults, journal};
use crate::api::events::Topic;
use crate::api::flow::{self, Increment};
use crate::client::browser::BrowserClock;
use crate::client::{Clock, Intent, Method, Phase, Session};
use crate::protocol::{IdempotencyKey, header};
use crate::ui::data::connection::{client, connection};

const POLL_MS: u64 = 20;
const EVENT_TIMEOUT_MS: u64 = 5000;

/// Why an experiment did not make all of its moves.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    /// The player has answered the expiry warning by signing out.
    SignedOut,
    /// The expiry warning has run out.
    SignInEnded,
    /// The event stream has not announced a change.
    NoEvent,
    /// Something that is no part of the experiment has stopped it, such as a reload or a real outage.
    Interrupted,
}

pub(super) async fn make(lab: &Lab, next: &Move, run: &IdempotencyKey) -> Result<(), Stop> {
    match *next {
        Move::Post(post) => send_copies(lab, post, run).await,
        Move::Track(delay_ms) => track(lab, delay_ms, run).ok_or(Stop::Interrupted)?,
        Move::Note(text) => journal::note(run.as_str(), text),
        Move::Pause(ms) => pause(ms).await,
        Move::Inject(fault) => faults::set(Some(fault)),
        Move::Reconnect => {
            faults::set(None);
            lab.tracker.recover();
        }
        Move::WriteElsewhere => write_elsewhere(lab, run).await?,
        Move::Reload => {
            location().reload().map_err(|_| Stop::Interrupted)?;
            pending::<()>().await;
        }
        Move::ExpireToken => post_unseen(flow::EXPIRE_TOKEN, "{}".into()).await?,
        Move::ExpireSoon => show_warning(&lab.session, run).await?,
    }
    Ok(())
}

/// Sends every copy at once, and waits for them all. The request log keeps the answers.
async fn send_copies(lab: &Lab, post: Post, run: &IdempotencyKey) {
    let send = |_| {
        let call = lab.client.post(post.path).body(increment(post.by, post.delay_ms, run));
        let key = match post.key {
            Key::Same => Some(run.to_string()),
            Key::New => lab.new_key().map(|key| key.to_string()),
            Key::Malformed => Some("not a key".into()),
            Key::Absent => None,
        };
        match key {
            Some(key) => call.header(header::IDEMPOTENCY_KEY, key).send(),
            None => call.send(),
        }
    };
    join_all((0..post.copies).map(send)).await;
}

/// The first write of a run has the run's key, and each later one adds its number to that.
fn track(lab: &Lab, delay_ms: u64, run: &IdempotencyKey) -> Option<()> {
    let key = match lab.writes_of(run).len() {
        0 => run.clone(),
        earlier => format!("{run}-{}", earlier + 1).parse().ok()?,
    };
    let intent = Intent::new(OPERATION, Method::POST, flow::COUNTER).body(increment(1, delay_ms, run));
    lab.tracker.register(key.clone(), intent.about(run.as_str())).ok()?;
    lab.tracker.resume(&key);
    Some(())
}

async fn write_elsewhere(lab: &Lab, run: &IdempotencyKey) -> Result<(), Stop> {
    let events = &connection().ok_or(Stop::Interrupted)?.events;
    let heard = || untrack(|| events.count(&[Topic::Counter]));
    let heard_before = heard();
    journal::add(run.as_str(), Event::WrittenElsewhere);
    post_unseen(flow::COUNTER, increment(1, 0, run)).await?;

    let deadline = BrowserClock.now_ms() + EVENT_TIMEOUT_MS;
    while heard() == heard_before {
        if document().hidden() {
            journal::note(run.as_str(), "The page is out of view, so it has closed its event stream");
            return Err(Stop::Interrupted);
        }
        if BrowserClock.now_ms() >= deadline {
            journal::note(run.as_str(), "No event has come. A proxy may be holding the stream back");
            return Err(Stop::NoEvent);
        }
        pause(POLL_MS).await;
    }
    journal::add(run.as_str(), Event::Announced);
    // The page's own read is in no log, so the experiment makes the same one for the diagram.
    lab.client.get(flow::COUNTER).send().await.map_err(|_| Stop::Interrupted)?;
    Ok(())
}

/// Brings the end of the sign-in near, and waits until the warning is gone.
async fn show_warning(session: &Session, run: &IdempotencyKey) -> Result<(), Stop> {
    // Activity that the server has yet to hear of would move the deadline back.
    session.check().await;
    post_unseen(flow::EXPIRE_SOON, "{}".into()).await?;
    session.check().await;
    loop {
        match session.phase() {
            Phase::Warning { .. } => pause(POLL_MS).await,
            Phase::Active => return Ok(()),
            Phase::LoggedOut => return Err(Stop::SignedOut),
            Phase::Expired { .. } => {
                journal::note(run.as_str(), "Nobody answers the warning, so the sign-in ends");
                return Err(Stop::SignInEnded);
            }
        }
    }
}

/// Sends a write that no tracker follows and no log shows.
async fn post_unseen(path: &str, body: String) -> Result<(), Stop> {
    match client().post(path).body(body).send().await {
        Ok(response) if response.is_success() => Ok(()),
        _ => Err(Stop::Interrupted),
    }
}

fn increment(by: u8, delay_ms: u64, run: &IdempotencyKey) -> String {
    serde_json::to_string(&Increment { by, delay_ms, tag: run.to_string() }).unwrap_or_default()
}

async fn pause(ms: u64) {
    BrowserClock.sleep(Duration::from_millis(ms)).await;
}
