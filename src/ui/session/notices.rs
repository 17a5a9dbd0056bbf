//! What the player sees as a session nears its end, and after it.

use std::mem::discriminant;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::modal::Modal;
use super::{session, use_session};
use crate::api::auth::{self, Ending};
use crate::client::ApiClient;
use crate::client::browser::{BrowserClock, Fetch};
use crate::client::json;
use crate::client::{Phase, Session};
use crate::ui::{format, testid};

/// How long the dialog waits for the server after "Stay signed in", before it gets out of the way.
const STAY_TIMEOUT: Duration = Duration::from_secs(2);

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

/// Asks an idle player whether they are still there.
///
/// A player who is busy offline is not asked, since no answer could reach the server. The session handler
/// reports their activity as soon as it can.
#[component]
fn Warning(message: Option<String>) -> impl IntoView {
    let handle = use_session();
    let is_unreachable = RwSignal::new(false);
    let is_asking = Memo::new(move |_| {
        handle.phase.track();
        !is_unreachable.get() && !session().is_some_and(Session::has_unreported_activity)
    });
    move || {
        if is_asking.get() {
            view! { <StillThere message=message.clone() is_unreachable /> }.into_any()
        } else if is_unreachable.get() {
            let text = "Carry on playing. Your work is kept, though you may have to sign in again later.";
            view! { <Banner testid=testid::SESSION_OFFLINE title="The league cannot be reached. " text /> }
                .into_any()
        } else {
            ().into_any()
        }
    }
}

#[component]
fn StillThere(message: Option<String>, is_unreachable: RwSignal<bool>) -> impl IntoView {
    let handle = use_session();
    let note = RwSignal::new("");
    // Once the warning is over, the signal is gone and this does nothing.
    let give_way = move || {
        if is_unreachable.try_set(true).is_none() {
            handle.note_activity();
        }
    };
    let stay = move || {
        note.set("One moment…");
        set_timeout(give_way, STAY_TIMEOUT);
        if let Some(session) = session() {
            spawn_local(async move { _ = session.stay_signed_in().await });
        }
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

#[component]
fn Expired() -> impl IntoView {
    let handle = use_session();
    let left = move || seconds(handle.phase());
    // The player may have moved to another page since the notice appeared.
    let address = move || handle.phase.with(|_| session().map(|session| session.sign_in_url()));
    let is_banned = RwSignal::new(false);
    // The page's own client sends nothing once its session has ended.
    spawn_local(async move {
        let response = ApiClient::new(Fetch, BrowserClock).get(auth::ENDING).send().await;
        let ending = response.ok().and_then(|response| json::parse::<Ending>(&response.body));
        is_banned.try_set(ending.is_some_and(|ending| ending.banned));
    });
    move || {
        let (title, text) = match is_banned.get() {
            true => ("The host has suspended this account. ", "Ask them to let you back in."),
            false => ("Your session has expired. ", "Sign in again to carry on where you were."),
        };
        view! {
        <Banner testid=testid::SESSION_EXPIRED title text>
            <p class="small muted" role="timer" hidden=move || left() == 0>
                "Taking you there in "
                <span class="number" data-testid=testid::SESSION_COUNTDOWN>{left}</span>
                " s"
            </p>
            <p class="small muted" hidden=move || left() != 0>"Waiting for a connection"</p>
            <a class="button primary" rel="external" href=address data-testid=testid::SESSION_SIGN_IN>"Sign in"</a>
        </Banner>
        }
    }
}

/// A notice that is not modal and can be hidden: with no connection it may stay for long, and the puzzle
/// under it can still be played.
#[component]
fn Banner(
    testid: &'static str,
    title: &'static str,
    text: &'static str,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let is_hidden = RwSignal::new(false);
    view! {
        <section class="session-banner" aria-label="Session" hidden=move || is_hidden.get() data-testid=testid>
            <p role="alert"><strong>{title}</strong>{text}</p>
            {children.map(|children| children())}
            <button type="button" class="button" data-testid=testid::SESSION_HIDE on:click=move |_| is_hidden.set(true)>
                "Hide"
            </button>
        </section>
    }
    .into_any()
}

/// Covers the page, since the next person at this device should not see it.
#[component]
fn LoggedOut() -> impl IntoView {
    let text = "The sign-in page will open as soon as there is a connection.";
    view! {
        <Modal testid=testid::SESSION_LOGGED_OUT title="You are signed out" text on_escape=|| () />
    }
}
