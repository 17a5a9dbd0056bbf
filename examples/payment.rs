//! A payment whose response is lost, and which is charged once. The dedup layer and the tracker together:
//!
//! `REDIS_URL=redis://127.0.0.1 cargo run --example payment --no-default-features --features dedup,client`

use std::error::Error;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::{Duration, UNIX_EPOCH};

use axum::{Json, Router, routing::post};
use serde_json::{Value, json};
use solveonce::client::*;
use solveonce::dedup::{Dedup, LOOK_UP_ROUTE, Policy};

pub(crate) static CHARGES: AtomicU32 = AtomicU32::new(0);

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let redis_url = std::env::var("REDIS_URL").map_err(|_| "set REDIS_URL")?;
    let payment = serve_and_pay(&redis_url).await?;
    println!("The payment is {}. Charges made: {}", payment.state.name(), CHARGES.load(SeqCst));
    Ok(())
}

pub(crate) async fn serve_and_pay(redis_url: &str) -> Result<Record, Box<dyn Error>> {
    // The server. A real one names the user that its authentication found.
    let layer = Dedup::new(redis_url)?.layer(|_request| Some("ada".to_owned()));
    let payments = layer.policy(Policy::client_key(Duration::from_hours(24)));
    let app = Router::new()
        .route("/api/payments", post(charge).route_layer(payments))
        .route(LOOK_UP_ROUTE, layer.look_up());
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let origin = format!("http://{}", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, app).into_future());

    // The client. In a browser, `Fetch` and `BrowserClock` replace the two types below.
    let http = reqwest::Client::builder().no_proxy().build()?;
    let client = ApiClient::new(LossyNetwork { http, origin, has_lost_one: false.into() }, TokioClock);
    let tracker = Tracker::new(client, Storages::default(), "ada", TrackerOptions::default());
    let payment =
        tracker.submit(Intent::new("pay", Method::POST, "/api/payments").body(r#"{"cents":700}"#))?;
    Ok(tracker.settled(&payment.key).await.ok_or("the payment was forgotten")?)
}

async fn charge(Json(payment): Json<Value>) -> Json<Value> {
    CHARGES.fetch_add(1, SeqCst);
    Json(json!({ "charged": payment["cents"] }))
}

/// Sends real requests, and loses the first response after the server has acted.
struct LossyNetwork {
    http: reqwest::Client,
    origin: String,
    has_lost_one: AtomicBool,
}

impl Transport for LossyNetwork {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        Box::pin(async move {
            let broken = |error: reqwest::Error| TransportError::Network(error.to_string());
            println!("{} {}", request.method, request.url);
            let mut call = self.http.request(request.method, format!("{}{}", self.origin, request.url));
            for (name, value) in request.headers.iter() {
                call = call.header(name, value);
            }
            let reply = call.body(request.body.unwrap_or_default()).send().await.map_err(broken)?;
            if !self.has_lost_one.swap(true, SeqCst) {
                println!("  The response is lost.");
                return Err(TransportError::Timeout);
            }
            let mut response = Response::new(reply.status().as_u16(), "");
            for (name, value) in reply.headers() {
                response.headers.set(name, value.to_str().unwrap_or_default());
            }
            response.body = reply.text().await.map_err(broken)?;
            Ok(response)
        })
    }
}

struct TokioClock;

impl Clock for TokioClock {
    fn now_ms(&self) -> u64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn spawn(&self, task: BoxFuture<'static, ()>) {
        tokio::spawn(task);
    }
}
