//! What the player sees as a session nears its end, and after it.

use std::mem::discriminant;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::modal::Modal;
use super::{session, use_session};
use crate::client::{CallError, Phase};
use crate::ui::{format, testid};

#[component]
pub(super) fn Notices() -> impl IntoView {
    let handle = use_session();
    // A notice is built once and only its countdown changes, so the focus and a screen reader keep still.
    let kind = Memo::new(move |_| discriminant(&handle.phase()));
    move || {
        kind.with(|_| ());
        match handle.phase.get_untracked() {
            Phase::Active => None,
            Phase::Warning { message, .. } => Some(view! { <Warning message /> }.into_any()),
            Phase::Expired { .. } => Some(view! { <Expired /> }.into_any()),
            Phase::LoggedOut => Some(view! { <LoggedOut /> }.into_any()),
        }
    }
}

fn seconds(phase: Phase) -> u64 {
    match phase {
        Phase::Warning { seconds_left: seconds, .. } | Phase::Expired { redirect_in: seconds } => seconds,
        Phase::Active | Phase::LoggedOut => 0,
    }
}

#[component]
fn Warning(message: Option<String>) -> impl IntoView {
    let handle = use_session();
    let note = RwSignal::new("");
    let stay = move || {
        note.set("One moment…");
        spawn_local(async move {
            let Some(session) = session() else { return };
            note.try_set(match session.stay_signed_in().await {
                Err(CallError::Transport(_)) => {
                    "The league cannot be reached. Check your connection and try again."
                }
                _ => "",
            });
        });
    };
    let text =
        message.unwrap_or_else(|| "You have been away for a while, so you will soon be signed out.".into());
    let countdown = move || format::clock(seconds(handle.phase()));
    view! {
        <Modal testid=testid::SESSION_WARNING title="Still there?" text on_escape=stay>
            // A timer is read when it is asked for, and not each time it changes.
            <p class="session-countdown" role="timer" data-testid=testid::SESSION_COUNTDOWN>{countdown}</p>
            <p class="small muted" role="status">{note}</p>
            <div class="session-actions">
                <button type="button" class="button primary" data-testid=testid::SESSION_STAY on:click=move |_| stay()>
                    "Stay signed in"
                </button>
                <button type="button" class="button" data-testid=testid::SESSION_LEAVE on:click=move |_| handle.logout()>
                    "Sign out"
                </button>
            </div>
        </Modal>
    }
}

/// Not modal: with no connection it may stay for long, and the puzzle under it can still be played.
#[component]
fn Expired() -> impl IntoView {
    let handle = use_session();
    let left = move || seconds(handle.phase());
    // The player may have moved to another page since the notice appeared.
    let address = move || handle.phase.with(|_| session().map(|session| session.sign_in_url()));
    view! {
        <section class="session-expired" aria-label="Session" data-testid=testid::SESSION_EXPIRED>
            <div>
                <p role="alert">
                    <strong>"Your session has expired. "</strong>
                    "Sign in again to carry on where you were."
                </p>
                <p class="small muted" role="timer" hidden=move || left() == 0>
                    "Taking you there in "
                    <span class="number" data-testid=testid::SESSION_COUNTDOWN>{left}</span>
                    " s"
                </p>
                <p class="small muted" hidden=move || left() != 0>"Waiting for a connection"</p>
            </div>
            <a class="button primary" rel="external" href=address data-testid=testid::SESSION_SIGN_IN>"Sign in"</a>
        </section>
    }
}

/// Covers the page, since the next person at this device should not see it.
#[component]
fn LoggedOut() -> impl IntoView {
    let text = "The sign-in page will open as soon as there is a connection.";
    view! {
        <Modal testid=testid::SESSION_LOGGED_OUT title="You are signed out" text on_escape=|| () />
    }
}
