//! `GET /api/events`: the stream on which a page hears that something has changed.
//!
//! An open stream is a task that waits on the [`Hub`]. It asks Redis for nothing until its session may
//! have ended.

mod subscription;
mod timed;

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;
use strum::VariantArray;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};

pub(crate) use self::subscription::listen;
pub(crate) use self::timed::{ChangesIn, expire_at_midnight};
use super::extract::Query;
use super::hub::Hub;
use super::sessions::{self, Caller};
use super::state::App;
use crate::api::events::{HEARTBEAT, HEARTBEAT_INTERVAL, Topic};
use crate::api::{ErrorCode, UserId};
use crate::server::store::AppResult;

/// The least time between two events about one topic. The changes in between become one event.
const MERGE_INTERVAL: Duration = Duration::from_millis(750);
/// How long a request waits for an instance that has yet to subscribe.
const SUBSCRIBE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Deserialize, schemars::JsonSchema)]
pub(crate) struct Start {
    since: Option<i64>,
}

pub(crate) async fn stream(
    State(app): State<App>,
    caller: Caller,
    Query(start): Query<Start>,
) -> AppResult<Response> {
    let mut subscription = app.events.subscription();
    if timeout(SUBSCRIBE_TIMEOUT, subscription.wait_for(|&is_up| is_up)).await.is_err() {
        return Err(ErrorCode::Unavailable.into());
    }
    let now = caller.now.as_millisecond();
    let since = start.since.unwrap_or(now);
    let topics = Topic::VARIANTS.iter().filter(|&&topic| topic != Topic::Session);
    let events =
        topics.map(|&topic| Changes::new(&app.events, topic, caller.id(), since).into_events().boxed());
    let events = stream::select_all(events);

    let sign_outs = Changes::new(&app.events, Topic::Session, caller.id(), now);
    let end = async move {
        tokio::select! {
            _ = subscription.changed() => (),
            () = end_of_session(&app, &caller, sign_outs) => (),
        }
    };
    // Some proxies hold the headers back until the body begins.
    let greeting = stream::iter([Event::default().comment("connected")]);
    let body = greeting.chain(events).take_until(end).map(Ok::<_, Infallible>);
    let heartbeat = KeepAlive::new()
        .interval(HEARTBEAT_INTERVAL)
        .event(Event::default().event(HEARTBEAT).data(HEARTBEAT));
    Ok(([("x-accel-buffering", "no")], Sse::new(body).keep_alive(heartbeat)).into_response())
}

/// Returns once the caller's session is over, or Redis cannot say that it is not.
async fn end_of_session(app: &App, caller: &Caller, mut sign_outs: Changes) {
    let mut time_left = Duration::from_secs(caller.expires_in);
    loop {
        tokio::select! {
            () = sleep(time_left) => (),
            () = sign_outs.next() => (),
        }
        match sessions::time_left(app, &caller.session).await {
            Ok(Some(left)) => time_left = left,
            Ok(None) | Err(_) => return,
        }
    }
}

/// The changes of one topic that concern one player.
struct Changes {
    topic: Topic,
    own: watch::Receiver<i64>,
    league: watch::Receiver<i64>,
}

impl Changes {
    fn new(hub: &Hub, topic: Topic, player: &UserId, since: i64) -> Self {
        Self {
            topic,
            own: hub.follow(topic, Some(player.clone()), since),
            league: hub.follow(topic, None, since),
        }
    }

    /// Waits until there has been a change since the last call, however many there have been.
    async fn next(&mut self) {
        // The hub keeps a channel for as long as it has a receiver, so neither of these fails.
        tokio::select! {
            _ = self.own.changed() => (),
            _ = self.league.changed() => (),
        }
        self.own.mark_unchanged();
        self.league.mark_unchanged();
    }

    fn into_events(self) -> impl Stream<Item = Event> {
        stream::unfold((self, Instant::now()), |(mut changes, not_before)| async move {
            sleep_until(not_before).await;
            changes.next().await;
            let event = Event::default().data(<&str>::from(changes.topic));
            Some((event, (changes, Instant::now() + MERGE_INTERVAL)))
        })
    }
}
