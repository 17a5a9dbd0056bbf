//! An action in brief: its key, and for an experiment what should have happened and what did.

use leptos::prelude::*;

use super::action::{Action, Purpose, Trial};
use super::experiments;
use crate::ui::testid;

#[component]
pub fn Outcome(action: Memo<Action>) -> impl IntoView {
    let key = move || {
        let action = action.read();
        match action.keys().as_slice() {
            [] if action.trial.is_some() => "none".to_owned(),
            [] => action.key.clone(),
            [key] => key.clone(),
            [key, more @ ..] => format!("{key} and {} more", more.len()),
        }
    };
    view! {
        <p class="flow-key" hidden=move || action.read().key.is_empty()>
            "Key "<code data-testid=testid::FLOW_KEY>{key}</code>
        </p>
        <div role="status">{move || result(&action.read()).unwrap_or_else(|| ().into_any())}</div>
    }
    .into_any()
}

fn result(action: &Action) -> Option<AnyView> {
    let Trial { experiment, before, after, is_running } = action.trial.as_ref()?;
    let experiment = experiments::named(experiment)?;
    let (tone, verdict) = match before.zip(*after) {
        _ if *is_running => ("badge", "Running"),
        Some((before, after)) if after == before + experiment.gain => ("badge ok", "As promised"),
        Some(_) => ("badge error", "Not as promised"),
        None => ("badge warn", "Cut short"),
    };
    let [before, after] = [before, after].map(|count| count.map_or("…".into(), |count| count.to_string()));
    let view = view! {
        <div class="flow-result" data-testid=testid::FLOW_RESULT>
            <dl>
                <dt>"Should"</dt>
                <dd>{format!("{} The counter gains {}.", experiment.promise, experiment.gain)}</dd>
                <dt>"Did"</dt>
                <dd>{if *is_running { "…".into() } else { account(action) }}</dd>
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

/// What the recorder saw, in a sentence or three.
fn account(action: &Action) -> String {
    let exchanges = action.exchanges();
    let mut text = String::new();
    for (purpose, heading) in
        [(Purpose::Write, "Writes"), (Purpose::LookUp, "Look-ups"), (Purpose::Refresh, "Refreshes")]
    {
        let mut tally: Vec<(&str, usize)> = Vec::new();
        for (_, reply) in exchanges.iter().filter(|(attempt, _)| attempt.purpose == purpose) {
            let verdict = reply.map_or("unanswered", |reply| &reply.verdict);
            match tally.iter_mut().find(|(own, _)| *own == verdict) {
                Some((_, count)) => *count += 1,
                None => tally.push((verdict, 1)),
            }
        }
        if !tally.is_empty() {
            let parts: Vec<_> = tally.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
            text += &format!("{heading}: {}. ", parts.join(", "));
        }
    }
    if text.is_empty() { "Nothing was sent.".into() } else { text }
}
