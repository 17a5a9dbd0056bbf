//! An expired token: one shared refresh, one replay.

use std::iter::repeat_n;

use futures_util::future::join_all;
use solveonce::client::{CallError, Phase, Response, SessionEvent, Storage};

use crate::support::{Device, Fault, Tab, error, expired, pass};

const REFRESH: &str = "/api/auth/refresh";

fn with_expired_token() -> (Device, Tab) {
    let device = Device::new();
    let tab = device.open();
    device.network.api(|api| api.is_token_expired = true);
    (device, tab)
}

#[tokio::test(start_paused = true)]
async fn ten_requests_share_one_refresh_and_each_is_replayed_once() {
    let (device, tab) = with_expired_token();
    let results = join_all((0..10).map(|_| tab.client.get("/x").send())).await;
    assert!(results.into_iter().all(|result| result.unwrap().status == 200));
    assert_eq!(device.network.header_of(REFRESH, "x-background"), [Some("1".into())]);
    assert_eq!(device.network.sent_to("/x").len(), 20);
}

#[tokio::test(start_paused = true)]
async fn a_replayed_write_is_the_same_request() {
    let (device, tab) = with_expired_token();
    tab.client.post("/x").body("{}").send().await.unwrap();
    let [first, replay] = &device.network.sent_to("/x")[..] else { panic!() };
    assert_eq!(first, replay);
}

#[tokio::test(start_paused = true)]
async fn a_401_that_arrives_after_the_refresh_causes_no_second_one() {
    let (device, tab) = with_expired_token();
    device.network.plan([Fault::Delay(5)]);
    let results = join_all([tab.client.get("/slow").send(), tab.client.get("/x").send()]).await;
    assert!(results.into_iter().all(|result| result.unwrap().status == 200));
    assert_eq!(device.network.sent_to(REFRESH).len(), 1);
}

#[tokio::test(start_paused = true)]
async fn the_refresh_survives_the_caller_that_started_it() {
    let (device, tab) = with_expired_token();
    device.network.plan([Fault::None, Fault::Delay(5)]);
    let first = tokio::spawn(tab.client.get("/x").send());
    pass(1).await;
    device.network.plan([Fault::Answer(expired())]);
    let second = tokio::spawn(tab.client.get("/x").send());
    pass(1).await;
    first.abort();
    assert_eq!(second.await.unwrap().unwrap().status, 200);
    assert_eq!(device.network.sent_to(REFRESH).len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_bearer_token_is_renewed_but_none_is_taken_up() {
    for (token, replayed_with) in [(Some("old".into()), Some("Bearer token-1".into())), (None, None)] {
        let (device, tab) = with_expired_token();
        tab.client.set_auth_token(token);
        tab.client.get("/x").send().await.unwrap();
        assert_eq!(device.network.header_of("/x", "authorization")[1], replayed_with);
    }
}

#[tokio::test(start_paused = true)]
async fn a_lost_refresh_response_is_tried_again() {
    let (device, tab) = with_expired_token();
    device.network.plan([Fault::None, Fault::LoseResponse, Fault::Hang]);
    assert_eq!(tab.client.get("/x").send().await.unwrap().status, 200);
    assert_eq!(tab.session.phase(), Phase::Active);
}

#[tokio::test(start_paused = true)]
async fn a_refresh_with_no_answer_is_tried_three_times_and_signs_nobody_out() {
    let portal = |status| Fault::Intercept(Response::new(status, "<h1>Guest Wi-Fi</h1>"));
    let answer = |status| Fault::Answer(error(status, "busy", "Busy."));
    let proxy = Fault::Intercept(error(404, "no_route", "No route."));
    for fault in [Fault::LoseRequest, answer(503), answer(429), portal(200), portal(401), portal(403), proxy]
    {
        let (device, tab) = with_expired_token();
        device.network.plan([Fault::None].into_iter().chain(repeat_n(fault, 3)));
        assert!(matches!(tab.client.get("/x").send().await, Err(CallError::Transport(_))));
        assert_eq!(device.network.sent().len(), 4);
        assert_eq!(tab.session.phase(), Phase::Active);
        assert_eq!(tab.client.get("/x").send().await.unwrap().status, 200);
    }
}

#[tokio::test(start_paused = true)]
async fn a_second_401_on_the_replay_ends_the_session() {
    let (device, tab) = with_expired_token();
    device.network.plan([Fault::None, Fault::None, Fault::Answer(expired())]);
    assert_eq!(tab.client.get("/x").send().await, Err(CallError::SessionEnded));
    assert_eq!(device.network.sent().len(), 3);
    assert!(tab.session.has_ended());
}

#[tokio::test(start_paused = true)]
async fn a_refused_refresh_clears_up_tells_once_and_redirects_after_fifteen_seconds() {
    let device = Device::new();
    let tab = device.open();
    tab.client.set_auth_token(Some("old".into()));
    device.local.set("profile", "Ada").unwrap();
    device.network.api(|api| api.is_revoked = true);

    let results = join_all((0..3).map(|_| tab.client.get("/x").send())).await;
    assert_eq!(results, vec![Err(CallError::SessionEnded); 3]);
    assert_eq!(device.network.sent().len(), 4);
    assert_eq!(tab.trace().events, [SessionEvent::Expired]);
    assert_eq!(device.local.get("profile"), None);

    pass(14).await;
    assert_eq!(tab.session.phase(), Phase::Expired { redirect_in: 1 });
    assert!(tab.trace().loads.is_empty());
    pass(2).await;
    assert_eq!(tab.trace().loads, ["/?next=%2Forders%3Fpage%3D2"]);
    assert_eq!(device.network.sent().pop().unwrap().headers.get("authorization"), None);
    assert!(device.network.sent_to("/api/auth/logout").is_empty());

    assert_eq!(tab.session.take_post_auth_redirect().as_deref(), Some("/orders?page=2"));
    assert_eq!(tab.session.take_post_auth_redirect(), None);
}

#[tokio::test(start_paused = true)]
async fn either_the_code_or_the_message_calls_for_a_refresh() {
    for (code, message, refreshes) in
        [("session_expired", "Sitzung abgelaufen", 1), ("", "Session expired", 1), ("no", "No.", 0)]
    {
        let device = Device::new();
        device.network.plan([Fault::Answer(error(401, code, message))]);
        let tab = device.open();
        let response = tab.client.get("/api/stock").send().await.unwrap();
        assert_eq!(response.is_success(), refreshes == 1);
        assert_eq!(device.network.api(|api| api.refreshes), refreshes);
    }
}

#[tokio::test(start_paused = true)]
async fn debug_output_never_holds_the_token() {
    let tab = Device::new().open();
    tab.client.set_auth_token(Some("s3cret".into()));
    let output = format!("{:?} {:?} {:?}", tab.client, tab.tracker, tab.session);
    for expected in ["has_token: true", r#"user: "ada""#, "phase: Active"] {
        assert!(output.contains(expected), "{output}");
    }
    assert!(!output.contains("s3cret"), "{output}");
}
