//! The time until a round starts or ends.

use gloo_timers::callback::Interval;
use leptos::prelude::*;

use crate::ui::components::hydrated::use_live;
use crate::ui::{format, testid};

const TICK_MS: u32 = 200;
const SECONDS_PER_DAY: u64 = 24 * 3600;

/// Counts down from each new value of `left_ms`. That comes from the server, so the device's clock can be wrong.
#[component]
pub(in crate::ui) fn Countdown(#[prop(into)] left_ms: Signal<Option<u64>>) -> impl IntoView {
    let left_ms = Memo::new(move |_| left_ms.get().unwrap_or(0));
    let shown = RwSignal::new(in_words(left_ms.get_untracked()));
    let is_from_server = !use_live().get_untracked();
    // Each run returns its interval, and dropping the previous one cancels it.
    Effect::new(move |previous: Option<Interval>| {
        // The server counted its value from before the wasm was downloaded.
        let counted_from = if previous.is_none() && is_from_server { 0 } else { ms_since_page_load() };
        let deadline = counted_from + left_ms.get();
        let tick = move || _ = shown.try_set(in_words(deadline.saturating_sub(ms_since_page_load())));
        tick();
        Interval::new(TICK_MS, tick)
    });
    view! {
        <span class="countdown number" role="timer" translate="no" data-testid=testid::ROUND_COUNTDOWN>
            {move || shown.get()}
        </span>
    }
}

fn ms_since_page_load() -> u64 {
    window().performance().map_or(0, |page| page.now() as u64)
}

/// Seconds are rounded up, so that 0:00 shows only once the time has come.
fn in_words(left_ms: u64) -> String {
    match left_ms.div_ceil(1000) {
        seconds if seconds > SECONDS_PER_DAY => {
            format!("{} {} h", format::days((seconds / SECONDS_PER_DAY) as u32), seconds / 3600 % 24)
        }
        seconds => format::clock(seconds),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rounds_up_and_counts_a_long_wait_in_days() {
        assert_eq!([0, 1, 60_000, 180_000_000].map(in_words), ["0:00", "0:01", "1:00", "2 days 2 h"]);
    }
}
