//! The API client, the request tracker and the session handler. The [guide] explains each.
//!
//! ```no_run
//! use solveonce::client::browser::{self, BrowserClock, Fetch};
//! use solveonce::client::{ApiClient, Intent, Method, TrackerOptions};
//!
//! let client = ApiClient::new(Fetch, BrowserClock);
//! let tracker = browser::tracker(&client, "ada", TrackerOptions::default());
//! tracker.subscribe(|record| println!("{} is {}", record.key, record.state.name())).forever();
//! tracker.submit(Intent::new("order", Method::POST, "/api/orders").body(r#"{"item":"tea"}"#))?;
//! # Ok::<(), solveonce::client::TrackerError>(())
//! ```

mod api;
pub mod browser;
mod call;
mod clock;
pub(crate) mod json;
mod listeners;
mod message;
mod next;
mod retry;
mod session;
mod storage;
mod tracker;
mod transport;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use futures_util::future::{AbortHandle, AbortRegistration, BoxFuture};
pub use http::Method;

pub use api::{ApiClient, ClientOptions};
pub use call::{Call, CallError, JsonError};
pub use clock::Clock;
pub use listeners::Subscription;
pub use message::{ErrorBody, Headers, Request, Response};
pub use next::sign_in_url;
pub use retry::RetryPolicy;
pub use session::{Page, Phase, Session, SessionEvent, SessionInfo, SessionOptions, TabMessage};
pub use storage::{MemoryStorage, Storage, StorageError, StorageStrategy, Storages};
pub use tracker::{
    Duplicate, DuplicateReason, Intent, KeyParams, Outcome, Record, RequestState, Tracker, TrackerError,
    TrackerOptions, Wait,
};
pub use transport::{Transport, TransportError};

pub use crate::protocol::Receipt;
pub use crate::protocol::next::safe_next;

#[cfg(any(doc, doctest))]
#[doc = include_str!("../../docs/client.md")]
pub mod guide {}

/// Every lock here guards a few plain assignments, so the data is still valid if a holder has panicked.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
