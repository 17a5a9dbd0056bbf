//! Redis is away, slow, full or wrong.

use std::time::Duration;

use solveonce::dedup::Outcome::{FailedOpen, Ran, Replayed, Waited};
use solveonce::dedup::{Options, Refusal};
use solveonce::protocol::RecordState;

use crate::app::{Fleet, Instance, KEY, eventually, key, patient, pay};
use crate::proxy::Proxy;
use crate::redis_server::Redis;

/// Gives up on a silent Redis as soon as the default does.
fn watchful() -> Options {
    patient().redis_timeout(Duration::from_millis(700))
}

/// Without Redis, an instance still merges, replays and refuses by itself.
async fn deduplicates_alone(app: &Instance, key: &str, run: usize) {
    let running = app.begin(pay(key)).await;
    let waiting = app.queue(pay(key)).await;
    assert_eq!(app.look_up(key).await.state, RecordState::InFlight);
    running.finish().await.is(FailedOpen, run);
    assert_eq!(waiting.await.text(), format!("run {run}"));
    app.send(pay(key)).await.is(Replayed, run);
    app.send(pay(key).body("other")).await.is_refused(Refusal::KeyReused, 409);
    assert_eq!(app.look_up(key).await.state, RecordState::Completed);
}

#[tokio::test]
async fn an_instance_starts_without_redis_and_stores_its_responses_when_it_comes() {
    let mut fleet = Fleet::start().await;
    fleet.redis.kill();
    let app = fleet.instance();
    deduplicates_alone(&app, KEY, 1).await;
    let undrained = app.dedup.drain(Duration::ZERO).await.unwrap_err();
    assert_eq!((undrained.running, undrained.unsaved), (0, 1));

    fleet.redis.restart().await;
    app.drain().await;
    fleet.instance().send(pay(KEY)).await.is(Replayed, 1);
    app.send(pay(&key(1))).await.is(Ran, 2);
}

#[tokio::test]
async fn redis_dies_during_a_handler_and_restarts_empty() {
    let mut fleet = Fleet::start().await;
    let app = fleet.instance();
    let running = app.begin(pay(KEY)).await;
    fleet.redis.kill();
    running.finish().await.is(Ran, 1);
    app.send(pay(KEY)).await.is(Replayed, 1);
    deduplicates_alone(&app, &key(1), 2).await;

    fleet.redis.restart().await;
    app.drain().await;
    let other = fleet.instance();
    other.send(pay(KEY)).await.is(Replayed, 1);
    other.send(pay(&key(1))).await.is(Replayed, 2);
    assert!(other.look_up(KEY).await.expires_in_ms < Some(300_000), "the window began with the response");
}

#[tokio::test]
async fn a_running_handler_takes_its_lock_again_in_a_restarted_redis() {
    let mut fleet = Fleet::start().await;
    let running = fleet.instance_with(patient().lease(Duration::from_secs(2))).begin(pay(KEY)).await;
    fleet.redis.restart().await;
    eventually(async || fleet.redis_keys().await.len() == 1).await;
    let waiting = fleet.instance().queue(pay(KEY)).await;
    running.finish().await.is(Ran, 1);
    waiting.await.is(Waited, 1);
}

#[tokio::test]
async fn a_restart_or_a_lost_connection_between_requests_makes_none_fail_open() {
    let mut fleet = Fleet::start().await;
    let app = fleet.instance();
    app.send(pay(&key(1))).await.is(Ran, 1);
    fleet.redis.query::<()>(&["CLIENT", "KILL", "TYPE", "normal"]).await;
    app.send(pay(&key(2))).await.is(Ran, 2);
    fleet.redis.restart().await;
    app.send(pay(&key(3))).await.is(Ran, 3);
}

#[tokio::test]
async fn only_the_first_request_waits_for_a_frozen_redis() {
    let fleet = Fleet::start().await;
    let app = fleet.instance_with(watchful());
    app.connected().await;
    fleet.redis.freeze();
    deduplicates_alone(&app, KEY, 1).await;

    // A paused clock moves only when everything waits for a timer.
    tokio::time::pause();
    let started = tokio::time::Instant::now();
    app.send(pay(&key(1))).await.is(FailedOpen, 2);
    assert_eq!(started.elapsed(), Duration::ZERO);
    tokio::time::resume();

    fleet.redis.thaw();
    app.drain().await;
    fleet.instance().send(pay(KEY)).await.is(Replayed, 1);
}

#[tokio::test]
async fn with_the_defaults_a_frozen_redis_holds_a_request_for_under_a_second() {
    let fleet = Fleet::start().await;
    let app = fleet.instance_with(Options::default());
    app.connected().await;
    fleet.redis.freeze();
    tokio::time::pause();
    let started = tokio::time::Instant::now();
    app.send(pay(KEY)).await.is(FailedOpen, 1);
    fleet
        .instance_with(Options::default().fail_closed())
        .send(pay(KEY))
        .await
        .is_refused(Refusal::Unavailable, 503);
    assert!(started.elapsed() < Duration::from_secs(2), "two requests, one of them at start-up");
}

#[tokio::test]
async fn a_lock_that_times_out_and_lands_later_blocks_nobody() {
    let fleet = Fleet::start().await;
    for (number, status, outcome, run) in [(1, 201, Replayed, 1), (2, 500, Ran, 3)] {
        let (app, proxy) = fleet.proxied(watchful()).await;
        proxy.hold_requests();
        app.send(pay(&key(number)).answered_with(status)).await.is(FailedOpen, number);
        proxy.heal();
        app.connected().await;
        app.drain().await;
        let other = fleet.instance();
        eventually(async || other.look_up(&key(number)).await.state != RecordState::InFlight).await;
        other.send(pay(&key(number))).await.is(outcome, run);
    }
}

#[tokio::test]
async fn a_lock_or_a_store_whose_reply_is_lost_is_recognised_when_it_is_sent_again() {
    let fleet = Fleet::start().await;
    let (app, proxy) = fleet.proxied(patient()).await;
    let witness = fleet.instance();
    let lose_reply = async |state| {
        proxy.hold_replies();
        eventually(async || witness.look_up(KEY).await.state == state).await;
        proxy.cut();
        proxy.heal();
    };
    let ((), running) = tokio::join!(lose_reply(RecordState::InFlight), app.begin(pay(KEY)));
    let pending = running.finish();
    lose_reply(RecordState::Completed).await;
    pending.await.is(Ran, 1);
    proxy.refuse();
    app.send(pay(KEY)).await.is(Replayed, 1);
}

#[tokio::test]
async fn a_local_copy_goes_when_another_owner_turns_out_to_hold_the_key() {
    let fleet = Fleet::start().await;
    let (cut_off, proxy) = fleet.proxied(patient()).await;
    fleet.instance().send(pay(KEY)).await.is(Ran, 1);
    proxy.refuse();
    cut_off.send(pay(KEY)).await.is(FailedOpen, 2);
    proxy.heal();
    cut_off.drain().await;
    cut_off.send(pay(KEY)).await.is(Replayed, 1);
}

#[tokio::test]
async fn a_duplicate_that_has_seen_the_lock_does_not_fail_open() {
    let fleet = Fleet::start().await;
    let (other, proxy) = fleet.proxied(patient()).await;
    let running = fleet.instance().begin(pay(KEY)).await;
    let waiting = other.queue(pay(KEY)).await;
    proxy.refuse();
    eventually(async || !other.dedup.is_connected()).await;
    running.finish().await.is(Ran, 1);
    proxy.heal();
    waiting.await.is(Waited, 1);
}

#[tokio::test]
async fn failing_closed_runs_nothing_without_redis_but_still_replays() {
    let mut fleet = Fleet::start().await;
    let app = fleet.instance_with(patient().fail_closed());
    app.send(pay(KEY)).await.is(Ran, 1);
    fleet.redis.kill();
    let refused = app.send(pay(&key(1))).await;
    refused.is_refused(Refusal::Unavailable, 503);
    assert_eq!(refused.headers["retry-after"], "1");
    app.send(pay(KEY)).await.is(Replayed, 1);

    fleet.redis.restart().await;
    app.connected().await;
    app.send(pay(&key(1))).await.is(Ran, 2);
}

#[tokio::test]
async fn a_redis_that_takes_no_writes_still_replays_and_gets_the_rest_later() {
    for (setting, on) in [("maxmemory", "1"), ("min-replicas-to-write", "1")] {
        let fleet = Fleet::start().await;
        let (app, other) = (fleet.instance(), fleet.instance());
        app.send(pay(KEY)).await.is(Ran, 1);
        let running = app.begin(pay(&key(1))).await;
        fleet.redis.query::<()>(&["CONFIG", "SET", setting, on]).await;
        running.finish().await.is(Ran, 2);
        other.send(pay(KEY)).await.is(Replayed, 1);
        deduplicates_alone(&app, &key(2), 3).await;

        fleet.redis.query::<()>(&["CONFIG", "SET", setting, "0"]).await;
        app.drain().await;
        other.send(pay(&key(1))).await.is(Replayed, 2);
        other.send(pay(&key(2))).await.is(Replayed, 3);
    }
}

#[tokio::test]
async fn a_burst_of_large_replays_on_a_slow_network_does_not_count_as_an_outage() {
    let fleet = Fleet::start().await;
    let (app, proxy) = fleet.proxied(watchful().fail_closed()).await;
    replays_a_slow_burst(&fleet, &fleet.instance(), &app, &proxy).await;
}

/// The burst takes `app` at least twice the default timeout to receive from Redis.
pub async fn replays_a_slow_burst(fleet: &Fleet, owner: &Instance, app: &Instance, proxy: &Proxy) {
    const BURST: usize = 40;
    let runs = fleet.runs() + BURST;
    for number in 0..BURST {
        owner.send(pay(&key(number)).answer(|_| vec![0; 256 << 10])).await;
    }
    proxy.slow_replies(Duration::from_millis(10));
    let burst: Vec<_> = (0..BURST).map(|number| app.send(pay(&key(number)))).collect();
    for pending in burst {
        assert_eq!(pending.await.outcome, Some(Replayed));
    }
    assert!(app.dedup.is_connected());
    assert_eq!(fleet.runs(), runs);
}

#[tokio::test]
async fn a_value_that_does_not_parse_is_replaced_unless_the_layer_fails_closed() {
    let fleet = Fleet::start().await;
    fleet.instance().send(pay(KEY)).await.is(Ran, 1);
    let name = &fleet.redis_keys().await[0];
    let damage: [&[&str]; 5] = [
        &["APPEND", name, "!"],
        &["SET", name, "garbage"],
        &["SET", name, ""],
        &["SET", name, "1L"],
        &["EVAL", "redis.call('DEL', KEYS[1]) redis.call('LPUSH', KEYS[1], 'x')", "1", name],
    ];
    for (run, command) in (2..).zip(damage) {
        fleet.redis.query::<()>(command).await;
        assert_eq!(fleet.instance().look_up(KEY).await.state, RecordState::Unknown);
        fleet
            .instance_with(patient().fail_closed())
            .send(pay(KEY))
            .await
            .is_refused(Refusal::Unavailable, 503);
        fleet.instance().send(pay(KEY)).await.is(FailedOpen, run);
        fleet.instance().send(pay(KEY)).await.is(Replayed, run);
    }
}

#[tokio::test]
async fn a_wrong_password_fails_open() {
    let fleet = Fleet::on(Redis::with_config("requirepass right").await);
    for (run, credentials) in [(1, ""), (2, ":wrong@")] {
        let app = fleet.instance_at(&format!("redis://{credentials}{}", fleet.redis.address()), patient());
        app.send(pay(KEY)).await.is(FailedOpen, run);
        assert!(!app.dedup.is_connected());
    }
}
