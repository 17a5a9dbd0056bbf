//! Announcing a change to every instance, which passes it on to the pages that it has open.
//!
//! A script calls `announce(topic, user)` beside its writes. The announcement is then
//! part of the atomic step, and goes out even if the instance dies before it can answer.

use crate::api::UserId;
use crate::api::events::Topic;

/// The pub/sub channel, as in `prelude.lua`.
pub(crate) const CHANNEL: &str = "solveonce.events";

/// A message on the [`CHANNEL`].
pub(crate) struct Announcement {
    pub topic: Topic,
    /// In milliseconds by the league's clock.
    pub at: i64,
    /// The player whom it concerns. `None` means the whole league.
    pub audience: Option<UserId>,
}

impl Announcement {
    /// `None` for a topic that this release does not know.
    pub fn parse(message: &str) -> Option<Self> {
        let mut words = message.split(' ');
        let topic = words.next()?.parse().ok()?;
        let at = words.next()?.parse().ok()?;
        let audience = words.next()?.to_owned().try_into().ok();
        Some(Self { topic, at, audience })
    }
}
