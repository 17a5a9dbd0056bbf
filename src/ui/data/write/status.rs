//! Telling the player how a write stands.

use leptos::prelude::*;

use super::{Write, refusal};
use crate::client::{Record, RequestState, Wait};
use crate::ui::components::status_line::StatusLine;
use crate::ui::data::connection::connection;
use crate::ui::testid;

/// Says how a write stands, also to a screen reader.
#[component]
pub fn RequestStatus<T: 'static>(
    /// The write to report on.
    write: Write<T>,
) -> impl IntoView {
    status(write.record)
}

fn status(record: RwSignal<Option<Record>>) -> AnyView {
    if let Some(connection) = connection() {
        Effect::new(move || {
            let Some(key) = record.get().map(|record| record.key) else { return };
            connection.on_page.update(|keys| keys.push(key.clone()));
            on_cleanup(move || {
                connection.on_page.update(|keys| {
                    if let Some(index) = keys.iter().position(|other| *other == key) {
                        keys.swap_remove(index);
                    }
                });
            });
        });
    }
    let standing =
        move || record.with(|record| record.as_ref().map(|record| (record.state, status_words(record))));
    view! { <StatusLine testid=testid::REQUEST_STATUS standing=Signal::derive(standing) /> }.into_any()
}

/// How a request stands, in a player's words.
pub fn status_words(record: &Record) -> String {
    match (record.state, record.wait) {
        (RequestState::Failed, _) => return refusal(record).message,
        (RequestState::Completed, _) => "Saved",
        (_, Some(Wait::Connection)) => "Waiting for a connection",
        (_, Some(Wait::Answer)) => "Waiting for the league to answer",
        (_, Some(Wait::Permission)) => {
            record.objection.as_ref().map_or("The league does not allow this", |error| error.message.as_str())
        }
        (_, Some(Wait::SignIn)) => "Waiting for you to sign in",
        (_, Some(Wait::Consent)) => "Not sent yet",
        (_, Some(Wait::Recovery)) => "Still no answer. Nothing is lost.",
        (RequestState::Unknown, None) => "Checking…",
        (_, None) => "Saving…",
    }
    .to_owned()
}
