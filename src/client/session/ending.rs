//! How a session ends: expiry, logout, and the redirect that follows either.

use std::time::Duration;

use super::{Phase, Session, TabUpdate};
use crate::client::clock::millis;
use crate::client::next::way_back;
use crate::client::{safe_next, sign_in_url};

/// The limit for a request that only delays a redirect.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// The deadline passed while the server could not be reached. A later answer can still undo this.
    Presumed {
        redirect_at: u64,
    },
    Expired {
        redirect_at: u64,
    },
    LoggedOut,
}

impl Ending {
    pub fn redirect_at(self) -> Option<u64> {
        match self {
            Self::Presumed { redirect_at } | Self::Expired { redirect_at } => Some(redirect_at),
            Self::LoggedOut => None,
        }
    }
}

impl Session {
    /// Whether the session is known to be over.
    pub fn has_ended(&self) -> bool {
        matches!(self.state().ending, Some(Ending::Expired { .. } | Ending::LoggedOut))
    }

    /// Ends the session here: forgets the credential, remembers the page, shows the notice, and redirects.
    pub fn expire(&self) {
        // A request may be refused because of a logout that this tab has not noticed yet.
        self.follow_logout_cookie();
        if !self.has_ended() {
            self.clear_auth_state();
            self.show_notice(|redirect_at| Ending::Expired { redirect_at });
        }
    }

    /// Logs out in every tab and goes to the sign-in page, even if the server cannot be told yet.
    pub async fn logout(&self) {
        self.logout_to(&self.0.options.sign_in_path).await;
    }

    /// Like [`logout`](Self::logout), but this tab goes to `url`.
    pub async fn logout_to(&self, url: &str) {
        // The cookie is set first, so that the logout holds whatever becomes of the request or the tab.
        let info = self.state().info.clone();
        if let Some(info) = info {
            self.0.page.set_cookie(&info.ended_cookie, &info.id);
        }
        self.0.storage.remove(&self.0.options.return_name);
        self.update(|state| state.ending = Some(Ending::LoggedOut));
        self.tell_tabs(TabUpdate::LoggedOut);
        let answer = self.0.client.post(&self.0.options.logout_path).timeout(REQUEST_TIMEOUT).send().await;
        self.clear_auth_state();
        if answer.is_ok_and(|response| response.is_success()) {
            self.0.page.load(url);
        } else {
            self.spawn(self.clone().leave_after_logout(url.to_owned()));
        }
    }

    /// Forgets the bearer token and removes [`auth_names`](super::SessionOptions::auth_names) from storage.
    pub fn clear_auth_state(&self) {
        self.0.client.set_auth_token(None);
        self.0.options.auth_names.iter().for_each(|name| self.0.storage.remove(name));
    }

    /// The address of the sign-in page that leads back here.
    pub fn sign_in_url(&self) -> String {
        sign_in_url(&self.0.options.sign_in_path, &self.0.page.location())
    }

    /// The page on which the last session expired. It is given once.
    pub fn take_post_auth_redirect(&self) -> Option<String> {
        let path = self.0.storage.get(&self.0.options.return_name)?;
        self.0.storage.remove(&self.0.options.return_name);
        safe_next(&path)
    }

    /// Catches up on a page that the browser has brought back from its back-forward cache, as Safari does even
    /// with `Cache-Control: no-store`. Such a page has missed what the other tabs said.
    pub(in crate::client) fn resume(&self) {
        if self.has_ended() {
            // This page has left for the sign-in page once already, and would not do so again.
            self.0.page.load(&self.0.page.location());
        } else {
            self.follow_logout_cookie();
            self.spawn_check();
        }
    }

    /// Follows a logout that the server has noted in [`logged_out_cookie`](super::SessionOptions::logged_out_cookie).
    pub(super) fn follow_logout_cookie(&self) {
        let logged_out = self.0.options.logged_out_cookie.as_ref().and_then(|name| self.0.page.cookie(name));
        if logged_out.is_some() && logged_out == self.id() {
            self.follow_logout();
        }
    }

    pub(super) fn follow_logout(&self) {
        if self.phase() == Phase::LoggedOut {
            return;
        }
        self.clear_auth_state();
        self.0.storage.remove(&self.0.options.return_name);
        self.update(|state| state.ending = Some(Ending::LoggedOut));
        self.spawn(self.clone().leave_after_logout(self.0.options.sign_in_path.clone()));
    }

    /// The deadline errs on the early side, so it ends nothing that the server has just called alive.
    pub(super) fn end_if_due(&self, now: u64, is_alive: bool) {
        let (requested, deadline) = {
            let state = self.state();
            let requested = state.requested_warning.as_ref().map(|(deadline, _)| *deadline);
            (requested, state.deadline.filter(|_| state.ending.is_none() && !is_alive))
        };
        if requested.is_some_and(|deadline| deadline <= now) {
            self.expire();
        } else if deadline.is_some_and(|deadline| deadline <= now) {
            self.show_notice(|redirect_at| Ending::Presumed { redirect_at });
        }
    }

    fn show_notice(&self, ending: fn(u64) -> Ending) {
        let options = &self.0.options;
        if let Some(path) = way_back(&options.sign_in_path, &self.0.page.location()) {
            // Without storage, `?next=` still leads back.
            let _ = self.0.storage.set(&options.return_name, &path);
        }
        let running = self.state().ending.and_then(Ending::redirect_at);
        let redirect_at = running.unwrap_or(self.now().saturating_add(millis(options.redirect_delay)));
        self.update(|state| state.ending = Some(ending(redirect_at)));
        if running.is_none() {
            self.spawn(self.clone().leave_after_notice());
        }
    }

    async fn leave_after_notice(self) {
        loop {
            let Some(redirect_at) = self.state().ending.and_then(Ending::redirect_at) else { return };
            let left = Duration::from_millis(redirect_at.saturating_sub(self.now()));
            if left.is_zero() && self.is_reachable().await && self.is_still_over().await {
                return self.0.page.load(&self.sign_in_url());
            }
            self.0
                .client
                .clock
                .sleep(if left.is_zero() { POLL_INTERVAL } else { left.min(POLL_INTERVAL) })
                .await;
        }
    }

    async fn leave_after_logout(self, url: String) {
        while self.phase() == Phase::LoggedOut {
            if self.is_reachable().await {
                return self.0.page.load(&url);
            }
            self.0.client.clock.sleep(POLL_INTERVAL).await;
        }
    }

    /// Without a server, a redirect would swap the app for the browser's error page.
    async fn is_reachable(&self) -> bool {
        let call = self
            .0
            .client
            .head(&self.0.options.sign_in_path)
            .retries(0)
            .timeout(REQUEST_TIMEOUT)
            .background(true);
        call.send().await.is_ok_and(|response| response.status < 500)
    }

    /// Asks the server to confirm an end that was only presumed.
    async fn is_still_over(&self) -> bool {
        (self.has_ended() || !self.check().await) && matches!(self.phase(), Phase::Expired { .. })
    }
}
