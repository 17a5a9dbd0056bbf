//! What the Flow page experiments on: a counter of the player's own, and their own sign-in.

use serde::{Deserialize, Serialize};

use super::events::Topic;
use super::{Get, with_query};

/// A GET reads the [`Counter`], and a POST takes an [`Increment`].
pub const COUNTER: &str = "/api/flow/counter";
/// Takes an [`Increment`] of the same counter, and replays it for [`BRIEF_WINDOW_MS`] only.
pub const BRIEF_COUNTER: &str = "/api/flow/brief-counter";
/// A POST ends the access token that it carries. The sign-in stays.
pub const EXPIRE_TOKEN: &str = "/api/auth/expire-token";
/// A POST brings the end of the caller's sign-in as near as its warning. Activity moves it back.
pub const EXPIRE_SOON: &str = "/api/auth/expire-soon";

/// Short enough to watch a record expire.
pub const BRIEF_WINDOW_MS: u64 = 5000;
/// The most that [`Increment::delay_ms`] may be.
pub const MAX_DELAY_MS: u64 = 3000;

/// A number that earns nothing, and that only the dedup layer protects.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Counter {
    /// It starts at 0, and again after a day without an increment.
    pub count: u64,
    /// How much of that the latest increments with the tag in `?tag=` have added. Absent without `?tag=`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tagged: Option<u64>,
}

/// A request to add to the [`Counter`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Increment {
    /// How much.
    pub by: u8,
    /// How long the handler takes over it.
    #[serde(default)]
    pub delay_ms: u64,
    /// Names one run of an experiment, so that its increments can be told from those of another tab or device.
    #[serde(default)]
    pub tag: String,
}

/// Reads the counter.
pub fn counter() -> Get<Counter> {
    Get::new(COUNTER).topics(&[Topic::Counter])
}

/// Reads the counter, and what the increments with `tag` have added to it.
pub fn tagged_counter(tag: &str) -> Get<Counter> {
    Get::new(with_query(COUNTER, &[("tag", tag)]))
}

/// The address of the page that draws the request with `key`.
pub fn diagram_url(key: &str) -> String {
    format!("/flow?key={key}")
}
