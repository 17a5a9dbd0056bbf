//! One row of the tray: what the action is, how it stands, and what the player can do about it.

use leptos::prelude::*;

use super::rows::{Rows, leads_to_reward, needs_player};
use crate::client::{Record, RequestState, StorageStrategy, Tracker, Wait};
use crate::protocol::IdempotencyKey;
use crate::ui::components::button::Button;
use crate::ui::data::connection::connection;
use crate::ui::data::write::words::{status_words, title, verdict};
use crate::ui::testid;

/// Something that a row offers to do.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    SendNow,
    TryAgain,
    Cancel,
    GiveUp,
    GoToRewards,
    Dismiss,
}

fn choices(record: &Record) -> Vec<Choice> {
    let mut choices = match record.wait {
        Some(Wait::Consent) => vec![Choice::SendNow],
        Some(Wait::Permission) => vec![Choice::TryAgain, Choice::GiveUp],
        _ if record.objection.is_some() => vec![Choice::TryAgain, Choice::GiveUp],
        Some(Wait::Recovery) => vec![Choice::TryAgain],
        _ if leads_to_reward(record) => vec![Choice::GoToRewards, Choice::Dismiss],
        _ if needs_player(record) => vec![Choice::Dismiss],
        _ => Vec::new(),
    };
    if record.state == RequestState::Pending {
        choices.push(Choice::Cancel);
    }
    choices
}

impl Choice {
    fn view(self, tracker: &'static Tracker, rows: Rows, key: IdempotencyKey) -> AnyView {
        let act = move || self.act(tracker, rows, &key);
        let (label, testid) = match self {
            Self::SendNow => ("Send now", testid::TRAY_SEND),
            Self::TryAgain => ("Try again", testid::TRAY_SEND),
            Self::Cancel => ("Cancel", testid::TRAY_CANCEL),
            Self::GiveUp => ("Give up", testid::TRAY_GIVE_UP),
            Self::Dismiss => ("Dismiss", testid::TRAY_DISMISS),
            Self::GoToRewards => {
                let link =
                    view! { <a class="button small" href="/rewards" on:click=move |_| act()>"Rewards"</a> };
                return link.into_any();
            }
        };
        view! { <Button testid class="button small" on_click=act>{label}</Button> }.into_any()
    }

    fn act(self, tracker: &Tracker, rows: Rows, key: &IdempotencyKey) {
        match self {
            Self::SendNow | Self::TryAgain => tracker.resume(key),
            Self::GiveUp => _ = tracker.give_up(key),
            Self::GoToRewards | Self::Dismiss => rows.dismiss(key),
            Self::Cancel => {
                // The write may have left a moment ago. The row then goes on to show how it ends.
                if tracker.cancel(key).is_ok() {
                    rows.dismiss(key);
                }
            }
        }
    }
}

#[component]
pub(super) fn TrayRow(rows: Rows, key: IdempotencyKey, headline: Memo<Option<IdempotencyKey>>) -> AnyView {
    let (Some(connection), Some(first)) = (connection(), untrack(|| rows.get(&key))) else {
        return ().into_any();
    };
    let title = title(&first);
    // A row that has been removed keeps its last record for the moment until its view is removed too.
    let record = Memo::new(move |last: Option<&Record>| {
        rows.get(&first.key).unwrap_or_else(|| last.unwrap_or(&first).clone())
    });
    // A memo, so that a retry does not rebuild a button under the player's finger.
    let offered = Memo::new(move |_| choices(&record.read()));
    let buttons = move || {
        let button = |choice: Choice| choice.view(&connection.tracker, rows, key.clone());
        offered.get().into_iter().map(button).collect_view()
    };
    // One request has one `request-status`: the page's if it shows one, and otherwise this.
    let status_id =
        move || (!connection.on_page.read().contains(&record.read().key)).then_some(testid::REQUEST_STATUS);
    let is_headline = move || headline.get().as_ref() == Some(&record.read().key);
    let is_wrong_answer = move || verdict(&record.read()).is_some_and(|verdict| !verdict.correct);
    let is_safely_stored =
        move || record.with(|record| record.kept_in != StorageStrategy::Memory || record.state.is_settled());
    view! {
        <div class="tray-row" data-testid=testid::TRAY_ROW data-headline=is_headline>
            <strong>{title}</strong>
            <p
                class="request-status"
                data-testid=status_id
                data-state=move || record.read().state.name()
                data-wrong=is_wrong_answer
            >
                {move || record.with(status_words)}
            </p>
            <p class="muted" hidden=is_safely_stored>"This browser cannot store it, so keep this page open."</p>
            <div class="row">{buttons}</div>
        </div>
    }
    .into_any()
}
