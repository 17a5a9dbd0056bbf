//! From an action's steps to the rows of its diagram.
//!
//! The browser sees only its own side. The rows inside the server follow from what the server reports: the
//! outcome in `Server-Timing`, or the record that a look-up found.

#[cfg(test)]
mod tests;

use std::mem;

use super::action::{Action, Attempt, Event, Purpose, Reply, Step};
use super::answer::{Answer, Tone};
use crate::client::RequestState;
use crate::protocol::{self, LayerOutcome, RecordState};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    Tracker,
    Client,
    /// The network and the sign-in check: as far as a request gets that never meets the layer.
    Edge,
    Layer,
    Redis,
    Handler,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Call,
    Return,
    /// A label on one lane.
    Mark,
    /// A line across all lanes.
    Note,
}

pub(super) struct Row {
    pub shape: Shape,
    pub from: Lane,
    pub to: Lane,
    pub label: String,
    pub detail: String,
    /// The answer that a returning arrow stands for.
    answer: Option<Answer>,
    /// How many equal messages it stands for.
    pub copies: usize,
    pub tone: Tone,
    /// Milliseconds into the action, if the browser saw it happen.
    pub at: Option<u64>,
}

impl Row {
    fn new(shape: Shape, from: Lane, to: Lane, label: &str) -> Self {
        Self {
            shape,
            from,
            to,
            label: label.into(),
            detail: String::new(),
            answer: None,
            copies: 1,
            tone: Tone::Plain,
            at: None,
        }
    }
}

pub(super) fn rows(action: &Action) -> Vec<Row> {
    let exchanges = action.exchanges();
    let mut sequence = Sequence { action, rows: Vec::new(), unexplained: None, is_locked: false, asked: 0 };
    let mut sent = exchanges.iter();
    let (mut last_reply, mut has_left) = (None::<&Reply>, false);
    for run in action.steps.chunk_by(is_alike) {
        let at = Some(run[0].at.saturating_sub(action.steps[0].at));
        match &run[0].event {
            Event::State { key, state } => {
                if matches!(state, RequestState::Unknown | RequestState::Completed) && !has_left {
                    has_left = true;
                    sequence.rows.push(note("Sent by another tab, or on an earlier visit"));
                }
                let mark = Row::new(Shape::Mark, Lane::Tracker, Lane::Tracker, state.name());
                let detail = action.name_of_write(key).unwrap_or_default();
                sequence.rows.push(Row { detail, tone: (*state).into(), at, ..mark });
            }
            Event::Note(text) => sequence.rows.push(note(text)),
            Event::WrittenElsewhere => {
                let write = Row::new(Shape::Call, Lane::Edge, Lane::Handler, "a write from elsewhere");
                sequence.rows.push(Row { at, ..write });
            }
            Event::Announced => {
                let event = Row::new(Shape::Return, Lane::Redis, Lane::Client, "event: counter");
                let detail = "it names what changed, and carries no data".into();
                sequence.rows.push(Row::new(Shape::Return, Lane::Handler, Lane::Redis, "publish"));
                sequence.rows.push(Row { detail, tone: Tone::Accent, at, ..event });
            }
            Event::Sent(attempt) => {
                has_left = true;
                let reply = sent.nth(run.len() - 1).and_then(|(_, reply)| *reply);
                // The client itself sends again after a refresh.
                let is_replay = last_reply.is_some_and(|last| last.answer == Answer::NewToken);
                sequence.send(attempt, reply, run.len(), is_replay, at);
            }
            Event::Answered(_) => {
                // Replies that come together are grouped and reordered, so only a lone one has a time.
                let at = at.filter(|_| run.len() == 1);
                for replies in group(run) {
                    last_reply = Some(replies[0]);
                    if let Some((attempt, _)) = exchanges.iter().find(|(own, _)| own.id == replies[0].id) {
                        sequence.answer(attempt, &replies, at);
                    }
                }
            }
        }
    }
    sequence.rows
}

/// Whether two neighbouring steps are drawn together.
fn is_alike(first: &Step, second: &Step) -> bool {
    match (&first.event, &second.event) {
        (Event::Sent(first), Event::Sent(second)) => first.line == second.line,
        (Event::Answered(_), Event::Answered(_)) => true,
        _ => false,
    }
}

/// Groups equal replies. The ones whose handler ran come first, since the others repeat their response.
fn group(run: &[Step]) -> Vec<Vec<&Reply>> {
    let mut groups: Vec<Vec<&Reply>> = Vec::new();
    for step in run {
        let Event::Answered(reply) = &step.event else { continue };
        match groups.iter_mut().find(|all| all[0].status == reply.status && all[0].answer == reply.answer) {
            Some(group) => group.push(reply),
            None => groups.insert(if reply.answer.has_run() { 0 } else { groups.len() }, vec![reply]),
        }
    }
    groups
}

struct Sequence<'a> {
    action: &'a Action,
    rows: Vec<Row>,
    /// The row of a write that got no answer from the layer, so that it may or may not have run.
    unexplained: Option<usize>,
    /// Whether a handler has been drawn starting, and not yet ending.
    is_locked: bool,
    /// The row of the latest request.
    asked: usize,
}

impl Sequence<'_> {
    fn send(
        &mut self,
        attempt: &Attempt,
        reply: Option<&Reply>,
        copies: usize,
        is_replay: bool,
        at: Option<u64>,
    ) {
        let from = if attempt.is_tracked && !is_replay { Lane::Tracker } else { Lane::Client };
        let stops_short =
            attempt.purpose == Purpose::Refresh || reply.is_some_and(|reply| !reply.has_met_layer());
        let to = match attempt.purpose {
            Purpose::Read => Lane::Handler,
            _ if stops_short => Lane::Edge,
            _ => Lane::Layer,
        };
        let write = attempt.key.as_ref().and_then(|key| self.action.name_of_write(key));
        let detail = match copies {
            1 => write.unwrap_or_else(|| format!("request {}", attempt.id.get(..8).unwrap_or(&attempt.id))),
            _ => String::new(),
        };
        self.asked = self.rows.len();
        if attempt.purpose == Purpose::Write {
            self.unexplained = reply.is_none_or(|reply| !reply.has_met_layer()).then_some(self.asked);
        }
        self.rows.push(Row { detail, copies, at, ..Row::new(Shape::Call, from, to, &attempt.line) });
    }

    fn answer(&mut self, attempt: &Attempt, replies: &[&Reply], at: Option<u64>) {
        let (reply, copies) = (replies[0], replies.len());
        let answer = reply.answer;
        if let Answer::Found(state @ (RecordState::InFlight | RecordState::Completed)) = answer {
            self.explain(state == RecordState::Completed);
        }
        let inside = match answer {
            Answer::Layer(LayerOutcome::Ran) => {
                vec![lock(), run(), respond(), self.settle(reply.status.unwrap_or_default())]
            }
            Answer::Layer(LayerOutcome::FailedOpen) => {
                let unanswered = Row::new(Shape::Call, Lane::Layer, Lane::Redis, "no lock to be had");
                vec![Row { tone: Tone::Warn, ..unanswered }, run(), respond()]
            }
            Answer::Layer(LayerOutcome::Waited | LayerOutcome::InProgress) => {
                vec![Row::new(Shape::Mark, Lane::Layer, Lane::Layer, "held for the first")]
            }
            Answer::Layer(LayerOutcome::Replayed) => {
                vec![from_redis("stored response", "or the instance’s copy of it")]
            }
            Answer::Layer(LayerOutcome::Conflict) => vec![from_redis("taken by another request", "")],
            Answer::Found(RecordState::InFlight) => vec![from_redis("still locked", "")],
            Answer::Found(RecordState::Completed) => vec![from_redis("stored response", "")],
            Answer::Found(RecordState::Unknown) => vec![from_redis("nothing", "")],
            _ => Vec::new(),
        };
        self.rows.extend(inside.into_iter().map(|row| Row { copies, ..row }));

        let from = match answer {
            Answer::Value => Lane::Handler,
            _ if reply.has_met_layer() => Lane::Layer,
            _ => Lane::Edge,
        };
        let to = if attempt.is_tracked && !answer.is_token_expired() { Lane::Tracker } else { Lane::Client };
        let label = match reply.status {
            Some(status) => format!("{status} {}", answer.label()),
            None => answer.label(),
        };
        let row = Row::new(Shape::Return, from, to, &label);
        self.rows.push(Row {
            detail: timings(replies),
            answer: Some(answer),
            copies,
            tone: answer.tone(),
            at,
            ..row
        });
    }

    /// A look-up has found a record, so the write that got no response did arrive and run.
    fn explain(&mut self, has_ended: bool) {
        let mut lost = None;
        if let Some(index) = self.unexplained.take().filter(|index| *index < self.asked) {
            self.rows[index].to = Lane::Layer;
            self.rows.insert(index + 1, lock());
            self.rows.insert(index + 2, run());
            (self.asked, self.is_locked) = (self.asked + 2, true);
            lost = Some(index + 3).filter(|next| self.rows[*next].answer == Some(Answer::NoResponse));
        }
        if has_ended && mem::take(&mut self.is_locked) {
            // All that is known is that it ended before this look-up.
            let place = lost.unwrap_or(self.asked);
            self.rows.insert(place, respond());
            self.rows.insert(place + 1, self.settle(200));
        }
    }

    fn settle(&self, status: u16) -> Row {
        let is_stored = protocol::is_stored(status, !self.action.is_filed_by_date());
        let label = if is_stored { "store the response" } else { "free the key" };
        Row::new(Shape::Call, Lane::Layer, Lane::Redis, label)
    }
}

fn note(text: &str) -> Row {
    Row::new(Shape::Note, Lane::Edge, Lane::Edge, text)
}

fn lock() -> Row {
    Row::new(Shape::Call, Lane::Layer, Lane::Redis, "lock the key")
}

fn run() -> Row {
    Row { tone: Tone::Ok, ..Row::new(Shape::Call, Lane::Layer, Lane::Handler, "run") }
}

fn respond() -> Row {
    Row { tone: Tone::Ok, ..Row::new(Shape::Return, Lane::Handler, Lane::Layer, "response") }
}

fn from_redis(label: &str, detail: &str) -> Row {
    Row { detail: detail.into(), ..Row::new(Shape::Return, Lane::Redis, Lane::Layer, label) }
}

/// Who answered, and how quickly.
fn timings(replies: &[&Reply]) -> String {
    let mut parts: Vec<String> = Vec::new();
    for instance in replies.iter().filter_map(|reply| reply.instance.as_ref()) {
        let part = format!("instance\u{a0}{instance}");
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    let longest = replies.iter().map(|reply| reply.took_ms).max().unwrap_or(0);
    parts.push(format!("{}{longest}\u{a0}ms", if replies.len() > 1 { "up\u{a0}to\u{a0}" } else { "" }));
    if let [Reply { layer_ms: Some(ms), .. }] = replies {
        parts.push(format!("layer\u{a0}{ms}\u{a0}ms"));
    }
    parts.join(" · ")
}
