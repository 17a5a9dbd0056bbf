//! The session handler: refresh, the countdown to expiry, and logout.

mod countdown;
mod ending;
mod page;
mod refresh;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use self::ending::Ending;
use self::page::TabUpdate;
pub use self::page::{Page, SessionEvent, TabMessage};
use super::listeners::Listeners;
use super::{ApiClient, Storage, Subscription, lock};
pub use crate::protocol::SessionInfo;

/// Where a session's routes are, and how long it waits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionOptions {
    /// Takes a POST and renews the access token.
    pub refresh_path: String,
    /// Takes a POST and ends the session.
    pub logout_path: String,
    /// Answers a GET with a [`SessionInfo`].
    pub info_path: String,
    /// The sign-in page.
    pub sign_in_path: String,
    /// How long the expired notice shows before the redirect.
    pub redirect_delay: Duration,
    /// How often, at most, [`Session::note_activity`] reaches the server.
    pub activity_interval: Duration,
    /// The storage name of the path to return to after signing in.
    pub return_name: String,
    /// Storage names to remove when the session ends.
    pub auth_names: Vec<String>,
    /// A cookie that the server sets to the session's id on a logout. Every tab watches it, and so also
    /// follows a logout from a page that ran no script.
    pub logged_out_cookie: Option<String>,
    /// Whether the sign-in page forwards a signed-in user to `?next=`. If so, a tab whose session has been
    /// replaced reloads by way of it, and the server can keep a different user away from the tab's page.
    pub sign_in_forwards: bool,
}

impl Default for SessionOptions {
    fn default() -> Self {
        Self {
            refresh_path: "/api/auth/refresh".into(),
            logout_path: "/api/auth/logout".into(),
            info_path: "/api/auth/session".into(),
            sign_in_path: "/".into(),
            redirect_delay: Duration::from_secs(15),
            activity_interval: Duration::from_secs(60),
            return_name: "redirect_after_auth".into(),
            auth_names: Vec::new(),
            logged_out_cookie: None,
            sign_in_forwards: false,
        }
    }
}

/// What the user should see.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Phase {
    /// Nothing.
    #[default]
    Active,
    /// The session is about to end.
    Warning {
        /// The countdown.
        seconds_left: u64,
        /// Words to show in place of the usual ones.
        message: Option<String>,
    },
    /// The session has ended.
    Expired {
        /// The seconds until the redirect. At zero it is waiting for a connection.
        redirect_in: u64,
    },
    /// The user has logged out, here or in another tab. The redirect follows once there is a connection.
    LoggedOut,
}

/// Keeps a user signed in, warns them before the end, and leads them to the sign-in page after it.
#[derive(Clone)]
pub struct Session(Arc<Inner>);

struct Inner {
    /// Has no session of its own, so its 401s start no refresh.
    client: ApiClient,
    page: Box<dyn Page>,
    storage: Arc<dyn Storage>,
    options: SessionOptions,
    state: Mutex<State>,
    listeners: Listeners<Phase>,
}

/// Times are milliseconds by the device's clock.
#[derive(Default)]
struct State {
    info: Option<SessionInfo>,
    deadline: Option<u64>,
    /// A warning that the page asked for: its own deadline and words.
    requested_warning: Option<(u64, Option<String>)>,
    ending: Option<Ending>,
    phase: Phase,
    ticking: bool,
    /// When the user last did something that the server has not heard of.
    active_at: Option<u64>,
    /// When the server was last asked, which is also how activity is reported.
    reported_at: u64,
    refreshes: u64,
    refreshing: Option<refresh::Waiters>,
}

impl std::fmt::Debug for Session {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Session")
            .field("phase", &self.phase())
            .field("options", &self.0.options)
            .finish_non_exhaustive()
    }
}

impl Session {
    /// A handler that sends its own requests through `client`. Hand it to [`ApiClient::with_session`].
    pub fn new(
        client: &ApiClient,
        page: impl Page,
        storage: Arc<dyn Storage>,
        options: SessionOptions,
    ) -> Self {
        let mut client = client.clone();
        client.session = None;
        Self(Arc::new(Inner {
            client,
            page: Box::new(page),
            storage,
            options,
            state: Mutex::default(),
            listeners: Listeners::new(),
        }))
    }

    /// Starts the countdown, on loading a page or after signing in.
    pub fn start(&self, info: SessionInfo) {
        let now = self.now();
        let deadline = seconds_after(now, info.expires_in);
        self.update(|state| {
            state.info = Some(info);
            state.deadline = Some(deadline);
            state.reported_at = now;
            state.ending = None;
            state.requested_warning = None;
        });
        self.tell_tabs(TabUpdate::Deadline(deadline));
    }

    /// What the user should see now.
    pub fn phase(&self) -> Phase {
        self.state().phase.clone()
    }

    /// Calls `listener` whenever the phase changes, which a countdown does each second.
    pub fn subscribe(&self, listener: impl Fn(&Phase) + Send + Sync + 'static) -> Subscription {
        self.0.listeners.add(Arc::new(listener))
    }

    /// Acts on another tab's message.
    pub fn receive(&self, message: &TabMessage) {
        if message.session != self.id() {
            // Someone may have signed in anew, and the tabs share one set of cookies.
            return self.spawn_check();
        }
        match message.update {
            TabUpdate::Deadline(deadline) => self.move_deadline(deadline),
            TabUpdate::Stayed => self.update(|state| state.requested_warning = None),
            TabUpdate::LoggedOut => self.follow_logout(),
        }
    }

    fn tell_tabs(&self, update: TabUpdate) {
        self.0.page.broadcast(&TabMessage { session: self.id(), update });
    }

    fn id(&self) -> Option<String> {
        self.state().info.as_ref().map(|info| info.id.clone())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    fn now(&self) -> u64 {
        self.0.client.clock.now_ms()
    }

    fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.0.client.clock.spawn(Box::pin(task));
    }
}

fn seconds_after(start_ms: u64, seconds: u64) -> u64 {
    start_ms.saturating_add(seconds.saturating_mul(1000))
}
