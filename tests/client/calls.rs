//! Verbs, headers, timeouts, aborts and typed reads.

use std::collections::HashMap;
use std::time::Duration;

use serde::Deserialize;
use solveonce::client::{AbortHandle, ApiClient, CallError, JsonError, Response, TransportError};
use tokio::time::Instant;

use crate::support::{Fault, Network, error, expired, pass, plain_client};

#[derive(Debug, PartialEq, Deserialize)]
struct Stock {
    count: u32,
}

#[tokio::test(start_paused = true)]
async fn each_verb_sends_its_method_with_a_request_id_of_its_own() {
    let (api, network) = plain_client();
    for call in
        [api.get("/x"), api.head("/x"), api.post("/x"), api.put("/x"), api.patch("/x"), api.delete("/x")]
    {
        assert_eq!(call.send().await.unwrap().status, 200);
    }
    let methods: Vec<_> = network.sent().into_iter().map(|request| request.method).collect();
    assert_eq!(methods, ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]);
    let ids: std::collections::HashSet<_> =
        network.header_of("/x", "x-request-id").into_iter().flatten().collect();
    assert_eq!(ids.len(), 6);
}

#[tokio::test(start_paused = true)]
async fn the_bearer_token_is_sent_while_it_is_set_and_explicit_headers_win() {
    let (client, network) = plain_client();
    client.clone().set_auth_token(Some("secret".into()));
    client.get("/x").send().await.unwrap();
    client
        .get("/x")
        .header("Authorization", "Basic own")
        .header("X-Request-ID", "ticket-9")
        .send()
        .await
        .unwrap();
    client.set_auth_token(None);
    client.get("/x").send().await.unwrap();

    let credentials = network.header_of("/x", "authorization");
    assert_eq!(credentials, [Some("Bearer secret".into()), Some("Basic own".into()), None]);
    assert_eq!(network.header_of("/x", "x-request-id")[1].as_deref(), Some("ticket-9"));
}

#[tokio::test(start_paused = true)]
async fn a_body_is_labelled_as_json_unless_the_caller_labels_it() {
    let (client, network) = plain_client();
    client.post("/x").json(&[1, 2]).send().await.unwrap();
    client.post("/x").header("Content-Type", "text/plain").body("hi").send().await.unwrap();
    assert_eq!(network.sent()[0].body.as_deref(), Some("[1,2]"));
    let labels = network.header_of("/x", "content-type");
    assert_eq!(labels, [Some("application/json".into()), Some("text/plain".into())]);
}

#[tokio::test(start_paused = true)]
async fn a_value_that_is_not_json_is_never_sent() {
    let (client, network) = plain_client();
    let result = client.post("/x").json(&HashMap::from([((1, 2), 3)])).send().await;
    assert!(matches!(result, Err(CallError::Transport(TransportError::Invalid(_)))));
    assert!(network.sent().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_write_times_out_after_ten_seconds_or_its_own_limit_or_never() {
    let (client, network) = plain_client();
    network.plan([Fault::Hang, Fault::Hang, Fault::Delay(3600)]);
    for (call, seconds) in [(client.post("/x"), 10), (client.post("/x").timeout(Duration::from_secs(2)), 2)] {
        let start = Instant::now();
        assert_eq!(call.send().await, Err(TransportError::Timeout.into()));
        assert_eq!(start.elapsed().as_secs(), seconds);
    }
    assert!(client.post("/x").timeout(Duration::ZERO).send().await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn an_abort_ends_an_attempt_or_a_pause_at_once_and_is_not_retried() {
    for fault in [Fault::Hang, Fault::LoseRequest] {
        let (client, network) = plain_client();
        network.plan([fault]);
        let (handle, registration) = AbortHandle::new_pair();
        let call =
            tokio::spawn(client.get("/x").backoff(Duration::from_secs(20)).abort_on(registration).send());
        pass(1).await;
        let aborted_at = Instant::now();
        handle.abort();
        assert_eq!(call.await.unwrap(), Err(TransportError::Aborted.into()));
        assert_eq!(aborted_at.elapsed(), Duration::ZERO);
        pass(60).await;
        assert_eq!(network.sent().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_typed_read_tells_a_bad_status_from_a_bad_body_from_a_bad_value() {
    let (client, network) = plain_client();
    assert_eq!(client.get_json("/x").await, Ok(Stock { count: 7 }));

    network.plan([Fault::Answer(error(404, "gone", "Gone.")), Fault::Answer(Response::new(200, "<html>"))]);
    let Err(JsonError::Status(response)) = client.get_json::<Stock>("/x").await else { panic!() };
    assert_eq!(response.error().unwrap().code, "gone");
    assert!(matches!(client.get_json::<Stock>("/x").await, Err(JsonError::Malformed(_))));

    let at_least =
        |least| move |stock: Stock| if stock.count >= least { Ok(stock.count) } else { Err("too few") };
    assert_eq!(client.get("/x").read_valid(at_least(7)).await, Ok(7));
    assert_eq!(client.get("/x").read_valid(at_least(8)).await, Err(JsonError::Invalid("too few".into())));
}

#[tokio::test(start_paused = true)]
async fn an_in_process_client_neither_retries_nor_refreshes() {
    let network = Network::default();
    network.plan([Fault::Answer(error(503, "down", "Down.")), Fault::Answer(expired())]);
    let client = ApiClient::in_process(network.clone());
    assert_eq!(client.get_for_widget("/x").send().await.unwrap().status, 503);
    assert_eq!(client.get("/x").send().await.unwrap().status, 401);
    assert_eq!(network.sent().len(), 2);
}
