//! Duplicates that arrive while the first is running, and owners that fail.

use std::time::Duration;

use solveonce::dedup::Outcome::{Ran, Replayed, Waited};
use solveonce::dedup::Refusal;
use solveonce::protocol::RecordState;

use crate::app::{Fleet, KEY, eventually, key, patient, pay};

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn racing_duplicates_on_three_instances_run_once_per_key() {
    let fleet = Fleet::start().await;
    let instances = [fleet.instance(), fleet.instance(), fleet.instance()];
    let race = |number| instances.iter().cycle().take(9).map(|app| app.send(pay(&key(number)))).collect();
    let races: Vec<Vec<_>> = (0..700).map(race).collect();
    for race in races {
        let replies = futures_util::future::join_all(race.into_iter().map(IntoFuture::into_future)).await;
        assert_eq!(replies.iter().filter(|reply| reply.outcome == Some(Ran)).count(), 1);
        assert!(replies.iter().all(|reply| reply.status == 201 && reply.body == replies[0].body));
    }
    assert_eq!(fleet.runs(), 700);
}

#[tokio::test]
async fn a_duplicate_waits_for_the_first_and_gets_its_response() {
    let fleet = Fleet::start().await;
    let (owner, other) = (fleet.instance(), fleet.instance());
    let running = owner.begin(pay(KEY)).await;
    let waiting = [owner.queue(pay(KEY)).await, other.queue(pay(KEY)).await, other.queue(pay(KEY)).await];
    running.finish().await.is(Ran, 1);
    for pending in waiting {
        pending.await.is(Waited, 1);
    }
}

#[tokio::test]
async fn a_duplicate_that_waits_too_long_is_told_to_retry() {
    let fleet = Fleet::start().await;
    let hasty = || fleet.instance_with(patient().wait(Duration::from_millis(100)));
    let (owner, other) = (hasty(), hasty());
    let running = owner.begin(pay(KEY)).await;
    for instance in [&owner, &other] {
        let reply = instance.send(pay(KEY)).await;
        reply.is_refused(Refusal::InProgress, 503);
        assert_eq!(reply.headers["retry-after"], "1");
    }
    running.finish().await.is(Ran, 1);
    other.send(pay(KEY)).await.is(Replayed, 1);
}

#[tokio::test]
async fn when_the_owner_fails_or_panics_one_waiter_takes_over() {
    let fleet = Fleet::start().await;
    let (owner, other) = (fleet.instance(), fleet.instance());
    for (number, panics) in [(1, false), (2, true)] {
        let call = || pay(&key(number));
        let running = owner.begin(if panics { call().panicking() } else { call().answered_with(500) }).await;
        let waiting = [owner.queue(call()).await, owner.queue(call()).await, other.queue(call()).await];
        assert_eq!(running.finish().0.await.is_err(), panics);
        for pending in waiting {
            assert_eq!(pending.await.text(), format!("run {}", 2 * number));
        }
    }
    assert_eq!(fleet.runs(), 4);
}

#[tokio::test]
async fn a_handler_outlives_several_leases() {
    let fleet = Fleet::start().await;
    let lease = Duration::from_secs(1);
    let owner = fleet.instance_with(patient().lease(lease));
    let running = owner.begin(pay(KEY)).await;
    let reply = fleet.instance_with(patient().wait(3 * lease)).send(pay(KEY)).await;
    reply.is_refused(Refusal::InProgress, 503);
    assert!(owner.look_up(KEY).await.expires_in_ms.unwrap() <= 1000);
    running.finish().await.is(Ran, 1);
}

#[tokio::test]
async fn a_handler_whose_client_hung_up_finishes_and_is_drained() {
    let fleet = Fleet::start().await;
    let owner = fleet.instance();
    let running = owner.begin(pay(KEY)).await;
    running.hang_up().await;
    let undrained = owner.dedup.drain(Duration::ZERO).await.unwrap_err();
    assert_eq!((undrained.running, undrained.unsaved), (1, 0));
    running.finish();
    owner.drain().await;
    fleet.instance().send(pay(KEY)).await.is(Replayed, 1);
}

#[tokio::test]
async fn a_panic_after_the_client_hung_up_frees_the_key() {
    let fleet = Fleet::start().await;
    let owner = fleet.instance();
    let running = owner.begin(pay(KEY).panicking()).await;
    running.hang_up().await;
    running.finish();
    owner.drain().await;
    assert_eq!(fleet.redis_keys().await, [""; 0]);
}

#[tokio::test]
async fn a_client_that_leaves_while_its_lock_is_on_the_way_leaves_no_lock() {
    let fleet = Fleet::start().await;
    let (app, proxy) = fleet.proxied(patient()).await;
    proxy.hold_replies();
    let leaving = app.send(pay(KEY));
    eventually(async || fleet.redis_keys().await.len() == 1).await;
    leaving.0.abort();
    assert!(leaving.0.await.is_err());
    proxy.heal();
    app.send(pay(KEY).body("another request")).await.is(Ran, 1);
}

#[tokio::test]
async fn a_waiter_that_leaves_does_not_disturb_the_others() {
    let fleet = Fleet::start().await;
    let other = fleet.instance();
    let running = fleet.instance().begin(pay(KEY)).await;
    let (leaving, staying) = (other.queue(pay(KEY)).await, other.queue(pay(KEY)).await);
    leaving.0.abort();
    other.catch_up().await;
    assert_eq!(other.look_up(KEY).await.state, RecordState::InFlight);
    running.finish().await.is(Ran, 1);
    assert_eq!(staying.await.text(), "run 1");
}

#[tokio::test]
async fn an_owner_that_lost_its_lock_can_neither_store_nor_free() {
    let fleet = Fleet::start().await;
    let (stale, successor) = (fleet.instance(), fleet.instance());
    for (number, status) in [(1, 201), (2, 500)] {
        let first = stale.begin(pay(&key(number)).answered_with(status)).await;
        fleet.redis.query::<()>(&["FLUSHALL"]).await;
        let second = successor.begin(pay(&key(number))).await;
        first.finish().await.is(Ran, 2 * number - 1);
        let duplicate = stale.queue(pay(&key(number))).await;
        second.finish().await.is(Ran, 2 * number);
        duplicate.await.is(Waited, 2 * number);
    }
}

#[tokio::test]
async fn a_hundred_duplicates_cost_redis_what_one_does() {
    let fleet = Fleet::start().await;
    let (owner, owner_proxy) = fleet.proxied(patient()).await;
    let (other, other_proxy) = fleet.proxied(patient()).await;
    for (instance, proxy) in [(&owner, &owner_proxy), (&other, &other_proxy)] {
        let mut costs = vec![];
        for (number, copies) in [(1, 1), (2, 100)] {
            let before = proxy.bytes_sent();
            for _ in 0..2 {
                for pending in (0..copies).map(|_| instance.send(pay(&key(number)))).collect::<Vec<_>>() {
                    assert_eq!(pending.await.text(), format!("run {number}"));
                }
            }
            instance.drain().await;
            costs.push(proxy.bytes_sent() - before);
        }
        assert_eq!(costs[0], costs[1]);
    }
}

#[tokio::test]
async fn waiting_requests_share_one_round_trip_before_and_one_after() {
    let fleet = Fleet::start().await;
    let (app, proxy) = fleet.proxied(patient()).await;
    let witness = fleet.instance();
    let all_become = async |state| {
        for number in 0..30 {
            eventually(async || witness.look_up(&key(number)).await.state == state).await;
        }
    };
    // While no reply gets through, only commands that share a round trip can land.
    proxy.hold_replies();
    let calls = futures_util::future::join_all((0..30).map(|number| app.begin(pay(&key(number)))));
    let (running, ()) = tokio::join!(calls, async {
        all_become(RecordState::InFlight).await;
        proxy.heal();
    });
    proxy.hold_replies();
    running.into_iter().for_each(|running| drop(running.finish()));
    all_become(RecordState::Completed).await;
}

#[tokio::test]
async fn a_record_that_the_cache_has_no_room_for_is_replayed_from_redis() {
    let fleet = Fleet::start().await;
    for (first, cache_bytes) in [(0, 0), (20, 2000)] {
        let app = fleet.instance_with(patient().cache_bytes(cache_bytes));
        for outcome in [Ran, Replayed] {
            for number in first..first + 20 {
                app.send(pay(&key(number))).await.is(outcome, number + 1);
            }
        }
    }
}
