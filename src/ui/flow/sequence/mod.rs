//! From an action's steps to the rows of its diagram.
//!
//! The browser sees only its own side. The rows inside the server follow from the server's word: the
//! outcome in `Server-Timing`, or the record that a look-up found.

#[cfg(test)]
mod tests;

use std::mem;

use super::action::{Action, Attempt, Event, Purpose, Reply, Step};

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
    /// How many equal messages it stands for.
    pub copies: usize,
    /// A class of `.badge`.
    pub tone: &'static str,
    /// Milliseconds into the action, if the browser saw it happen.
    pub at: Option<u64>,
}

impl Row {
    fn new(shape: Shape, from: Lane, to: Lane, label: &str) -> Self {
        Self { shape, from, to, label: label.into(), detail: String::new(), copies: 1, tone: "", at: None }
    }
}

/// The colour of a tracker's state, or of a reply's verdict.
pub(super) fn tone(word: &str) -> &'static str {
    match word {
        "COMPLETED" | "ran" | "new token" => "ok",
        "PENDING" | "IN_FLIGHT" | "replayed" | "waited" | "completed" => "accent",
        "UNKNOWN" | "failed open" | "in flight" | "in progress" | "no record" | "session expired" => "warn",
        _ => "error",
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
            Event::State(name) => {
                if matches!(name.as_str(), "UNKNOWN" | "COMPLETED") && !mem::replace(&mut has_left, true) {
                    sequence.rows.push(note("Sent by another tab, or on an earlier visit"));
                }
                let mark = Row::new(Shape::Mark, Lane::Tracker, Lane::Tracker, name);
                sequence.rows.push(Row { tone: tone(name), at, ..mark });
            }
            Event::Note(text) => sequence.rows.push(note(text)),
            Event::Sent(attempt) => {
                has_left = true;
                let reply = sent.nth(run.len() - 1).and_then(|(_, reply)| *reply);
                // The client itself sends again after a refresh.
                let is_replay = last_reply.is_some_and(|last| last.verdict == "new token");
                sequence.send(attempt, reply, run.len(), is_replay, at);
            }
            Event::Answered(_) => {
                // Their order is the story's and not the clock's, so only a lone reply has a time.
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

/// Replies by verdict. What ran leads, since the rest echo it.
fn group(run: &[Step]) -> Vec<Vec<&Reply>> {
    let mut groups: Vec<Vec<&Reply>> = Vec::new();
    for step in run {
        let Event::Answered(reply) = &step.event else { continue };
        let has_run = matches!(reply.verdict.as_str(), "ran" | "failed open");
        match groups.iter_mut().find(|all| all[0].status == reply.status && all[0].verdict == reply.verdict) {
            Some(group) => group.push(reply),
            None => groups.insert(if has_run { 0 } else { groups.len() }, vec![reply]),
        }
    }
    groups
}

struct Sequence<'a> {
    action: &'a Action,
    rows: Vec<Row>,
    /// The row of a write whose fate no response has told.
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
        let stops_short = attempt.purpose == Purpose::Refresh || reply.is_some_and(|reply| !met_layer(reply));
        let to = if stops_short { Lane::Edge } else { Lane::Layer };
        let detail = match copies {
            1 => format!("request {}", attempt.id.get(..8).unwrap_or(&attempt.id)),
            _ => String::new(),
        };
        self.asked = self.rows.len();
        if attempt.purpose == Purpose::Write {
            self.unexplained = reply.is_none_or(|reply| !met_layer(reply)).then_some(self.asked);
        }
        self.rows.push(Row { detail, copies, at, ..Row::new(Shape::Call, from, to, &attempt.line) });
    }

    fn answer(&mut self, attempt: &Attempt, replies: &[&Reply], at: Option<u64>) {
        let (reply, copies) = (replies[0], replies.len());
        let verdict = reply.verdict.as_str();
        if matches!(verdict, "in flight" | "completed") {
            self.explain(verdict == "completed");
        }
        let inside = match verdict {
            "ran" => vec![lock(), run(), respond(), self.settle(reply.status.unwrap_or_default())],
            "failed open" => {
                let unanswered = Row::new(Shape::Call, Lane::Layer, Lane::Redis, "no lock to be had");
                vec![Row { tone: "warn", ..unanswered }, run(), respond()]
            }
            "waited" | "in progress" => {
                vec![Row::new(Shape::Mark, Lane::Layer, Lane::Layer, "held for the first")]
            }
            "replayed" => vec![from_redis("stored response", "or the instance’s copy of it")],
            "conflict" => vec![from_redis("taken by another request", "")],
            "in flight" => vec![from_redis("still locked", "")],
            "completed" => vec![from_redis("stored response", "")],
            "no record" => vec![from_redis("nothing", "")],
            _ => Vec::new(),
        };
        self.rows.extend(inside.into_iter().map(|row| Row { copies, ..row }));

        let from = if met_layer(reply) { Lane::Layer } else { Lane::Edge };
        let to =
            if attempt.is_tracked && verdict != "session expired" { Lane::Tracker } else { Lane::Client };
        let label = reply.status.map_or_else(|| verdict.to_owned(), |status| format!("{status} {verdict}"));
        let row = Row::new(Shape::Return, from, to, &label);
        self.rows.push(Row { detail: timings(replies), copies, tone: tone(verdict), at, ..row });
    }

    /// A look-up has found a record, so the write that got no response did arrive and run.
    fn explain(&mut self, has_ended: bool) {
        let mut lost = None;
        if let Some(index) = self.unexplained.take().filter(|index| *index < self.asked) {
            self.rows[index].to = Lane::Layer;
            self.rows.insert(index + 1, lock());
            self.rows.insert(index + 2, run());
            (self.asked, self.is_locked) = (self.asked + 2, true);
            lost = Some(index + 3).filter(|next| self.rows[*next].label == "no response");
        }
        if has_ended && mem::take(&mut self.is_locked) {
            // All that is known is that it ended before this look-up.
            let place = lost.unwrap_or(self.asked);
            self.rows.insert(place, respond());
            self.rows.insert(place + 1, self.settle(200));
        }
    }

    fn settle(&self, status: u16) -> Row {
        let is_kept = match status {
            401 | 408 | 429 | 500.. => false,
            400.. => !self.action.is_filed_by_date(),
            _ => true,
        };
        Row::new(
            Shape::Call,
            Lane::Layer,
            Lane::Redis,
            if is_kept { "store the response" } else { "free the key" },
        )
    }
}

fn met_layer(reply: &Reply) -> bool {
    reply.layer_ms.is_some() || matches!(reply.verdict.as_str(), "no record" | "in flight" | "completed")
}

fn note(text: &str) -> Row {
    Row::new(Shape::Note, Lane::Edge, Lane::Edge, text)
}

fn lock() -> Row {
    Row::new(Shape::Call, Lane::Layer, Lane::Redis, "lock the key")
}

fn run() -> Row {
    Row { tone: "ok", ..Row::new(Shape::Call, Lane::Layer, Lane::Handler, "run") }
}

fn respond() -> Row {
    Row { tone: "ok", ..Row::new(Shape::Return, Lane::Handler, Lane::Layer, "response") }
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
