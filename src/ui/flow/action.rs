//! What is kept of an action. No body and no credential is among it.

use serde::{Deserialize, Serialize};

use crate::api::Operation;

/// One intent of the player's, or one experiment, with all that was seen of it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// Names it. Only some experiments send another key than this.
    pub key: String,
    pub title: String,
    pub(super) steps: Vec<Step>,
    pub(super) trial: Option<Trial>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Step {
    /// Milliseconds since the Unix epoch.
    pub at: u64,
    pub event: Event,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Event {
    /// The tracker's record entered the state with this name.
    State(String),
    /// Something happened around the request, such as a fault.
    Note(String),
    Sent(Attempt),
    Answered(Reply),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Purpose {
    Write,
    /// The tracker asks what became of a key.
    LookUp,
    /// The client renews its access token.
    Refresh,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub purpose: Purpose,
    /// Its `X-Request-ID`.
    pub id: String,
    /// Its method and path.
    pub line: String,
    pub key: Option<String>,
    /// Whether the tracker sent it, and not a direct caller of the API client.
    pub is_tracked: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Reply {
    /// Its attempt's id.
    pub id: String,
    /// None if no response came.
    pub status: Option<u16>,
    /// What the layer did with a write, what a look-up found, or else what went wrong.
    pub verdict: String,
    pub instance: Option<String>,
    /// The time spent in the layer, as `Server-Timing` gave it. None if the layer had no part in it.
    pub layer_ms: Option<String>,
    pub took_ms: u64,
}

/// One run of an experiment.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Trial {
    /// The experiment's name.
    pub experiment: String,
    /// The counter before it.
    pub before: Option<u64>,
    /// The counter after it. None while it runs, and if it was cut short.
    pub after: Option<u64>,
    pub is_running: bool,
}

impl Action {
    /// An action of which nothing has been seen.
    pub fn named(key: String, title: &str) -> Self {
        Self { key, title: title.into(), ..Self::default() }
    }

    /// Each attempt with its reply, if that has come.
    pub(super) fn exchanges(&self) -> Vec<(&Attempt, Option<&Reply>)> {
        let mut all: Vec<(&Attempt, Option<&Reply>)> = Vec::new();
        for step in &self.steps {
            match &step.event {
                Event::Sent(attempt) => all.push((attempt, None)),
                Event::Answered(reply) => {
                    // From the end, since a replay after a refresh has the same id.
                    if let Some((_, place)) = all.iter_mut().rfind(|(attempt, _)| attempt.id == reply.id) {
                        *place = Some(reply);
                    }
                }
                Event::State(_) | Event::Note(_) => {}
            }
        }
        all
    }

    /// The different keys that it has sent.
    pub(super) fn keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        for key in self.exchanges().into_iter().filter_map(|(attempt, _)| attempt.key.as_ref()) {
            if !keys.contains(key) {
                keys.push(key.clone());
            }
        }
        keys
    }

    /// The tracker's latest state for it.
    pub(super) fn state(&self) -> Option<&str> {
        self.steps.iter().rev().find_map(|step| match &step.event {
            Event::State(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The daily bonus has a combination key: its record is filed by player and date.
    pub(super) fn is_filed_by_date(&self) -> bool {
        self.key.split('_').next() == Some(Operation::DailyBonus.name())
    }

    pub(super) fn is_running(&self) -> bool {
        self.trial.as_ref().is_some_and(|trial| trial.is_running)
    }
}
