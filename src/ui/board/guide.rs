//! The rules and the keys.

use leptos::prelude::*;

use crate::api::puzzles::lesson_id;
use crate::puzzle::{Entry, Kind};
use crate::ui::components::button::Button;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::testid;

const PICTURE_CREDIT: &str =
    "Pictures are adapted from Font Awesome Free (CC BY 4.0) and Material Design Icons (Apache 2.0).";

type Keys = &'static [(&'static str, &'static str)];

const EVERY_KIND: Keys = &[
    ("Arrows", "Move"),
    ("Backspace", "Clear"),
    ("U", "Undo"),
    ("R", "Redo"),
    ("Enter", "Submit a finished grid"),
];

fn keys(entry: Entry) -> Keys {
    match entry {
        Entry::Cycle => {
            &[("0 1", "Enter a digit"), ("Space", "Next digit"), ("Right click", "Previous digit")]
        }
        Entry::Pad => &[
            ("1–9", "Enter a digit"),
            ("Shift 1–9", "Pencil it in"),
            ("N", "Notes on or off"),
            ("A", "Pencil in all candidates"),
            ("Shift Arrows", "Select several"),
            ("Drag", "Select several"),
        ],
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
        <div class="guide">
            <ul>{rules.collect_view()}</ul>
            <a href=format!("/puzzles/{}", lesson_id(kind))>"Try the guided first puzzle"</a>
            {(kind == Kind::Nonogram).then(|| view! { <p class="credit">{PICTURE_CREDIT}</p> })}
            <details>
                <summary>"Keyboard and mouse"</summary>
                <dl>{keys.collect_view()}</dl>
            </details>
        </div>
    }
    .into_any()
}

/// Opens the guide, on a screen that has no room for it beside the grid.
#[component]
pub(in crate::ui) fn RulesButton(kind: Kind) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <Button testid=testid::PUZZLE_RULES class="button quiet to-guide" on_click=move || open.set(true)>
            "Rules"
        </Button>
        <Dialog title="How to play" open on_close=move || open.set(false)>
            <Guide kind />
            <DialogActions close="Close" />
        </Dialog>
    }
    .into_any()
}
