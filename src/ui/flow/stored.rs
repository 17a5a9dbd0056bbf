//! The record that the server holds for an action's key, with its time to live.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::action::Action;
use crate::api;
use crate::client::Clock;
use crate::client::browser::BrowserClock;
use crate::client::json;
use crate::protocol::{IdempotencyKey, RecordState, RequestRecord};
use crate::ui::data::connection::client;
use crate::ui::{format, testid};

const TICK: Duration = Duration::from_millis(200);
/// How soon to ask again about a lock, or after getting no answer.
const RECHECK_MS: u64 = 1000;

#[derive(Clone, PartialEq)]
struct Seen {
    key: String,
    record: RequestRecord,
    /// When it was seen, by the device's clock.
    at: u64,
}

impl Seen {
    fn expires_at(&self) -> Option<u64> {
        self.record.expires_in_ms.map(|left| self.at + left)
    }
}

#[component]
pub fn StoredRecord(action: Memo<Action>) -> impl IntoView {
    let (seen, now) = (RwSignal::new(None::<Seen>), RwSignal::new(0));
    Effect::new(move || {
        spawn_local(async move {
            watch(action, seen, now).await;
        });
    });
    let content = move || {
        let action = action.read();
        let key = key_of(&action);
        let seen = seen.get().filter(|seen| Some(&seen.key) == key.as_ref());
        match seen {
            Some(seen) if seen.record.state != RecordState::Unknown => record(&seen, now.get()),
            _ => view! { <p class="small muted">{absence(&action, key.is_some(), seen.is_some())}</p> }
                .into_any(),
        }
    };
    view! {
        <section class="flow-record" hidden=move || action.read().key.is_empty() data-testid=testid::FLOW_RECORD>
            <h3>"The stored record"</h3>
            {content}
        </section>
    }
    .into_any()
}

/// The key to ask about: the first that was sent, or else the one in the page's address.
fn key_of(action: &Action) -> Option<String> {
    let unsent = action.trial.is_none().then(|| action.key.clone());
    action.keys().into_iter().next().or(unsent).filter(|key| IdempotencyKey::is_valid(key))
}

/// Asks again whenever the action moves on or the record may have changed, until the page is gone.
async fn watch(action: Memo<Action>, seen: RwSignal<Option<Seen>>, now: RwSignal<u64>) -> Option<()> {
    let (mut asked, mut due) = (None, None);
    loop {
        let wanted = action.try_with_untracked(|action| Some((key_of(action)?, action.steps.len())))?;
        let at = BrowserClock.now_ms();
        let is_time_to_ask = wanted != asked || due.is_some_and(|due| due <= at);
        if is_time_to_ask && let Some((key, _)) = wanted.clone() {
            // In the background, so that watching a record keeps nobody signed in.
            let call = client().get(&api::REQUEST.replace("{id}", &key)).retries(0).background(true);
            let found = call.send().await.ok().and_then(|response| json::parse(&response.body));
            let found = found.map(|record| Seen { key, record, at: BrowserClock.now_ms() });
            due = match &found {
                Some(found) if found.record.state != RecordState::InFlight => found.expires_at(),
                _ => Some(at + RECHECK_MS),
            };
            asked = wanted;
            seen.try_set(found);
        }
        now.try_set(BrowserClock.now_ms());
        BrowserClock.sleep(TICK).await;
    }
}

fn record(seen: &Seen, now: u64) -> AnyView {
    let (state, body) = match &seen.record.response {
        Some(response) => (format!("A response with status {}", response.status), response.body.clone()),
        None if seen.record.state == RecordState::InFlight => {
            ("A lock, renewed while the handler runs".into(), String::new())
        }
        None => ("A response that was too large to keep".into(), String::new()),
    };
    let left = seen.expires_at().unwrap_or(now).saturating_sub(now);
    let face = format::clock(left.div_ceil(1000));
    view! {
        <p class="row spread small">
            <span>{state}</span>
            <span>"Expires in "<strong class="number" role="timer" data-testid=testid::FLOW_TTL>{face}</strong></span>
        </p>
        <progress aria-hidden="true" max=seen.record.expires_in_ms.unwrap_or(1).to_string() value=left.to_string() />
        <pre>{body}</pre>
    }
    .into_any()
}

fn absence(action: &Action, has_key: bool, has_answer: bool) -> &'static str {
    match (has_key, has_answer) {
        _ if action.is_filed_by_date() => "The bonus’s record is filed by player and date, not by this key.",
        (false, _) => "Only a valid key can be looked up, and there is none here.",
        (true, false) => "Asking the server…",
        (true, true) => "No record. It has expired, or you never stored one with this key.",
    }
}
