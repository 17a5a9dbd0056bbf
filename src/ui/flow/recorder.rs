//! Sorting the lines of the request log into the actions that they belong to.

use super::action::{Action, Attempt, Event, Purpose, Reply, Step};
use super::answer::Answer;
use crate::api::{Operation, auth};
use crate::client::Method;
use crate::protocol::LayerOutcome;
use crate::ui::data::request_log::{LogEvent, LogLine, ResponseSummary, looked_up_key};

/// Adds `line` to its action. A tracked write that is new starts an action, and any other stray line is dropped.
pub(super) fn record(actions: &mut Vec<Action>, LogLine { at, event }: LogLine) -> Option<()> {
    let (action, event) = match event {
        LogEvent::Recovered { key } => {
            let text = "The page loads again, and the tracker finds the key in storage";
            (action_of(actions, &key)?, Event::Note(text.into()))
        }
        LogEvent::Tracked { key, state } => {
            let action = action_of(actions, &key)?;
            // The tracker also announces a record when only its reason for waiting has changed.
            if action.state_of(&key) == Some(state) {
                return None;
            }
            (action, Event::State { key, state })
        }
        LogEvent::Sent { id, method, url, key, is_tracked } => {
            let purpose = purpose_of(&method, &url);
            let action = match &key {
                Some(key) if is_tracked => action_of(actions, key)?,
                _ => actions.iter_mut().rfind(|action| action.is_running() || action.awaits_refresh())?,
            };
            let line = format!("{method} {}", without_ids(&url));
            (action, Event::Sent(Attempt { purpose, id, line, key, is_tracked }))
        }
        LogEvent::Answered { id, summary } => {
            let (action, purpose, took_ms) = sender_of(actions, &id, at)?;
            (action, Event::Answered(Reply { took_ms, ..reply(id, purpose, summary) }))
        }
        LogEvent::Lost { id } => {
            let (action, _, took_ms) = sender_of(actions, &id, at)?;
            (action, Event::Answered(Reply { took_ms, ..Reply::new(id, Answer::NoResponse) }))
        }
        LogEvent::TimedOut { id } => {
            let (action, _, took_ms) = sender_of(actions, &id, at)?;
            (action, Event::Answered(Reply { took_ms, ..Reply::new(id, Answer::TimedOut) }))
        }
    };
    action.push(Step { at, event });
    Some(())
}

/// The action of the tracked write with `key`, which is added if there is none.
fn action_of<'a>(actions: &'a mut Vec<Action>, key: &str) -> Option<&'a mut Action> {
    if !actions.iter().any(|action| action.owns(key)) {
        let mut action = Action::named(key.into(), "Change");
        if let Some(operation) = action.operation() {
            action.title = Operation::label(operation).into();
        }
        actions.push(action);
    }
    actions.iter_mut().rfind(|action| action.owns(key))
}

/// The action that sent the request `id`, that request's purpose, and the milliseconds from then to `now`.
fn sender_of<'a>(actions: &'a mut [Action], id: &str, now: u64) -> Option<(&'a mut Action, Purpose, u64)> {
    actions.iter_mut().rev().find_map(|action| {
        let (purpose, sent_at) = action.steps.iter().rev().find_map(|step| match &step.event {
            Event::Sent(attempt) if attempt.id == id => Some((attempt.purpose, step.at)),
            _ => None,
        })?;
        Some((action, purpose, now.saturating_sub(sent_at)))
    })
}

fn reply(id: String, purpose: Purpose, response: ResponseSummary) -> Reply {
    let (outcome, layer_ms) =
        response.server_timing.as_deref().and_then(LayerOutcome::from_server_timing).unzip();
    Reply {
        status: Some(response.status),
        instance: response.instance.clone(),
        layer_ms: layer_ms.map(str::to_owned),
        ..Reply::new(id, Answer::of(purpose, &response, outcome))
    }
}

fn purpose_of(method: &str, url: &str) -> Purpose {
    if url == auth::REFRESH {
        Purpose::Refresh
    } else if looked_up_key(url).is_some() {
        Purpose::LookUp
    } else if method == Method::GET.as_str() {
        Purpose::Read
    } else {
        Purpose::Write
    }
}

/// Shortens each part of the path that has a digit in it. Those are ids, which would fill the diagram.
fn without_ids(path: &str) -> String {
    let is_id = |part: &str| part.bytes().any(|byte| byte.is_ascii_digit());
    let parts: Vec<_> = path.split('/').map(|part| if is_id(part) { "…" } else { part }).collect();
    parts.join("/")
}
