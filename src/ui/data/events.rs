//! How many changes the event stream has announced to this page.

use leptos::prelude::*;
use strum::EnumCount;

use crate::api::events::Topic;

/// A count of the events heard, for each topic.
#[derive(Default)]
pub struct Events(ArcRwSignal<[u32; Topic::COUNT]>);

impl Events {
    /// How many events have named one of `topics`. An effect that calls this runs again after each event.
    pub fn count(&self, topics: &[Topic]) -> u32 {
        let counts = self.0.get();
        topics.iter().map(|&topic| counts[topic as usize]).sum()
    }

    pub(super) fn note(&self, topic: Topic) {
        self.0.update(|counts| counts[topic as usize] += 1);
    }
}
