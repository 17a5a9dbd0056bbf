//! A response that reaches Redis after its lease has ended, and finds another owner's lock on its key.

use std::time::Duration;

use solveonce::dedup::Outcome::{Ran, Replayed, Waited};
use solveonce::dedup::{Policy, Refusal};
use solveonce::protocol::RecordState;

use crate::app::{Fleet, Instance, KEY, eventually, patient, pay};
use crate::proxy::Proxy;

/// Runs the request on an instance that is then cut off from Redis until its lease has ended.
async fn run_without_storing(fleet: &Fleet) -> (Instance, Proxy) {
    let (owner, proxy) = fleet.proxied(patient().fail_closed()).await;
    let running = owner.begin(pay(KEY)).await;
    proxy.refuse();
    running.finish().await.is(Ran, 1);
    fleet.redis.query::<()>(&["FLUSHALL"]).await;
    (owner, proxy)
}

async fn deliver_the_store((owner, proxy): (Instance, Proxy)) {
    proxy.heal();
    owner.drain().await;
}

#[tokio::test]
async fn a_store_that_meets_a_late_lock_is_replayed_when_that_lock_ends() {
    let fleet = Fleet::start().await;
    let owner = run_without_storing(&fleet).await;

    // A retry times out and is refused, and its instance goes away before its lock reaches Redis.
    let impatient = patient().fail_closed().redis_timeout(Duration::from_millis(700));
    let (other, proxy) = fleet.proxied(impatient.lease(Duration::from_secs(3))).await;
    proxy.hold_requests();
    other.send(pay(KEY)).await.is_refused(Refusal::Unavailable, 503);
    drop(other);
    proxy.heal();
    eventually(async || fleet.redis_keys().await.len() == 1).await;

    deliver_the_store(owner).await;
    let retry = fleet.instance_with(patient().fail_closed()).send(pay(KEY)).await;
    assert_eq!((retry.text(), fleet.runs()), ("run 1", 1));
    assert!(fleet.instance().look_up(KEY).await.expires_in_ms > Some(200_000));
}

#[tokio::test]
async fn a_late_store_waits_behind_a_successor_and_counts_only_if_that_one_fails() {
    for (status, replayed_run) in [(201, 2), (500, 1)] {
        let fleet = Fleet::start().await;
        let owner = run_without_storing(&fleet).await;
        let successor = fleet.instance().begin(pay(KEY).answered_with(status)).await;
        deliver_the_store(owner).await;

        let witness = fleet.instance();
        assert_eq!(witness.look_up(KEY).await.state, RecordState::InFlight);
        witness.send(pay(KEY).body("another request")).await.is_refused(Refusal::KeyReused, 409);
        let waiting = witness.queue(pay(KEY)).await;
        witness.catch_up().await;
        successor.finish().await.is(Ran, 2);
        waiting.await.is(Waited, replayed_run);
        fleet.instance().send(pay(KEY)).await.is(Replayed, replayed_run);
    }
}

#[tokio::test]
async fn renewals_keep_a_successors_lock_in_front_of_a_late_store() {
    let fleet = Fleet::start().await;
    let owner = run_without_storing(&fleet).await;
    let successor = fleet.instance_with(patient().lease(Duration::from_secs(3)));
    let running = successor.begin(pay(KEY).answered_with(500)).await;
    deliver_the_store(owner).await;

    let name = fleet.redis_keys().await.remove(0);
    let value = async || fleet.redis.query::<Vec<u8>>(&["GET", &name]).await;
    let before_renewal = value().await;
    eventually(async || value().await != before_renewal).await;
    assert_eq!(fleet.instance().look_up(KEY).await.state, RecordState::InFlight);
    running.finish().await.is(Ran, 2);
    fleet.instance().send(pay(KEY)).await.is(Replayed, 1);
}

#[tokio::test]
async fn a_late_store_keeps_its_own_window_and_leaves_a_successors_lease_alone() {
    let fleet = Fleet::start().await;
    let owner = fleet.instance().configured(|layer| layer.default_policy(Policy::read_only()));
    let stale = owner.begin(pay(KEY)).await;
    fleet.redis.query::<()>(&["FLUSHALL"]).await;
    let successor = fleet.instance().begin(pay(KEY).answered_with(500)).await;
    stale.finish().await.is(Ran, 1);
    let name = fleet.redis_keys().await.remove(0);
    assert!(fleet.redis.query::<u64>(&["TTL", &name]).await > 60);

    successor.finish().await.is(Ran, 2);
    assert!(fleet.redis.query::<i64>(&["PTTL", &name]).await <= 2000);
}
