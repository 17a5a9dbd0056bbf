//! An action in brief: its key, and for an experiment what should have happened and what did.

use leptos::prelude::*;

use super::action::{Action, Event, Purpose, Trial, Verdict};
use super::answer::Answer;
use super::{experiments, trial};
use crate::client::RequestState;
use crate::ui::testid;

#[component]
pub fn Summary(action: Memo<Action>) -> impl IntoView {
    let key = move || {
        let action = action.read();
        match action.keys().as_slice() {
            [] if action.trial.is_some() => "none".to_owned(),
            [] => action.key.clone(),
            [key] => key.clone(),
            [key, more @ ..] => format!("{key} and {} more", more.len()),
        }
    };
    let can_cancel = move || {
        let action = action.read();
        action.is_running() && action.state_of(&action.key) == Some(RequestState::Pending)
    };
    view! {
        <p class="flow-key" hidden=move || action.read().key.is_empty()>
            "Key "<code data-testid=testid::FLOW_KEY>{key}</code>
        </p>
        <div role="status">{move || result(&action.read()).unwrap_or_else(|| ().into_any())}</div>
        <Show when=can_cancel>
            <button type="button" class="button small flow-cancel" data-testid=testid::FLOW_CANCEL on:click=|_| trial::cancel()>
                "Cancel before it is sent"
            </button>
        </Show>
    }
    .into_any()
}

fn result(action: &Action) -> Option<AnyView> {
    let Trial { experiment, before, after, verdict, .. } = action.trial.as_ref()?;
    let experiment = experiments::named(experiment)?;
    let (tone, verdict) = match verdict {
        Verdict::Running => ("badge", "Running"),
        Verdict::AsPromised => ("badge ok", "As promised"),
        Verdict::NotAsPromised => ("badge error", "Not as promised"),
        Verdict::Cancelled => ("badge", "Cancelled"),
        Verdict::CutShort => ("badge warn", "Cut short"),
    };
    let [before, after] = [before, after].map(|count| count.map_or("…".into(), |count| count.to_string()));
    let view = view! {
        <div class="flow-result" data-testid=testid::FLOW_RESULT>
            <dl>
                <dt>"Should"</dt>
                <dd>{format!("{} The counter gains {}.", experiment.promise, experiment.gain)}</dd>
                <dt>"Did"</dt>
                <dd>{if action.is_running() { "…".into() } else { what_happened(action) }}</dd>
            </dl>
            <p>
                <span class="visually-hidden">"The counter went from "</span>
                <strong data-testid=testid::FLOW_BEFORE>{before}</strong>
                <span class="flow-to"><span class="visually-hidden">" to "</span></span>
                <strong data-testid=testid::FLOW_AFTER>{after}</strong>
                <span class=tone data-testid=testid::FLOW_VERDICT>{verdict}</span>
            </p>
        </div>
    };
    Some(view.into_any())
}

/// Counts the answers to each kind of request.
fn what_happened(action: &Action) -> String {
    let exchanges = action.exchanges();
    let mut text = String::new();
    if action.steps.iter().any(|step| step.event == Event::Announced) {
        text += "The event arrived. ";
    }
    for (purpose, heading) in [
        (Purpose::Write, "Writes"),
        (Purpose::LookUp, "Look-ups"),
        (Purpose::Read, "Reads"),
        (Purpose::Refresh, "Refreshes"),
    ] {
        let mut tally: Vec<(Option<Answer>, usize)> = Vec::new();
        for (_, reply) in exchanges.iter().filter(|(attempt, _)| attempt.purpose == purpose) {
            let answer = reply.map(|reply| reply.answer);
            match tally.iter_mut().find(|(own, _)| *own == answer) {
                Some((_, count)) => *count += 1,
                None => tally.push((answer, 1)),
            }
        }
        if !tally.is_empty() {
            let label = |answer: &Option<Answer>| answer.map_or("unanswered".into(), Answer::label);
            let parts: Vec<_> =
                tally.iter().map(|(answer, count)| format!("{count} {}", label(answer))).collect();
            text += &format!("{heading}: {}. ", parts.join(", "));
        }
    }
    if text.is_empty() {
        text += "The page sent nothing. ";
    }
    if let Some(others) = action.trial.as_ref().and_then(gained_by_others).filter(|others| *others > 0) {
        text += &format!("Meanwhile another tab or device added {others}.");
    }
    text
}

fn gained_by_others(trial: &Trial) -> Option<u64> {
    trial.after?.checked_sub(trial.before? + trial.gained?)
}
