//! The rules and the keys.

use leptos::prelude::*;

use crate::puzzle::{Entry, Kind};

type Keys = &'static [(&'static str, &'static str)];

const EVERY_KIND: Keys = &[("Arrows", "Move"), ("Backspace", "Clear"), ("U", "Undo"), ("R", "Redo")];

fn keys(entry: Entry) -> Keys {
    match entry {
        Entry::Cycle => {
            &[("0 1", "Enter a digit"), ("Space", "Next digit"), ("Right click", "Previous digit")]
        }
        Entry::Pad => &[("1–9", "Enter a digit"), ("Shift 1–9", "Pencil it in"), ("N", "Notes on or off")],
        Entry::Paint => &[
            ("Space", "Use the brush"),
            ("X", "Cross out"),
            ("N", "Change the brush"),
            ("Shift Arrows", "Extend a run"),
            ("Right drag", "Use the other brush"),
        ],
    }
}

/// How to play one kind.
#[component]
pub(in crate::ui) fn Guide(kind: Kind) -> impl IntoView {
    let rules = kind.rules().instructions().iter().map(|&rule| view! { <li>{rule}</li> });
    let keys = keys(kind.rules().entry()).iter().chain(EVERY_KIND).map(|&(key, effect)| {
        view! {
            <dt>
                <kbd>{key}</kbd>
            </dt>
            <dd>{effect}</dd>
        }
    });
    view! {
        <section class="guide" id="guide">
            <h2>"How to play"</h2>
            <ul>{rules.collect_view()}</ul>
            <details>
                <summary>"Keyboard and mouse"</summary>
                <dl>{keys.collect_view()}</dl>
            </details>
        </section>
    }
    .into_any()
}
