//! Other people's HTTP clients, with their own keys and retries, through a proxy that loses responses.
//!
//! These need curl, Node and `scripts/setup test`. `scripts/test-libraries` runs them.

use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::Request;
use axum::middleware::map_request;
use axum::routing::post;
use axum::{Json, Router};
use http::HeaderMap;
use serde_json::json;
use solveonce::dedup::Policy;
use tokio::net::TcpListener;
use tokio::process::{Child, Command};

use crate::app::{Fleet, eventually};
use crate::proxy::Proxy;

/// The example key of the IETF's Idempotency-Key draft, as the draft writes it.
const DRAFT_HEADER: &str = "Idempotency-Key: \"clkyoesmbgybucifusbbtdsbohtyuuwz\"";

/// A payment service behind a proxy, which holds every response back until it is told otherwise.
struct Shop {
    _fleet: Fleet,
    proxy: Proxy,
    charges: Arc<AtomicUsize>,
    requests: Arc<Mutex<Vec<HeaderMap>>>,
}

impl Shop {
    async fn start() -> Self {
        let fleet = Fleet::start().await;
        let (charges, requests) = (Arc::new(AtomicUsize::new(0)), Arc::new(Mutex::new(Vec::new())));
        let (counter, log) = (charges.clone(), requests.clone());
        let charge = post(async move || {
            let number = counter.fetch_add(1, Ordering::SeqCst) + 1;
            Json(json!({ "id": format!("payment_{number}") }))
        });
        let note_headers = move |request: Request| {
            log.lock().unwrap().push(request.headers().clone());
            async { request }
        };
        let layer = fleet.instance().dedup.layer(|_| Some("ada".into()));
        let payments = layer.policy(Policy::client_key(Duration::from_hours(24)));
        let router = Router::new()
            .route("/v1/payment_intents", charge.route_layer(payments))
            .layer(map_request(note_headers));

        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let proxy = Proxy::start(listener.local_addr().unwrap().port()).await;
        proxy.hold_replies();
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { _fleet: fleet, proxy, charges, requests }
    }

    fn curl(&self, arguments: &[&str]) -> Child {
        let url = format!("http://127.0.0.1:{}/v1/payment_intents", self.proxy.port());
        let common =
            ["--disable", "--silent", "--noproxy", "*", "--retry", "5", "--header", DRAFT_HEADER, &url];
        spawn(Command::new("curl").args(common).args(arguments))
    }

    /// Breaks the connection once the payment is made, and lets later responses through.
    async fn lose_the_first_response(&self) {
        eventually(async || self.charges() == 1).await;
        self.proxy.cut();
        self.proxy.heal();
    }

    fn charges(&self) -> usize {
        self.charges.load(Ordering::SeqCst)
    }

    /// The value of one header in each request so far.
    fn sent(&self, name: &str) -> Vec<String> {
        let requests = self.requests.lock().unwrap();
        requests.iter().map(|headers| headers[name].to_str().unwrap().to_owned()).collect()
    }
}

fn spawn(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).kill_on_drop(true).spawn().expect("run scripts/setup test first")
}

async fn output(client: Child) -> String {
    let output = client.wait_with_output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
#[ignore = "needs Node and the stripe package"]
async fn stripes_node_client_loses_a_response_and_pays_once() {
    let shop = Shop::start().await;
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dedup/stripe/pay.js");
    let client = spawn(Command::new("node").arg(script).arg(shop.proxy.port().to_string()));
    shop.lose_the_first_response().await;

    assert_eq!(output(client).await, "payment_1 true\n");
    let keys = shop.sent("idempotency-key");
    assert!(keys.len() == 2 && keys[0].starts_with("stripe-node-retry-"), "{keys:?}");
    assert_eq!(shop.charges(), 1);
}

#[tokio::test]
#[ignore = "needs curl"]
async fn curl_retries_after_a_timeout_and_pays_once() {
    let shop = Shop::start().await;
    let client = shop.curl(&["--max-time", "2", "--data", "amount=700"]);
    eventually(async || shop.sent("idempotency-key").len() >= 2).await;
    shop.proxy.heal();

    assert_eq!(output(client).await, r#"{"id":"payment_1"}"#);
    assert_eq!(shop.charges(), 1);
}

#[tokio::test]
#[ignore = "needs curl"]
async fn curl_uploads_again_with_a_new_boundary_and_pays_once() {
    let shop = Shop::start().await;
    let invoice = concat!("invoice=@", env!("CARGO_MANIFEST_DIR"), "/LICENSE");
    let upload = ["--retry-all-errors", "--form", "amount=700", "--form", invoice];
    let client = shop.curl(&upload);
    shop.lose_the_first_response().await;

    assert_eq!(output(client).await, r#"{"id":"payment_1"}"#);
    assert_eq!(output(shop.curl(&upload)).await, r#"{"id":"payment_1"}"#);
    let content_types = shop.sent("content-type");
    assert_ne!(content_types.first(), content_types.last());
    assert_eq!((content_types.len(), shop.charges()), (3, 1));
}
