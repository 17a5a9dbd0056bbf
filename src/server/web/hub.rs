//! Passing announcements from this instance's one Redis subscription to its many streams.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

use crate::api::UserId;
use crate::api::events::Topic;
use crate::server::store::announcements::Announcement;

/// How long a change is remembered for a page that has been rendered but has yet to connect.
const MEMORY_MS: i64 = 5 * 60 * 1000;
/// The time of the last change of a topic that has had none.
const NEVER: i64 = i64::MIN;

/// One channel for each topic and audience. A channel holds only the time of the latest change, so a slow
/// reader queues nothing. Times are milliseconds by the league's clock.
#[derive(Default)]
pub(crate) struct Hub {
    state: Mutex<State>,
    /// Whether the subscription is up. Every stream ends when it goes down.
    is_subscribed: watch::Sender<bool>,
}

#[derive(Default)]
struct State {
    channels: HashMap<(Topic, Option<UserId>), watch::Sender<i64>>,
    /// Every change from this time on is in `channels`.
    complete_from: i64,
}

impl Hub {
    /// Notes that the subscription has been made, at the time `now`.
    pub fn subscribed(&self, now: i64) {
        self.state().complete_from = now;
        self.is_subscribed.send_replace(true);
    }

    /// Notes that the subscription has ended. Pages then reconnect, and read what they may have missed.
    pub fn unsubscribed(&self) {
        self.is_subscribed.send_replace(false);
    }

    pub fn subscription(&self) -> watch::Receiver<bool> {
        self.is_subscribed.subscribe()
    }

    pub fn deliver(&self, Announcement { topic, at, audience }: Announcement) {
        let mut state = self.state();
        state.channel(topic, audience).send_replace(at);
        if at > state.complete_from + 2 * MEMORY_MS {
            state.forget_before(at - MEMORY_MS);
        }
    }

    /// Follows a topic. The receiver starts as changed if there may have been a change at `since` or later.
    pub fn follow(&self, topic: Topic, audience: Option<UserId>, since: i64) -> watch::Receiver<i64> {
        let mut state = self.state();
        let mut receiver = state.channel(topic, audience).subscribe();
        if since < state.complete_from || *receiver.borrow() >= since {
            receiver.mark_changed();
        }
        receiver
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn channel(&mut self, topic: Topic, audience: Option<UserId>) -> &watch::Sender<i64> {
        self.channels.entry((topic, audience)).or_insert_with(|| watch::Sender::new(NEVER))
    }

    fn forget_before(&mut self, time: i64) {
        self.channels.retain(|_, channel| channel.receiver_count() > 0 || *channel.borrow() >= time);
        self.complete_from = time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(topic: Topic, at: i64) -> Announcement {
        Announcement { topic, at, audience: None }
    }

    fn has_missed(hub: &Hub, topic: Topic, since: i64) -> bool {
        hub.follow(topic, None, since).has_changed().unwrap()
    }

    #[test]
    fn a_new_follower_is_told_only_of_what_it_may_have_missed() {
        let hub = Hub::default();
        hub.subscribed(100);
        hub.deliver(change(Topic::Players, 200));
        assert!(has_missed(&hub, Topic::Players, 200));
        assert!(!has_missed(&hub, Topic::Players, 201));
        assert!(!has_missed(&hub, Topic::League, 100));
        assert!(has_missed(&hub, Topic::League, 99));
    }

    #[test]
    fn an_old_change_is_forgotten_unless_its_topic_is_followed() {
        let hub = Hub::default();
        let followed = hub.follow(Topic::League, None, 0);
        hub.deliver(change(Topic::Friends, 1));
        hub.deliver(change(Topic::Players, 3 * MEMORY_MS));
        assert_eq!(hub.state().channels.len(), 2);
        assert!(has_missed(&hub, Topic::Friends, 1));

        hub.deliver(change(Topic::League, 3 * MEMORY_MS));
        assert!(followed.has_changed().unwrap());
    }
}
