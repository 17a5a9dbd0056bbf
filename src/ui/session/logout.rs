//! Logging out on purpose.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::modal::Modal;
use super::use_session;
use crate::api::auth;
use crate::client::StorageStrategy;
use crate::ui::data::connection::connection;
use crate::ui::testid;

/// Logs out. It is a form, so it also works before the page is live.
#[component]
pub fn LogoutButton(
    /// The button's classes.
    #[prop(default = "button quiet small")]
    class: &'static str,
    /// What it shows; it is named "Sign out" in any case.
    children: Children,
) -> impl IntoView {
    let handle = use_session();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        handle.logout();
    };
    view! {
        <form method="post" action=auth::LOGOUT on:submit=submit>
            <button class=class aria-label="Sign out" title="Sign out" data-testid=testid::LOGOUT>
                {children()}
            </button>
        </form>
    }
}

#[component]
pub(super) fn UnsentWork() -> impl IntoView {
    let handle = use_session();
    let unsettled = connection().map(|connection| connection.tracker.unsettled()).unwrap_or_default();
    let what = match unsettled.len() {
        1 => "One action is not saved yet. It".to_owned(),
        count => format!("{count} actions are not saved yet. They"),
    };
    let fate = if unsettled.iter().all(|record| record.kept_in == StorageStrategy::Local) {
        "will wait in this browser until you sign in here again."
    } else {
        "may be lost if you sign out now."
    };
    let stay = move || handle.is_confirming.set(false);
    view! {
        <Modal testid=testid::LOGOUT_WARNING title="Sign out now?" text=format!("{what} {fate}") on_escape=stay>
            <div class="session-actions">
                <button type="button" class="button primary" data-testid=testid::LOGOUT_CANCEL on:click=move |_| stay()>
                    "Not yet"
                </button>
                <button
                    type="button"
                    class="button"
                    data-testid=testid::LOGOUT_CONFIRM
                    on:click=move |_| handle.logout_now()
                >
                    "Sign out anyway"
                </button>
            </div>
        </Modal>
    }
}
