//! The league's time, on a device whose own clock may be wrong.

use std::sync::OnceLock;

use leptos::prelude::*;

use crate::client::Clock;
use crate::client::browser::BrowserClock;

/// What to add to the device's time, in milliseconds.
static CORRECTION: OnceLock<i64> = OnceLock::new();

/// Sets the clock by the time at which the server rendered the page.
pub(super) fn set(rendered_at: u64) {
    let device_now = BrowserClock.now_ms();
    let page_age = window().performance().map_or(0, |page| page.now() as u64);
    // The server rendered at some moment of the page's life. A clock that agrees with that is left alone.
    let league_now = device_now.max(rendered_at).min(rendered_at + page_age);
    CORRECTION.get_or_init(|| league_now as i64 - device_now as i64);
}

/// Milliseconds since the Unix epoch, by the league's clock. For the browser only.
pub fn league_now() -> u64 {
    BrowserClock.now_ms().saturating_add_signed(CORRECTION.get().copied().unwrap_or(0))
}
