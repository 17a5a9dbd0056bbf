//! Which requests are tried again, and when.

use std::iter::repeat_n;
use std::time::Duration;

use solveonce::client::{CallError, Response, RetryPolicy, TransportError};

use crate::support::{Device, Fault, error, plain_client, with_header};

fn status(status: u16) -> Fault {
    Fault::Answer(error(status, "no", "No."))
}

#[tokio::test(start_paused = true)]
async fn a_read_gets_past_each_transient_failure_with_one_request_id() {
    for fault in [status(500), status(503), status(429), Fault::LoseRequest, Fault::Hang] {
        let (client, network) = plain_client();
        for call in [client.get("/x"), client.head("/x")] {
            network.plan(repeat_n(fault.clone(), 3));
            assert_eq!(call.send().await.unwrap().status, 200);
        }
        let mut ids = network.header_of("/x", "x-request-id");
        assert_eq!(ids.len(), 8);
        ids.dedup();
        assert_eq!(ids.len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn after_three_retries_the_last_outcome_stands() {
    let (client, network) = plain_client();
    network.plan(repeat_n(status(502), 9));
    assert_eq!(client.get("/x").send().await.unwrap().status, 502);
    assert_eq!(network.sent().len(), 4);

    network.plan(repeat_n(Fault::Hang, 9));
    assert_eq!(client.get("/x").retries(1).send().await, Err(CallError::Transport(TransportError::Timeout)));
    assert_eq!(network.sent().len(), 6);
}

#[tokio::test(start_paused = true)]
async fn a_write_is_never_retried() {
    for fault in [status(500), status(429), Fault::LoseResponse, Fault::Hang] {
        let (client, network) = plain_client();
        network.plan(repeat_n(fault, 99));
        for call in [client.post("/x"), client.put("/x"), client.patch("/x"), client.delete("/x")] {
            assert!(!call.retries(5).send().await.is_ok_and(|response| response.is_success()));
        }
        assert_eq!(network.sent().len(), 4);
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_goes_straight_to_the_caller() {
    let device = Device::new();
    let tab = device.open();
    for code in [400, 401, 403, 404, 409, 422] {
        device.network.plan([status(code)]);
        assert_eq!(tab.client.get("/x").send().await.unwrap().status, code);
    }
    assert_eq!(device.network.sent().len(), 6);
}

#[tokio::test(start_paused = true)]
async fn pauses_double_and_follow_retry_after() {
    let (client, network) = plain_client();
    let busy = Fault::Answer(with_header(error(429, "busy", "Busy."), "Retry-After", "17"));
    network.plan([status(500), status(500), busy]);
    client.get("/x").backoff(Duration::from_millis(200)).send().await.unwrap();
    assert!(matches!(network.pauses()[..], [100..=200, 200..=400, 17_000]), "{:?}", network.pauses());
}

#[test]
fn half_of_each_pause_is_fixed_and_half_is_random() {
    for (attempt, whole) in [(0, 1000), (1, 2000), (2, 4000), (5, 30_000), (u32::MAX, 30_000)] {
        let pauses: Vec<_> =
            (0..500).map(|_| RetryPolicy::default().delay(attempt, None, 0).as_millis()).collect();
        let (least, most) = (*pauses.iter().min().unwrap(), *pauses.iter().max().unwrap());
        assert!((whole / 2..whole * 6 / 10).contains(&least), "{least} of {whole}");
        assert!((whole * 9 / 10..=whole).contains(&most), "{most} of {whole}");
    }
}

fn pause_for(retry_after: &str, date: &str) -> u128 {
    let response = with_header(with_header(Response::new(503, ""), "retry-after", retry_after), "date", date);
    RetryPolicy::default().delay(0, Some(&response), Device::START_MS as u64).as_millis()
}

#[test]
fn retry_after_is_seconds_or_a_date_and_thirty_seconds_at_most() {
    for (value, expected) in [
        ("0", 0),
        (" 7 ", 7000),
        ("31", 30_000),
        ("99999999999999999999999", 30_000),
        ("Fri, 01 Jan 2027 00:00:12 GMT", 12_000),
        ("Sat, 02 Jan 2027 00:00:00 GMT", 30_000),
    ] {
        assert_eq!(pause_for(value, ""), expected, "{value}");
    }
}

#[test]
fn a_date_is_read_by_the_servers_clock() {
    assert_eq!(pause_for("Fri, 01 Jan 2027 01:00:05 GMT", "Fri, 01 Jan 2027 01:00:00 GMT"), 5000);
}

#[test]
fn a_senseless_retry_after_falls_back_to_the_backoff() {
    for value in ["", " ", "-5", "+5", "1.5", "1e3", "soon", "５", "Thu, 31 Dec 2026 23:59:00 GMT"] {
        assert!((500..=1000).contains(&pause_for(value, "")), "{value}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_widget_makes_four_attempts_in_all_whatever_goes_wrong() {
    let (client, network) = plain_client();
    let portal = Fault::Intercept(Response::new(200, "<h1>Accept our terms</h1>"));
    network.plan([portal.clone(), status(500), Fault::LoseRequest, portal]);
    assert!(client.get_for_widget("/x").read_json::<serde_json::Value>().await.is_err());
    assert_eq!(network.sent().len(), 4);
}
