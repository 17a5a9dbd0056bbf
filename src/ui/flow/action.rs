//! What is kept of an action. No body and no credential is among it.

use serde::{Deserialize, Serialize};

use super::answer::Answer;
use crate::api::Operation;
use crate::client::RequestState;

const MAX_STEPS: usize = 80;
/// An action with too many steps keeps this many of its first ones, and its latest.
const OPENING_STEPS: usize = 8;

/// One intent of the player's, or one experiment, with all that was seen of it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// The key of its write. An experiment may send further keys, or none.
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
    /// The tracker's record with this key entered a state.
    State {
        key: String,
        state: RequestState,
    },
    /// Something happened around the request, such as a fault.
    Note(String),
    /// A write that this page has no part in has been sent.
    WrittenElsewhere,
    /// The event stream has announced that the counter has changed.
    Announced,
    Sent(Attempt),
    Answered(Reply),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Purpose {
    Write,
    /// The tracker asks what became of a key.
    LookUp,
    /// An experiment reads the counter.
    Read,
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

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Reply {
    /// Its attempt's id.
    pub id: String,
    /// None if no response came.
    pub status: Option<u16>,
    pub answer: Answer,
    pub instance: Option<String>,
    /// The time spent in the layer, as `Server-Timing` gave it. None if the layer had no part in it.
    pub layer_ms: Option<String>,
    pub took_ms: u64,
}

impl Reply {
    pub fn new(id: String, answer: Answer) -> Self {
        Self { id, status: None, answer, instance: None, layer_ms: None, took_ms: 0 }
    }

    /// Whether the request got past the network and the sign-in check.
    pub fn has_met_layer(&self) -> bool {
        self.layer_ms.is_some() || matches!(self.answer, Answer::Found(_))
    }
}

/// One run of an experiment.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Trial {
    /// The experiment's name.
    pub experiment: String,
    /// The counter before it.
    pub before: Option<u64>,
    /// The counter after it, if it could be read.
    pub after: Option<u64>,
    /// What this run has added. Another tab or device may have added more meanwhile.
    pub gained: Option<u64>,
    pub verdict: Verdict,
}

/// How an experiment has turned out.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Verdict {
    #[default]
    Running,
    AsPromised,
    NotAsPromised,
    /// The player has stopped it.
    Cancelled,
    /// A reload or a real outage has stopped it.
    CutShort,
}

impl Action {
    /// An action of which nothing has been seen.
    pub fn named(key: String, title: &str) -> Self {
        Self { key, title: title.into(), ..Self::default() }
    }

    /// Adds a step. If there are too many, it drops one from the middle and says so.
    pub(super) fn push(&mut self, step: Step) {
        if self.steps.len() >= MAX_STEPS {
            self.steps.remove(OPENING_STEPS);
            self.steps[OPENING_STEPS].event = Event::Note("Some steps are left out here".into());
        }
        self.steps.push(step);
    }

    /// Whether the tracked write with `key` is part of it. An experiment's further keys begin with its first.
    pub(super) fn owns(&self, key: &str) -> bool {
        key.starts_with(&self.key)
    }

    /// The kind of write. A key has the form `{operation}_{timestamp}_{randomId}`.
    pub(super) fn operation(&self) -> Option<Operation> {
        Operation::from_name(self.key.rsplitn(3, '_').nth(2)?)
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
                _ => {}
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

    /// The tracker's latest state for the write with `wanted` as its key.
    pub(super) fn state_of(&self, wanted: &str) -> Option<RequestState> {
        self.steps.iter().rev().find_map(|step| match &step.event {
            Event::State { key, state } if key == wanted => Some(*state),
            _ => None,
        })
    }

    /// Says which write `key` belongs to, as in "write 2", if the tracker has several for this action.
    pub(super) fn name_of_write(&self, key: &str) -> Option<String> {
        let mut keys = Vec::new();
        for step in &self.steps {
            if let Event::State { key, .. } = &step.event
                && !keys.contains(&key.as_str())
            {
                keys.push(key.as_str());
            }
        }
        let index = keys.iter().position(|own| *own == key)?;
        (keys.len() > 1).then(|| format!("write\u{a0}{}", index + 1))
    }

    /// Whether its latest step is the 401 that makes the client renew its access token.
    pub(super) fn awaits_refresh(&self) -> bool {
        let last = self.steps.last().map(|step| &step.event);
        matches!(last, Some(Event::Answered(reply)) if reply.answer.is_token_expired())
    }

    /// The daily bonus has a combination key: its record is filed by player and date.
    pub(super) fn is_filed_by_date(&self) -> bool {
        self.operation() == Some(Operation::DailyBonus)
    }

    pub(super) fn is_running(&self) -> bool {
        self.trial.as_ref().is_some_and(|trial| trial.verdict == Verdict::Running)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_action_keeps_its_start_and_its_end_and_says_so() {
        let mut action = Action::default();
        for at in 0..500 {
            action
                .push(Step { at, event: Event::State { key: String::new(), state: RequestState::Unknown } });
        }
        let steps = action.steps;
        let notes = steps.iter().filter(|step| matches!(step.event, Event::Note(_))).count();
        assert_eq!((steps.len(), steps[0].at, steps[MAX_STEPS - 1].at, notes), (MAX_STEPS, 0, 499, 1));
    }
}
