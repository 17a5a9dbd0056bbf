//! What a session needs of the page that it lives in.

use serde::{Deserialize, Serialize};

/// The page: its address, its cookies, its listeners and its sibling tabs.
pub trait Page: Send + Sync + 'static {
    /// The present path, with its query and fragment.
    fn location(&self) -> String;

    /// Loads `url` afresh.
    fn load(&self, url: &str);

    /// Writes a lasting cookie for the whole site.
    fn set_cookie(&self, name: &str, value: &str);

    /// The value of a cookie that scripts may read.
    fn cookie(&self, _name: &str) -> Option<String> {
        None
    }

    /// Tells the rest of this page.
    fn announce(&self, event: &SessionEvent);

    /// Tells the site's other tabs, each of which passes it to [`Session::receive`](super::Session::receive).
    fn broadcast(&self, message: &TabMessage);
}

/// A change of the session's phase. In a browser, each is an event on `window`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SessionEvent {
    /// `session-expiring`: the warning has begun.
    Expiring {
        /// The seconds left.
        countdown: u64,
        /// Words to show in place of the usual ones.
        message: Option<String>,
    },
    /// `session-expired`: the session is over.
    Expired,
    /// `session-refresh`: the warning or the notice is withdrawn.
    Refresh,
}

/// What one tab tells the others.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TabMessage {
    pub(super) session: Option<String>,
    // A tab that was opened before an upgrade sends and expects this name.
    #[serde(rename = "news")]
    pub(super) update: TabUpdate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum TabUpdate {
    /// The deadline, by the clock that the tabs share.
    Deadline(u64),
    Stayed,
    LoggedOut,
}
