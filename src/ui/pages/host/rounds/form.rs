//! The form for a round's plan, new or already set.

use leptos::prelude::*;

use crate::api::Points;
use crate::api::rounds::hosting::{MAX_PUZZLES, PlannedPuzzle, RoundPlan};
use crate::puzzle::{Difficulty, Kind};
use crate::ui::components::button::Button;
use crate::ui::components::form::{Check, Field, Fields, Form, Input, Select};
use crate::ui::testid;

/// The value of the choice that brings up a field for a date and time. The other values are minutes.
const SET_TIME: &str = "set";
const NOW: &str = "0";
const STARTS: [(&str, &str); 5] = [
    (NOW, "Now"),
    ("2", "In 2 minutes"),
    ("5", "In 5 minutes"),
    ("15", "In 15 minutes"),
    (SET_TIME, "At a set time"),
];
const LENGTHS: [(&str, &str); 6] = [
    ("10", "10 minutes"),
    ("20", "20 minutes"),
    ("45", "45 minutes"),
    ("1440", "A day"),
    ("10080", "A week"),
    (SET_TIME, "Until a set time"),
];

/// A contest that a host can start without changing anything.
fn suggested_plan() -> RoundPlan {
    RoundPlan {
        title: "Puzzle contest".to_owned(),
        puzzles: Kind::ALL.map(|kind| PlannedPuzzle { kind, difficulty: Difficulty::Easy }).into(),
        starts_at: None,
        wait_minutes: None,
        ends_at: None,
        minutes: None,
        hints: true,
        prizes: [30, 20, 10].map(Points).into(),
        version: None,
    }
}

#[component]
pub(super) fn PlanForm(
    /// What the form starts with, if not the suggestion.
    #[prop(optional)]
    plan: Option<RoundPlan>,
    /// Follows the choice of a start.
    #[prop(optional)]
    starts_now: RwSignal<bool>,
    #[prop(into)] on_submit: Callback<(RoundPlan,)>,
    /// The buttons.
    children: Children,
) -> impl IntoView {
    let plan = plan.unwrap_or_else(suggested_plan);
    let puzzles = RwSignal::new(plan.puzzles.clone());
    let start = RwSignal::new(if plan.starts_at.is_some() { SET_TIME } else { NOW }.to_owned());
    let length = RwSignal::new(if plan.ends_at.is_some() { SET_TIME } else { "20" }.to_owned());
    Effect::new(move || starts_now.set(*start.read() == NOW));
    let (title, hints) = (plan.title.clone(), plan.hints);
    let prizes = plan.prizes.iter().map(Points::to_string).collect::<Vec<_>>().join(", ");
    let (starts_at, ends_at) = (to_the_minute(&plan.starts_at), to_the_minute(&plan.ends_at));

    let has_bad_prizes = RwSignal::new(false);
    let submit = move |fields: Fields| {
        let prizes = parse_prizes(&fields.text("prizes"));
        has_bad_prizes.set(prizes.is_none());
        let Some(prizes) = prizes else { return };
        let edited = RoundPlan {
            title: fields.text("title"),
            puzzles: puzzles.get_untracked(),
            starts_at: chosen_time(fields.text("starts_at"), &plan.starts_at),
            wait_minutes: fields.text("start").parse().ok(),
            ends_at: chosen_time(fields.text("ends_at"), &plan.ends_at),
            minutes: fields.text("length").parse().ok(),
            hints: fields.is_checked("hints"),
            prizes,
            version: plan.version,
        };
        on_submit.run((edited,));
    };
    let hint = "In the league’s time zone.";
    view! {
        <Form on_submit=submit>
            <Field label="Title" name="title" testid=testid::ROUND_TITLE value=title />
            <PuzzleChoices puzzles />
            <div class="columns">
                <div class="stack" on:change=move |event| note_choice(start, &event)>
                    <Select label="Starts" name="start" testid=testid::ROUND_START options=options(&STARTS) value=start />
                    <Show when=move || *start.read() == SET_TIME>
                        <Field label="Start" name="starts_at" testid=testid::ROUND_STARTS_AT input=Input::DateTime value=starts_at.clone() hint />
                    </Show>
                </div>
                <div class="stack" on:change=move |event| note_choice(length, &event)>
                    <Select label="Lasts" name="length" testid=testid::ROUND_LENGTH options=options(&LENGTHS) value=length />
                    <Show when=move || *length.read() == SET_TIME>
                        <Field label="End" name="ends_at" testid=testid::ROUND_ENDS_AT input=Input::DateTime value=ends_at.clone() hint />
                    </Show>
                </div>
                <Field label="Prizes, from first place" name="prizes" testid=testid::ROUND_PRIZES value=prizes optional=true />
            </div>
            <Show when=move || has_bad_prizes.get()>
                <p class="notice error" role="alert">"Write the prizes as whole numbers of points, like 30, 20, 10."</p>
            </Show>
            <Check label="Players may ask for hints" name="hints" testid=testid::ROUND_HINTS checked=hints />
            {children()}
        </Form>
    }
    .into_any()
}

fn options(choices: &[(&str, &str)]) -> Vec<(String, String)> {
    choices.iter().map(|&(value, label)| (value.to_owned(), label.to_owned())).collect()
}

/// The field for a time is inside the same element as the choice, and its changes arrive here too.
fn note_choice(choice: RwSignal<String>, event: &web_sys::Event) {
    if event_target::<web_sys::Element>(event).tag_name() == "SELECT" {
        choice.set(event_target_value(event));
    }
}

/// An RFC 3339 time as a `datetime-local` input holds it.
fn to_the_minute(time: &Option<String>) -> String {
    time.as_deref().and_then(|time| time.get(..16)).unwrap_or_default().to_owned()
}

/// A time that the host has left alone keeps its seconds.
fn chosen_time(typed: String, before: &Option<String>) -> Option<String> {
    if typed.is_empty() {
        None
    } else if typed == to_the_minute(before) {
        before.clone()
    } else {
        Some(typed)
    }
}

fn parse_prizes(text: &str) -> Option<Vec<Points>> {
    text.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

/// The chosen puzzles, and a button for each sort that adds one.
#[component]
fn PuzzleChoices(puzzles: RwSignal<Vec<PlannedPuzzle>>) -> impl IntoView {
    let chosen = move |(index, PlannedPuzzle { kind, difficulty })| {
        let remove = move || {
            puzzles.update(|puzzles| {
                if index < puzzles.len() {
                    puzzles.remove(index);
                }
            });
        };
        view! {
            <li>
                <Button testid=testid::ROUND_REMOVE_PUZZLE class="button small" on_click=remove>
                    <span class="visually-hidden">"Remove "</span>
                    {format!("{} {}", difficulty.title(), kind.title())}
                    <span aria-hidden="true">"×"</span>
                </Button>
            </li>
        }
    };
    let is_full = move || puzzles.read().len() >= MAX_PUZZLES;
    let levels = move |kind: Kind| {
        // Not a `Button`, which would take two quick presses for one.
        let level = move |difficulty: Difficulty| {
            view! {
                <button
                    type="button"
                    class="button small quiet"
                    data-testid=testid::round_add(kind.as_str(), difficulty.as_str())
                    aria-label=format!("Add a puzzle: {} {}", difficulty.title(), kind.title())
                    disabled=is_full
                    on:click=move |_| puzzles.write().push(PlannedPuzzle { kind, difficulty })
                >
                    {difficulty.title()}
                </button>
            }
        };
        view! { <div><span>{format!("Add a {}", kind.title())}</span>{Difficulty::ALL.map(level)}</div> }
    };
    view! {
        <fieldset class="plan-puzzles">
            <legend>{move || format!("Puzzles ({} of {MAX_PUZZLES} at most)", puzzles.read().len())}</legend>
            <ol>{move || puzzles.get().into_iter().enumerate().map(chosen).collect_view()}</ol>
            {Kind::ALL.map(levels)}
        </fieldset>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prizes_are_whole_numbers_between_commas_or_spaces() {
        assert_eq!(parse_prizes("30,20  10,"), Some(vec![Points(30), Points(20), Points(10)]));
        assert_eq!(parse_prizes(""), Some(vec![]));
        assert_eq!(parse_prizes("30, twenty"), None);
    }
}
