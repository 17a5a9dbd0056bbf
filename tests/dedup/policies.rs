//! Windows, key strategies, revisions and what handlers and callers can see.

use std::time::Duration;

use axum::Extension;
use axum::response::IntoResponse;
use axum::routing::post;
use http::{Method, StatusCode};
use solveonce::dedup::Outcome::{Ran, Replayed};
use solveonce::dedup::{Policy, Refusal, RequestKey, Revision};
use solveonce::protocol::RecordState;
use tower::Layer;

use crate::app::{Call, Fleet, Instance, KEY, eventually, key, keyless, patient, pay};

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn every_redis_key_has_the_prefix_and_its_routes_window() {
    let fleet = Fleet::start().await;
    let app = fleet
        .instance_with(patient().key_prefix("shop:").lease(HOUR / 4))
        .configured(|layer| layer.route(Method::PUT, "/orders/{id}", Policy::client_or_derived(HOUR)));
    app.send(keyless().to(Method::PUT, "/orders/7")).await;
    app.send(keyless().to(Method::POST, "/orders/7")).await;
    let _running = app.begin(pay(KEY)).await;

    let mut minutes = vec![];
    for name in fleet.redis_keys().await {
        assert!(name.starts_with("shop:"));
        minutes.push(fleet.redis.query::<u64>(&["TTL", &name]).await.div_ceil(60));
    }
    minutes.sort();
    assert_eq!(minutes, [5, 15, 60]);
}

#[tokio::test]
async fn an_expired_record_is_gone_from_every_instance() {
    let fleet = Fleet::start().await;
    let brief = || fleet.instance().configured(|layer| layer.default_policy(Policy::read_only()));
    let (owner, other) = (brief(), brief());
    for (run, number) in [(1, 1), (2, 2)] {
        owner.send(pay(&key(number))).await.is(Ran, run);
    }
    // A copy that is taken late must not last a whole window from then.
    eventually(async || owner.look_up(&key(2)).await.expires_in_ms < Some(1700)).await;
    other.send(pay(&key(2))).await.is(Replayed, 2);
    eventually(async || fleet.redis_keys().await.is_empty()).await;
    owner.send(pay(&key(1)).body("another request")).await.is(Ran, 3);
    other.send(pay(&key(2))).await.is(Ran, 4);
}

#[tokio::test]
async fn a_route_can_require_a_key() {
    let fleet = Fleet::start().await;
    let app =
        fleet.instance().configured(|layer| layer.route(Method::POST, "/pay", Policy::client_key(HOUR)));
    let refused = app.send(keyless()).await;
    refused.is_refused(Refusal::KeyRequired, 400);
    assert_eq!(
        refused.text(),
        r#"{"code":"key_required","message":"This request needs an Idempotency-Key header"}"#
    );
    app.send(pay(KEY)).await.is(Ran, 1);
}

#[tokio::test]
async fn a_layer_outside_the_router_finds_the_policy_of_a_plain_path() {
    let fleet = Fleet::start().await;
    let app =
        fleet.instance().configured(|layer| layer.route(Method::POST, "/pay", Policy::client_key(HOUR)));
    let wrapped = axum::Router::new().fallback_service(app.layer.layer(app.routes()));
    keyless().send_to(wrapped.clone()).await.is_refused(Refusal::KeyRequired, 400);
    keyless().to(Method::POST, "/orders/1").send_to(wrapped).await.is(Ran, 1);
}

#[tokio::test]
async fn a_combination_runs_once_per_user_action_and_period() {
    let fleet = Fleet::start().await;
    let per_day = |action| {
        Policy::combination(HOUR, action, |_, body| match body {
            b"{}" | b"monday" => Some("monday".into()),
            b"tuesday" => Some("tuesday".into()),
            _ => None,
        })
    };
    let app = fleet.instance().configured(|layer| {
        layer.default_policy(per_day("bonus")).route(Method::PUT, "/pay", per_day("vote"))
    });
    app.send(pay(&key(1))).await.is(Ran, 1);
    for call in [keyless(), pay(&key(2)), pay(&key(1)).body("monday")] {
        app.send(call).await.is(Replayed, 1);
    }
    app.send(pay("not a key")).await.is_refused(Refusal::InvalidKey, 400);
    app.send(keyless().user("bob")).await.is(Ran, 2);
    app.send(keyless().to(Method::PUT, "/pay")).await.is(Ran, 3);
    app.send(keyless().body("no period").answered_with(400)).await.is(Ran, 4);
    // A refusal for being early must not use the period up.
    app.send(pay(&key(1)).body("tuesday").answered_with(422)).await.is(Ran, 5);
    app.send(pay(&key(1)).body("tuesday")).await.is(Ran, 6);
}

fn revised(instance: Instance) -> Instance {
    let policy = Policy::client_or_derived(HOUR)
        .until_revised(|request| request.headers["x-revision"].to_str().ok()?.parse().ok().map(Revision));
    instance.configured(|layer| layer.default_policy(policy))
}

/// Sets a name, having found the profile at `revision`.
fn rename(call: Call, name: &'static str, revision: u64) -> Call {
    let answer =
        move |run: crate::app::Run| (Extension(Revision(revision + 1)), format!("run {}", run.number));
    call.body(name).header("x-revision", revision.to_string()).answer(answer)
}

#[tokio::test]
async fn setting_a_then_b_then_a_runs_the_last_a_once() {
    let fleet = Fleet::start().await;
    let (one, two) = (revised(fleet.instance()), revised(fleet.instance()));
    one.send(rename(keyless(), "A", 0)).await.is(Ran, 1);
    for revision in [0, 1] {
        two.send(rename(keyless(), "A", revision)).await.is(Replayed, 1);
    }
    two.send(rename(keyless(), "B", 1)).await.is(Ran, 2);
    let racing = [&one, &two, &one, &two].map(|instance| instance.send(rename(keyless(), "A", 2)));
    for pending in racing {
        assert_eq!(pending.await.text(), "run 3");
    }
    // No instance has kept the first A, even for a request that was slow to arrive.
    for instance in [&one, &two] {
        instance.send(rename(keyless(), "A", 0)).await.is(Replayed, 3);
    }
}

#[tokio::test]
async fn revisions_end_derived_records_without_redis_too() {
    let mut fleet = Fleet::start().await;
    fleet.redis.kill();
    let app = revised(fleet.instance());
    for (name, revision, run) in [("A", 0, "run 1"), ("A", 1, "run 1"), ("B", 1, "run 2"), ("A", 2, "run 3")]
    {
        assert_eq!(app.send(rename(keyless(), name, revision)).await.text(), run);
    }
}

#[tokio::test]
async fn a_revision_ends_neither_a_client_keys_record_nor_one_that_changed_nothing() {
    let fleet = Fleet::start().await;
    let app = revised(fleet.instance());
    app.send(rename(pay(KEY), "A", 0)).await.is(Ran, 1);
    app.send(rename(pay(KEY), "A", 9)).await.is(Replayed, 1);
    for outcome in [Ran, Replayed] {
        app.send(keyless().header("x-revision", "4")).await.is(outcome, 2);
    }
}

#[tokio::test]
async fn a_handler_can_read_its_key() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let describe = |call: Call| {
        app.send(call.answer(|run| {
            run.key.map(|key| format!("{key} {:?} {:?}", key.client(), key.outcome())).ok_or(())
        }))
    };
    assert_eq!(describe(pay(&format!("\"{KEY}\""))).await.text(), format!("{KEY} Some(\"{KEY}\") Ran"));
    let derived = describe(keyless()).await;
    let (id, rest) = derived.text().split_once(' ').unwrap();
    assert_eq!(rest, "None Ran");
    assert!(fleet.redis_keys().await.contains(&format!("dedup:{id}")));
    assert_eq!(describe(pay(KEY).to(Method::GET, "/pay")).await.text(), "");
}

#[tokio::test]
async fn a_scoped_key_is_the_same_for_a_retry_and_no_other_users() {
    let fleet = Fleet::start().await;
    let scoped = async |call: Call| {
        let call = call.answer(|run| (StatusCode::BAD_GATEWAY, run.key.unwrap().scoped()));
        fleet.instance().send(call).await.text().to_owned()
    };
    let first = scoped(pay(KEY)).await;
    assert_eq!(scoped(pay(KEY)).await, first);
    assert_ne!(scoped(pay(KEY).user("bob")).await, first);
    assert_ne!(scoped(pay(&key(1))).await, first);
    assert_eq!(fleet.runs(), 4);
}

#[tokio::test]
async fn a_layer_works_on_one_route_and_under_another() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let handler = post(async |key: RequestKey| key.to_string());
    let one_route =
        axum::Router::new().route("/pay", handler.clone().layer(app.layer.clone())).route("/bare", handler);
    for (number, router) in [(1, one_route.clone()), (2, one_route.clone().layer(app.layer.clone()))] {
        for outcome in [Ran, Replayed] {
            let reply = pay(&key(number)).send_to(router.clone()).await;
            assert_eq!((reply.outcome, reply.text()), (Some(outcome), key(number).as_str()));
        }
    }
    assert_eq!(pay(KEY).to(Method::POST, "/bare").send_to(one_route).await.status, 500);
}

#[tokio::test]
async fn a_caller_renders_refusals_its_own_way() {
    let fleet = Fleet::start().await;
    let app = fleet
        .instance_with(patient().wait(Duration::ZERO))
        .configured(|layer| layer.render(|refusal| (StatusCode::CONFLICT, refusal.code()).into_response()));
    let _running = app.begin(pay(KEY)).await;
    let reply = app.send(pay(KEY)).await;
    assert_eq!((reply.status, reply.text()), (409, "in_progress"));
    assert_eq!(reply.headers["retry-after"], "1");
}

#[tokio::test]
async fn a_look_up_follows_a_key_from_unknown_to_completed() {
    let fleet = Fleet::start().await;
    let (owner, other) = (fleet.instance(), fleet.instance());
    let unknown = other.look_up(KEY).await;
    assert_eq!((unknown.state, unknown.expires_in_ms), (RecordState::Unknown, None));

    let running = owner.begin(pay(KEY)).await;
    let in_flight = other.look_up(KEY).await;
    assert_eq!((in_flight.state, in_flight.response), (RecordState::InFlight, None));

    running.finish().await;
    let completed = other.look_up(KEY).await;
    let response = completed.response.unwrap();
    assert_eq!((completed.state, response.status, &*response.body), (RecordState::Completed, 201, "run 1"));
    assert!(response.headers.contains(&("content-type".into(), "text/plain; charset=utf-8".into())));
    assert!((240_000..=300_000).contains(&completed.expires_in_ms.unwrap()));
}
