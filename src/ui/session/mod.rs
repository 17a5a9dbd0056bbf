//! The session on screen: its provider, its hook, its notices and the way out.

mod logout;
mod modal;
mod notices;

use leptos::prelude::*;

pub use self::logout::LogoutButton;
use self::logout::UnsentWork;
use self::notices::Notices;
use crate::api::{HOME, SIGN_IN};
use crate::client::{Phase, Session};
use crate::ui::data::connection::connection;

/// The player's session. Its actions do nothing on the server, or while nobody is signed in.
#[derive(Clone, Copy)]
pub struct SessionHandle {
    phase: RwSignal<Phase>,
    /// Whether the player is being asked about logging out with unsettled work.
    is_confirming: RwSignal<bool>,
}

/// The session, from the [`SessionProvider`] above.
pub fn use_session() -> SessionHandle {
    expect_context()
}

impl SessionHandle {
    /// Whether it is active, about to end or over.
    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    /// Notes that the player is playing. Cheap enough for every move.
    pub fn note_activity(&self) {
        if let Some(session) = session() {
            session.note_activity();
        }
    }

    /// Logs out in every tab. If some work is unsettled, it asks first.
    pub fn logout(&self) {
        if connection().is_some_and(|connection| !connection.tracker.unsettled().is_empty()) {
            self.is_confirming.set(true);
        } else {
            self.logout_now();
        }
    }

    /// Logs out in every tab, without asking.
    pub fn logout_now(&self) {
        self.is_confirming.try_set(false);
        if let Some(session) = session() {
            leptos::task::spawn_local(session.logout());
        }
    }
}

/// Provides [`use_session`] to its children, and shows the session's notices over them.
#[component]
pub fn SessionProvider(
    /// The app.
    children: Children,
) -> impl IntoView {
    let handle = SessionHandle { phase: RwSignal::default(), is_confirming: RwSignal::new(false) };
    provide_context(handle);
    // In an effect, because the server has rendered no notice.
    Effect::new(move || {
        let Some(session) = session() else { return };
        handle.phase.set(session.phase());
        let subscription = session.subscribe(move |phase| handle.phase.set(phase.clone()));
        on_cleanup(move || drop(subscription));
        return_to_interrupted_page(session);
    });
    view! {
        {children()}
        <Notices />
        {move || handle.is_confirming.get().then(|| view! { <UnsentWork /> })}
    }
}

/// Leads a player who has signed in without `?next=`, as after closing the tab that expired, back to its page.
///
/// All tabs share the stored path, so it must not override a tab that knows where it was going.
fn return_to_interrupted_page(session: &Session) {
    let is_home = |path: &str| path.split(['?', '#']).next() == Some(HOME);
    if let Some(path) = session.take_post_auth_redirect()
        && !is_home(&path)
        && location().pathname().is_ok_and(|here| is_home(&here))
        && came_from_plain_sign_in()
    {
        let _ = location().replace(&path);
    }
}

/// Whether the previous page was the sign-in page with no page to go on to.
fn came_from_plain_sign_in() -> bool {
    let (referrer, origin) = (document().referrer(), location().origin().unwrap_or_default());
    let address = referrer.strip_prefix(&origin).unwrap_or_default();
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let has_next = query.split('&').any(|pair| pair.starts_with("next=") && pair != "next=");
    path == SIGN_IN && !has_next
}

fn session() -> Option<&'static Session> {
    connection().map(|connection| &connection.session)
}
