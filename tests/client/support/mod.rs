//! A device with a clock, storage and tabs, and an API at the other end of a network that can fail.

mod api;
mod device;
mod network;

use std::time::Duration;

pub use api::{FakeApi, error, expired};
pub use device::{Device, Tab};
pub use network::{Fault, Network};
use solveonce::client::{ApiClient, Intent, Method, Response, StorageStrategy};

/// Lets `seconds` pass, and everything that is due in them happen.
pub async fn pass(seconds: u64) {
    tokio::time::sleep(Duration::from_millis(seconds * 1000 + 1)).await;
}

/// A client with no session.
pub fn plain_client() -> (ApiClient, Network) {
    let device = Device::new();
    (ApiClient::new(device.network.clone(), device.clock), device.network)
}

pub fn with_header(mut response: Response, name: &str, value: &str) -> Response {
    response.headers.set(name, value);
    response
}

pub fn order(item: &str) -> Intent {
    let intent = Intent::new("order", Method::POST, "/api/orders").stored(StorageStrategy::Local);
    intent.body(format!(r#"{{"item":"{item}"}}"#))
}
