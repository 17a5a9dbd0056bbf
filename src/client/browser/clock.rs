//! The browser's clock and timers.

use std::time::Duration;

use gloo_timers::future::TimeoutFuture;
use send_wrapper::SendWrapper;

use crate::client::{BoxFuture, Clock};

/// `setTimeout` fires at once if it is given a longer delay than this.
const LONGEST_TIMER_MS: u128 = i32::MAX as u128;

/// A [`Clock`] on `Date.now` and `setTimeout`.
#[derive(Debug, Clone, Copy, Default)]
pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now_ms(&self) -> u64 {
        // `performance.now` would not do, because it stands still while the device sleeps.
        js_sys::Date::now() as u64
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        Box::pin(SendWrapper::new(TimeoutFuture::new(duration.as_millis().min(LONGEST_TIMER_MS) as u32)))
    }

    fn spawn(&self, task: BoxFuture<'static, ()>) {
        wasm_bindgen_futures::spawn_local(task);
    }
}
