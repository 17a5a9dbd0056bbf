//! Telling the player how a write stands, next to where they started it.

use leptos::prelude::*;

use super::seen::note_shown;
use super::{Writer, status_words};
use crate::client::Record;
use crate::ui::components::status_line::StatusLine;
use crate::ui::data::connection::connection;
use crate::ui::testid;

/// Says how a write stands, also to a screen reader.
///
/// Leave it out where the write removes its own part of the page. The tray then reports the outcome.
#[component]
pub fn RequestStatus<T: 'static>(
    /// The write to report on.
    write: Writer<T>,
) -> impl IntoView {
    status(write.latest.record)
}

fn status(record: RwSignal<Option<Record>>) -> AnyView {
    if let Some(connection) = connection() {
        note_shown(connection, record);
    }
    // A memo, so that a screen reader is not told the same words twice.
    let standing = Memo::new(move |_| record.get().map(|record| (record.state, status_words(&record))));
    view! { <StatusLine testid=testid::REQUEST_STATUS standing=standing.into() /> }.into_any()
}
