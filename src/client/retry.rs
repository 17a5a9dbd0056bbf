//! How long to wait before trying again.

use std::time::{Duration, UNIX_EPOCH};

use super::Response;
use super::clock::millis;

/// How often to try again, and how long to wait in between.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RetryPolicy {
    /// The tries after the first.
    pub retries: u32,
    /// The longest wait before the first retry. It doubles with each one.
    pub backoff: Duration,
}

impl Default for RetryPolicy {
    fn default() -> Self {
        Self { retries: 3, backoff: Duration::from_secs(1) }
    }
}

impl RetryPolicy {
    /// No wait is longer, whatever the backoff or the server says.
    pub const MAX_DELAY: Duration = Duration::from_secs(30);

    /// The wait after try number `attempt`, counted from 0, which got `response` if any.
    pub fn delay(&self, attempt: u32, response: Option<&Response>, now_ms: u64) -> Duration {
        let most = millis(Self::MAX_DELAY);
        Duration::from_millis(match response.and_then(|response| retry_after_ms(response, now_ms)) {
            Some(asked) => asked.min(most),
            None => {
                // Half is fixed and half is random, so that clients which failed together spread out.
                let whole = millis(self.backoff).saturating_mul(2_u64.saturating_pow(attempt)).min(most);
                let random = uuid::Uuid::new_v4().as_fields().0;
                whole - u64::from(random) % (whole / 2 + 1)
            }
        })
    }
}

/// Whether the same request may fare better a little later.
pub(super) fn is_transient(status: u16) -> bool {
    status >= 500 || status == 429
}

fn retry_after_ms(response: &Response, now_ms: u64) -> Option<u64> {
    let value = response.headers.get("retry-after")?.trim();
    if !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(value.parse().unwrap_or(u64::MAX).saturating_mul(1000));
    }
    // The date is compared with the server's clock if the response gives it, since the device's may be wrong.
    let now_ms = response.headers.get("date").and_then(date_ms).unwrap_or(now_ms);
    date_ms(value)?.checked_sub(now_ms)
}

fn date_ms(text: &str) -> Option<u64> {
    httpdate::parse_http_date(text).ok()?.duration_since(UNIX_EPOCH).ok().map(millis)
}
