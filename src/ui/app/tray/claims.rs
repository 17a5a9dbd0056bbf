//! Taking "10 points to claim" off the tray once another device has claimed them.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::rows::{Rows, reward_to_claim};
use crate::api::events::Topic;
use crate::api::rewards;
use crate::ui::data::connection::Connection;
use crate::ui::data::read::fetch_in_background;

/// While a row leads to a reward, asks whether that is still unclaimed each time the account may have changed.
pub(super) fn watch_claims(rows: Rows, connection: &'static Connection) {
    let waiting = Memo::new(move |_| {
        let with_reward =
            rows.shown().into_iter().filter_map(|record| Some((reward_to_claim(&record)?, record.key)));
        with_reward.collect::<Vec<_>>()
    });
    Effect::new(move || {
        let waiting = waiting.get();
        if waiting.is_empty() {
            return;
        }
        connection.events.count(&[Topic::Account]);
        connection.stale.track();
        spawn_local(async move {
            let Some(unclaimed) = fetch_in_background(rewards::unclaimed()).await else { return };
            // A list that is cut short does not show that a reward is gone.
            if unclaimed.total > unclaimed.rewards.len() as u64 {
                return;
            }
            for (id, key) in waiting {
                if !unclaimed.rewards.iter().any(|reward| reward.id == id) {
                    rows.dismiss(&key);
                }
            }
        });
    });
}
