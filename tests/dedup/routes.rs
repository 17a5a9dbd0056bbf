//! What an adopter puts on a router: a policy on its route, the look-up route, request ids and refusals.

use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn;
use axum::routing::post;
use http::{Method, StatusCode};
use serde_json::{Value, json};
use solveonce::dedup::Outcome::{Ran, Replayed};
use solveonce::dedup::{DedupLayer, LOOK_UP_ROUTE, Policy, Refusal, echo_request_id};
use solveonce::protocol::{RecordState, RequestRecord};

use crate::app::{Fleet, KEY, Reply, key, keyless, patient, pay};

const HOUR: Duration = Duration::from_hours(1);

fn json_of(reply: &Reply) -> Value {
    serde_json::from_str(reply.text()).unwrap()
}

#[tokio::test]
async fn a_policy_on_a_route_holds_wherever_the_route_is_nested() {
    let fleet = Fleet::start().await;
    let app = fleet.instance().configured(|layer| layer.route(Method::POST, "/v1/pay", Policy::read_only()));
    let payments = post(async || "run 1").route_layer(app.layer.policy(Policy::client_key(HOUR)));
    let router = Router::new().nest("/v1", Router::new().route("/pay", payments));

    let refused = keyless().to(Method::POST, "/v1/pay").send_to(router.clone()).await;
    refused.is_refused(Refusal::KeyRequired, 400);
    for outcome in [Ran, Replayed] {
        pay(KEY).to(Method::POST, "/v1/pay").send_to(router.clone()).await.is(outcome, 1);
    }
    assert!(app.look_up(KEY).await.expires_in_ms > Some(3_000_000));
}

#[tokio::test]
async fn a_policy_that_an_outer_layer_would_hide_is_an_error_and_runs_nothing() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let router =
        app.routes().route_layer(app.layer.policy(Policy::client_key(HOUR))).layer(app.layer.clone());
    for call in [keyless(), pay(KEY)] {
        let reply = call.send_to(router.clone()).await;
        assert_eq!(reply.status, 500);
        assert!(reply.text().contains("under a second dedup layer"));
    }
    assert_eq!(fleet.runs(), 0);
    assert_eq!(keyless().to(Method::GET, "/pay").send_to(router).await.status, 201);
}

#[tokio::test]
async fn every_response_echoes_its_own_request_id() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let calls = [
        pay(KEY),
        pay(KEY),
        pay(KEY).body("another request"),
        pay("not a key"),
        pay(KEY).anonymous(),
        pay(&key(1)).answered_with(500),
        pay(&key(2)).answer(|_| [("x-request-id", "the handler's own")]),
        keyless().to(Method::GET, "/pay"),
    ];
    for (number, call) in calls.into_iter().enumerate() {
        let id = format!("request-{number}");
        let reply = app.send(call.header("x-request-id", &id)).await;
        assert_eq!(reply.headers.get_all("x-request-id").iter().collect::<Vec<_>>(), [&id]);
    }

    let outside = Router::new().fallback(StatusCode::UNAUTHORIZED).layer(from_fn(echo_request_id));
    let reply = keyless().header("x-request-id", "outside").send_to(outside).await;
    assert_eq!(reply.headers["x-request-id"], "outside");
}

#[tokio::test]
async fn the_look_up_route_shows_a_user_their_own_records() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let router = Router::new().nest("/shops/{shop}", Router::new().route(LOOK_UP_ROUTE, app.layer.look_up()));
    let look_up = |key: &str| keyless().to(Method::GET, &format!("/shops/7/api/requests/{key}"));
    let record = |reply: &Reply| serde_json::from_str::<RequestRecord>(reply.text()).unwrap();
    let (key, encoded) = ("q83vASNF/Z4mrze8+BI0Vg==", "q83vASNF%2FZ4mrze8%2BBI0Vg%3D%3D");

    let running = app.begin(pay(key)).await;
    assert_eq!(record(&look_up(encoded).send_to(router.clone()).await).state, RecordState::InFlight);
    running.finish().await;
    let reply = look_up(encoded).header("x-request-id", "asking").send_to(router.clone()).await;
    assert_eq!(record(&reply).response.unwrap().body, "run 1");
    assert_eq!(reply.headers["cache-control"], "no-store");
    assert_eq!(reply.headers["x-request-id"], "asking");

    assert_eq!(
        record(&look_up(encoded).user("eve").send_to(router.clone()).await).state,
        RecordState::Unknown
    );
    assert_eq!(look_up(encoded).anonymous().send_to(router.clone()).await.status, 401);
    for malformed in ["short", "%FF"] {
        let reply = look_up(malformed).send_to(router.clone()).await;
        assert_eq!((reply.status, &json_of(&reply)["code"]), (400, &json!("invalid_key")));
    }
}

#[tokio::test]
async fn the_ietf_drafts_statuses_come_as_problem_details() {
    let fleet = Fleet::start().await;
    let app = fleet
        .instance_with(patient().wait(Duration::ZERO))
        .configured(|layer| layer.default_policy(Policy::client_key(HOUR)))
        .configured(DedupLayer::ietf_draft);
    let running = app.begin(pay(KEY)).await;
    for (call, status, title, code) in [
        (keyless(), 400, "Bad Request", "key_required"),
        (pay(KEY), 409, "Conflict", "in_progress"),
        (pay(KEY).body("another request"), 422, "Unprocessable Entity", "key_reused"),
    ] {
        let reply = app.send(call).await;
        let problem = json_of(&reply);
        assert_eq!((reply.status, &problem["status"]), (status, &json!(status)));
        assert_eq!((&problem["title"], &problem["code"]), (&json!(title), &json!(code)));
        assert!(problem["detail"].is_string());
        assert_eq!(reply.headers["content-type"], "application/problem+json");
        assert_eq!(reply.headers.contains_key("retry-after"), status == 409);
    }
    running.finish().await.is(Ran, 1);
    app.send(pay(KEY)).await.is(Replayed, 1);
}
