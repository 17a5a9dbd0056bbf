//! The sequence diagram. It is an ordered list, so a screen reader reads the steps in order.

use leptos::prelude::*;

use super::action::{Action, Attempt, Reply};
use super::sequence::{self, Lane, Row, Shape};
use crate::ui::testid;

const LANES: [(Lane, &str); 5] = [
    (Lane::Tracker, "keeps the key"),
    (Lane::Client, "sends, refreshes"),
    (Lane::Layer, "one run per key"),
    (Lane::Redis, "lock and record"),
    (Lane::Handler, "does the work"),
];
const COLUMNS: [&str; 6] = ["Request id", "Request", "Answer", "Instance", "Layer, ms", "In all, ms"];

impl Lane {
    fn name(self) -> &'static str {
        match self {
            Self::Tracker => "Tracker",
            Self::Client => "API client",
            Self::Edge => "Network",
            Self::Layer => "Dedup layer",
            Self::Redis => "Redis",
            Self::Handler => "Handler",
        }
    }
}

#[component]
pub fn Diagram(action: Memo<Action>) -> impl IntoView {
    let lane =
        |(lane, job): (Lane, &'static str)| view! { <p><strong>{lane.name()}</strong><span>{job}</span></p> };
    let rows = move || sequence::rows(&action.read()).into_iter().map(row).collect::<Vec<_>>();
    view! {
        <div class="flow-diagram" data-testid=testid::FLOW_DIAGRAM>
            <div class="flow-sides" aria-hidden="true"><p>"Browser"</p><p>"Server"</p></div>
            <div class="flow-lanes">{LANES.into_iter().map(lane).collect::<Vec<_>>()}</div>
            <ol aria-label="What happened, in order">{rows}</ol>
        </div>
    }
    .into_any()
}

fn row(Row { shape, from, to, label, detail, copies, tone, at, .. }: Row) -> AnyView {
    let (shape, spoken) = match shape {
        Shape::Call => ("call", format!("{} to {}: ", from.name(), to.name())),
        Shape::Return => ("return", format!("{} back to {}: ", from.name(), to.name())),
        Shape::Mark => ("mark", format!("{}: ", from.name())),
        Shape::Note => ("note", String::new()),
    };
    let tone: &'static str = tone.into();
    let label = if copies > 1 { format!("{label} ×{copies}") } else { label };
    view! {
        <li data-shape=shape data-from=from.name() data-to=to.name() data-tone=tone>
            <span class="visually-hidden">{spoken}</span>
            <p class="flow-label"><span>{label}</span></p>
            <p class="flow-detail"><span>{detail}</span></p>
            <p class="flow-time">{at.map(elapsed).unwrap_or_default()}</p>
        </li>
    }
    .into_any()
}

fn elapsed(ms: u64) -> String {
    if ms < 1000 { format!("{ms} ms") } else { format!("{}.{} s", ms / 1000, ms % 1000 / 100) }
}

/// Every attempt by itself, where the diagram draws equal ones together.
#[component]
pub fn Attempts(action: Memo<Action>) -> impl IntoView {
    let rows = move || action.read().exchanges().into_iter().map(attempt).collect::<Vec<_>>();
    let count = move || action.read().exchanges().len();
    let heading = |name: &'static str| view! { <th scope="col">{name}</th> };
    view! {
        <details class="flow-attempts" hidden=move || count() == 0 data-testid=testid::FLOW_ATTEMPTS>
            <summary>{move || format!("Every attempt ({})", count())}</summary>
            <div role="region" aria-label="Every attempt" tabindex="0">
                <table>
                    <thead><tr>{COLUMNS.into_iter().map(heading).collect::<Vec<_>>()}</tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
        </details>
    }
    .into_any()
}

fn attempt((attempt, reply): (&Attempt, Option<&Reply>)) -> AnyView {
    let cells = [
        Some(attempt.id.clone()),
        Some(attempt.line.clone()),
        reply.map(|reply| reply.answer.label()),
        reply.and_then(|reply| reply.instance.clone()),
        reply.and_then(|reply| reply.layer_ms.clone()),
        reply.map(|reply| reply.took_ms.to_string()),
    ];
    let cell = |text: Option<String>| view! { <td>{text.unwrap_or_else(|| "–".into())}</td> }.into_any();
    view! { <tr>{cells.into_iter().map(cell).collect::<Vec<_>>()}</tr> }.into_any()
}
