//! A tower layer that runs an axum handler once per idempotency key, across instances.
//!
//! ```
//! use std::time::Duration;
//! use axum::{Router, routing::post};
//! use solveonce::dedup::{Dedup, Policy, RequestKey};
//!
//! /// What your authentication puts into the request's extensions.
//! #[derive(Clone)]
//! struct User(u64);
//!
//! async fn pay(key: RequestKey) -> String {
//!     format!("paid once for {}", key.scoped())
//! }
//!
//! # #[tokio::main] async fn main() -> Result<(), solveonce::dedup::SetupError> {
//! let dedup = Dedup::new("redis://127.0.0.1:6379")?;
//! let layer = dedup.layer(|request| request.extensions.get::<User>().map(|user| user.0.to_string()));
//! let payments = layer.policy(Policy::client_key(Duration::from_hours(24)));
//! let app: Router = Router::new().route("/payments", post(pay).route_layer(payments));
//! # Ok(()) }
//! ```
//!
//! The first request with a key takes a leased lock in Redis and runs. Its response is stored before it
//! is sent, and every duplicate gets that response. A duplicate that arrives meanwhile waits for it.
//!
//! - [`Dedup`] is the handle: it makes layers, looks records up and drains at shutdown.
//! - [`Options`] holds the timings, the limits and what to do without Redis.
//! - A [`Policy`] says how a route's requests are told apart, and for how long.
//! - A [`Refusal`] is a request that the layer answers itself, and an [`Outcome`] is what it did.
//!
//! The [guide] gives the protocol, the guarantees and their limits.

mod admission;
mod body;
mod detach;
mod digest;
mod fingerprint;
mod handle;
mod identity;
mod json;
mod key;
mod layer;
mod local;
mod lock_guard;
mod look_up;
mod monitor;
mod multipart;
mod options;
mod policy;
mod record;
mod refusal;
mod request_id;
mod service;
mod store;
mod upkeep;

pub use handle::{Dedup, Undrained};
pub use key::RequestKey;
pub use layer::DedupLayer;
pub use look_up::LOOK_UP_ROUTE;
pub use monitor::Outcome;
pub use options::{Options, SetupError};
pub use policy::{Policy, Revision};
pub use refusal::Refusal;
pub use request_id::echo_request_id;
pub use service::DedupService;

#[cfg(any(doc, doctest))]
#[doc = include_str!("../../docs/dedup.md")]
pub mod guide {}
