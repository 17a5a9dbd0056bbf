//! A league to test, and players to play in it.

mod app;
mod call;
mod player;
mod process;
#[path = "../../support/proxy.rs"]
mod proxy;
#[path = "../../support/redis.rs"]
mod redis_server;
pub mod twice;

use std::time::{Duration, Instant};

pub use app::{Setup, TestApp};
pub use call::{Call, Reply};
pub use futures_util::future::join_all;
pub use player::{PASSWORD, Player};
pub use process::signal;
pub use proxy::Proxy;
pub use redis_server::{Redis, free_port};
pub use serde_json::{Value, json};

/// The `redis.conf` of a Redis that loses nothing when it is killed.
pub const DURABLE: &str = "appendonly yes\nappendfsync always";

/// Long enough for a busy machine. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until `condition` holds.
pub async fn until(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !condition().await {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Sends requests at the same time.
pub async fn all(calls: impl IntoIterator<Item = Call>) -> Vec<Reply> {
    join_all(calls.into_iter().map(Call::into_future)).await
}

pub fn utc_hour() -> i8 {
    jiff::Timestamp::now().in_tz("UTC").unwrap().hour()
}

/// A new idempotency key.
pub fn new_key() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// The text of a JSON string.
#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

/// One field of each object in a JSON list.
#[track_caller]
pub fn column(list: &Value, field: &str) -> Value {
    let list = list.as_array().unwrap_or_else(|| panic!("{list} is not a list"));
    list.iter().map(|item| item[field].clone()).collect()
}
