//! The tray: every action that has not ended, and every outcome that the player has not seen.
//!
//! On a wide screen it is a list in the margin. On a smaller one a list would cover the page's buttons, so it
//! shows one row, the headline, and opens only when the player asks. `style/tray.css` decides which.

mod claims;
mod row;
mod rows;

use std::time::Duration;

use leptos::prelude::*;

use self::claims::watch_claims;
use self::row::TrayRow;
use self::rows::{Rows, needs_player, passes_by_itself};
use crate::ui::components::keyed_list::KeyedList;
use crate::ui::data::connection::connection;
use crate::ui::data::write::seen::{is_in_view, watch_attention};
use crate::ui::testid;

/// How long an outcome that asks nothing of the player must have been in view to count as seen.
const READING_TIME: Duration = Duration::from_secs(6);

/// Lists the unsettled writes, from any page or tab, and then how each ended.
#[component]
pub fn Tray() -> impl IntoView {
    let rows = Rows::new();
    let is_open = RwSignal::new(false);
    // This waits for an effect, because the server has rendered an empty tray.
    Effect::new(move || {
        if let Some(connection) = connection() {
            watch_attention(connection);
            untrack(|| rows.follow(connection));
            watch_claims(rows, connection);
        }
    });

    let keys = Memo::new(move |_| rows.shown().into_iter().map(|record| record.key).collect::<Vec<_>>());
    // Passing outcomes come first, so that each gets its turn in view.
    let passing =
        Memo::new(move |_| rows.shown().into_iter().find(passes_by_itself).map(|record| record.key));
    let headline = Memo::new(move |_| {
        let urgent = || rows.shown().into_iter().find(needs_player).map(|record| record.key);
        passing.get().or_else(urgent).or_else(|| keys.get().pop())
    });
    Effect::new(move || {
        // While the list is open, removing a row would move another row's button under the finger.
        if let Some(key) = passing.get().filter(|_| is_in_view() && !is_open.get())
            && let Ok(timer) = set_timeout_with_handle(move || rows.dismiss(&key), READING_TIME)
        {
            on_cleanup(move || timer.clear());
        }
    });
    Effect::new(move || {
        if keys.read().is_empty() {
            is_open.set(false);
        }
    });

    view! {
        <section class="tray" aria-label="Your actions" data-testid=testid::TRAY>
            <button
                type="button"
                class="tray-toggle"
                aria-label="Your actions"
                aria-expanded=move || if is_open.get() { "true" } else { "false" }
                data-count=move || keys.read().len().to_string()
                data-testid=testid::TRAY_TOGGLE
                on:click=move |_| is_open.set(!is_open.get_untracked())
            />
            <div class="tray-rows" aria-live="polite">
                <KeyedList each=move || keys.get() key=ToString::to_string let:key>
                    <TrayRow rows key headline />
                </KeyedList>
            </div>
        </section>
    }
}
