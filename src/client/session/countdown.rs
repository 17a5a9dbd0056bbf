//! The deadline, and the phases that follow from it.
//!
//! Each phase is worked out afresh from a deadline and the clock, never by counting ticks, so it is right
//! after sleep and in a throttled tab.

use std::mem::{self, discriminant};
use std::time::Duration;

use futures_channel::oneshot;

use super::{Ending, Phase, Session, SessionEvent, SessionInfo, State, TabUpdate, seconds_after};
use crate::client::Response;
use crate::client::clock::millis;
use crate::client::json;
use crate::protocol::header;

/// The server counts whole seconds. Following every rounding would make the countdown stutter.
const ROUNDING_MS: u64 = 1000;
/// How often activity is reported while the deadline is near and the server has not answered.
const URGENT_INTERVAL_MS: u64 = 2000;
/// How long a warning or a notice waits for the server to confirm it.
const CHECK_TIMEOUT: Duration = Duration::from_secs(2);

impl Session {
    /// Shows the warning now. Unless the user stays, the session expires here after `seconds`.
    pub fn warn(&self, seconds: u64, message: Option<String>) {
        let deadline = seconds_after(self.now(), seconds);
        self.update(|state| state.requested_warning = Some((deadline, message)));
    }

    /// Notes that the user is at work on something that sends no requests. Cheap enough for every key press.
    pub fn note_activity(&self) {
        self.state().active_at = Some(self.now());
    }

    /// Whether the user has been at work lately, and the server has yet to hear of it.
    ///
    /// A warning then means that the server cannot be reached, and not that the user is away. It is false
    /// during a warning that the page has [asked for](Self::warn), which activity does not end.
    pub fn has_unreported_activity(&self) -> bool {
        let is_requested = self.state().requested_warning.is_some();
        !is_requested && self.recent_activity().is_some()
    }

    /// What the user did before a long sleep or outage does not show that they are here now.
    fn recent_activity(&self) -> Option<u64> {
        let oldest = self.now().saturating_sub(millis(self.0.options.activity_interval).saturating_mul(2));
        self.state().active_at.filter(|at| *at >= oldest)
    }

    /// Asks the server for the real deadline, and reloads the page if another sign-in has replaced this one.
    ///
    /// It counts as activity only if there is some to report. Returns whether the server says that a
    /// session is alive.
    pub async fn check(&self) -> bool {
        let (now, active_at) = (self.now(), self.recent_activity());
        {
            let mut state = self.state();
            state.reported_at = now;
            state.active_at = active_at;
        }
        let client = self.0.client.clone().with_session(self.clone());
        let call = client.get(&self.0.options.info_path).retries(0).background(active_at.is_none());
        let response = call.send().await.ok().filter(Response::is_success);
        let Some(info) = response.and_then(|response| json::parse::<SessionInfo>(&response.body)) else {
            return false;
        };
        // Activity since the request left is still to be reported.
        self.state().active_at.take_if(|at| Some(*at) == active_at);
        if self.id().is_none_or(|id| id == info.id) {
            self.learn_deadline(seconds_after(now, info.expires_in));
        } else if self.0.options.sign_in_forwards {
            self.0.page.load(&self.sign_in_url());
        } else {
            self.0.page.load(&self.0.page.location());
        }
        true
    }

    pub(in crate::client) fn spawn_check(&self) {
        let session = self.clone();
        self.spawn(async move { _ = session.check().await });
    }

    /// Learns the deadline from any response. Counting from the sending errs on the early side.
    pub(in crate::client) fn observe(&self, response: &Response, sent_at: u64) {
        if let Some(seconds) = response.headers.get(header::SESSION_EXPIRES_IN).and_then(|s| s.parse().ok()) {
            self.learn_deadline(seconds_after(sent_at, seconds));
        }
    }

    fn learn_deadline(&self, deadline: u64) {
        let known = self.state().deadline;
        if known.is_some_and(|known| known.abs_diff(deadline) > ROUNDING_MS) {
            self.move_deadline(deadline);
            self.tell_tabs(TabUpdate::Deadline(deadline));
        }
    }

    pub(super) fn move_deadline(&self, deadline: u64) {
        let is_ahead = deadline > self.now();
        self.update(|state| {
            state.deadline = Some(deadline);
            if is_ahead && matches!(state.ending, Some(Ending::Presumed { .. })) {
                state.ending = None;
                self.0.storage.remove(&self.0.options.return_name);
            }
        });
    }

    /// Applies `change`, tells everyone of the phase that results, and starts the timer if it is not running.
    pub(super) fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.publish();
    }

    fn publish(&self) {
        let now = self.now();
        let mut state = self.state();
        let phase = state.phase_at(now);
        let before = mem::replace(&mut state.phase, phase.clone());
        let was_ticking = mem::replace(&mut state.ticking, true);
        drop(state);
        if !was_ticking {
            self.spawn(self.clone().tick());
        }
        if phase != before {
            self.0.listeners.notify(&phase);
        }
        if discriminant(&phase) != discriminant(&before) {
            self.0.page.announce(&match phase {
                Phase::Active => SessionEvent::Refresh,
                Phase::Warning { seconds_left, message } => {
                    SessionEvent::Expiring { countdown: seconds_left, message }
                }
                Phase::Expired { .. } => SessionEvent::Expired,
                Phase::LoggedOut => return,
            });
        }
    }

    async fn tick(self) {
        let mut last = self.now();
        loop {
            let pause = self.state().until_next_second(self.now());
            self.0.client.clock.sleep(Duration::from_millis(pause)).await;
            let now = self.now();
            let set_back = mem::replace(&mut last, now).saturating_sub(now);
            if set_back > 0 {
                self.state().set_clock_back(set_back + pause);
            }
            self.follow_logout_cookie();
            let needs_check = self.state().needs_check(now, millis(self.0.options.activity_interval));
            let is_alive = needs_check && self.check_briefly().await;
            self.end_if_due(now, is_alive);
            self.publish();
        }
    }

    /// A slow check carries on by itself, and can still undo what is decided without it.
    async fn check_briefly(&self) -> bool {
        let (session, (sender, is_alive)) = (self.clone(), oneshot::channel());
        self.spawn(async move { _ = sender.send(session.check().await) });
        self.0.client.clock.within(CHECK_TIMEOUT, is_alive).await == Some(Ok(true))
    }
}

impl State {
    fn phase_at(&self, now: u64) -> Phase {
        let seconds_to = |time: u64| time.saturating_sub(now).div_ceil(1000);
        match (self.ending, &self.requested_warning, self.deadline) {
            (Some(Ending::Expired { redirect_at } | Ending::Presumed { redirect_at }), ..) => {
                Phase::Expired { redirect_in: seconds_to(redirect_at) }
            }
            (Some(Ending::LoggedOut), ..) => Phase::LoggedOut,
            (None, Some((deadline, message)), _) => {
                Phase::Warning { seconds_left: seconds_to(*deadline), message: message.clone() }
            }
            (None, None, Some(deadline)) if self.is_near_deadline(now) => {
                Phase::Warning { seconds_left: seconds_to(deadline), message: None }
            }
            _ => Phase::Active,
        }
    }

    fn is_near_deadline(&self, now: u64) -> bool {
        let warning_secs = self.info.as_ref().map_or(0, |info| info.warning_secs);
        self.deadline.is_some_and(|deadline| deadline <= seconds_after(now, warning_secs))
    }

    /// The server is asked before a warning and before the end, since it may have seen activity that this
    /// tab has not.
    fn needs_check(&self, now: u64, activity_interval: u64) -> bool {
        let is_near = self.is_near_deadline(now);
        let interval = if is_near { activity_interval.min(URGENT_INTERVAL_MS) } else { activity_interval };
        let is_about_to_end = self.deadline.is_some_and(|deadline| deadline <= now);
        let is_about_to_warn = is_near && self.phase == Phase::Active;
        let has_activity_to_report =
            self.active_at.is_some() && now.saturating_sub(self.reported_at) >= interval;
        self.ending.is_none() && (is_about_to_end || is_about_to_warn || has_activity_to_report)
    }

    /// The milliseconds until the number on the screen changes.
    fn until_next_second(&self, now: u64) -> u64 {
        let requested = self.requested_warning.as_ref().map(|(deadline, _)| *deadline);
        let target = self.ending.and_then(Ending::redirect_at).or(requested).or(self.deadline);
        match target.unwrap_or(now).saturating_sub(now) % 1000 {
            0 => 1000,
            rest => rest,
        }
    }

    /// Moves every time with the device's clock. (A jump forward looks like sleep, and the server corrects it.)
    fn set_clock_back(&mut self, by: u64) {
        let redirect_at = match &mut self.ending {
            Some(Ending::Expired { redirect_at } | Ending::Presumed { redirect_at }) => Some(redirect_at),
            _ => None,
        };
        let requested = self.requested_warning.as_mut().map(|(deadline, _)| deadline);
        let times = [self.deadline.as_mut(), Some(&mut self.reported_at), redirect_at, requested];
        times.into_iter().flatten().for_each(|time| *time = time.saturating_sub(by));
    }
}
