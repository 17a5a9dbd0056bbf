//! Forms whose inputs are uncontrolled: neither hydration nor a reread can erase what was typed.

use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;
use web_sys::{FormData, HtmlFormElement};

use super::keyed_list::KeyedList;

/// What a form held when it was submitted.
pub struct Fields(Option<FormData>);

impl Fields {
    /// Takes a submission over from the browser.
    pub fn take(event: &SubmitEvent) -> Self {
        event.prevent_default();
        Self(FormData::new_with_form(&event_target::<HtmlFormElement>(event)).ok())
    }

    /// What `form` holds now. If that is not valid, the browser says why and there is nothing.
    pub fn of(form: NodeRef<html::Form>) -> Option<Self> {
        let form = form.get_untracked().filter(HtmlFormElement::report_validity)?;
        Some(Self(FormData::new_with_form(&form).ok()))
    }

    pub fn text(&self, name: &str) -> String {
        self.0.as_ref().and_then(|data| data.get(name).as_string()).unwrap_or_default()
    }

    pub fn is_checked(&self, name: &str) -> bool {
        !self.text(name).is_empty()
    }
}

/// Puts a form's inputs back to their `value`s.
pub fn reset(form: NodeRef<html::Form>) {
    if let Some(form) = form.try_get_untracked().flatten() {
        form.reset();
    }
}

/// A form that the page itself acts on.
#[component]
pub fn Form(
    #[prop(into)] on_submit: Callback<(Fields,)>,
    #[prop(default = "stack")] class: &'static str,
    #[prop(optional)] node_ref: NodeRef<html::Form>,
    children: Children,
) -> impl IntoView {
    let submit = move |event| {
        mark_outdated(node_ref, ".request-status", false);
        on_submit.run((Fields::take(&event),));
    };
    // A report of success would be untrue beside what has been typed since.
    let edit = move |_| mark_outdated(node_ref, ".request-status[data-state=COMPLETED]", true);
    view! { <form class=class node_ref=node_ref on:submit=submit on:input=edit>{children()}</form> }
        .into_any()
}

fn mark_outdated(form: NodeRef<html::Form>, status: &str, is_outdated: bool) {
    if let Some(Ok(Some(status))) = form.get_untracked().map(|form| form.query_selector(status)) {
        _ = status.toggle_attribute_with_force("data-outdated", is_outdated);
    }
}

/// What a [`Field`] takes, which tells the browser how to help.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Input {
    #[default]
    Text,
    /// A name or a code, which autocorrection would spoil.
    Exact,
    OwnName,
    Password,
    NewPassword,
    Number,
    Date,
    DateTime,
}

/// A labelled input.
#[component]
pub fn Field(
    label: &'static str,
    name: &'static str,
    /// Also its `id`.
    testid: &'static str,
    #[prop(optional)] input: Input,
    /// What it shows until someone types in it.
    #[prop(optional, into)]
    value: Signal<String>,
    #[prop(optional)] hint: Option<&'static str>,
    #[prop(optional)] optional: bool,
    #[prop(optional)] node_ref: NodeRef<html::Input>,
) -> impl IntoView {
    let (kind, autocomplete) = match input {
        Input::Text | Input::Exact => ("text", "off"),
        Input::OwnName => ("text", "username"),
        Input::Password => ("password", "current-password"),
        Input::NewPassword => ("password", "new-password"),
        // An input of type `number` silently drops what it does not know, so a pasted "−3" would become 3.
        Input::Number => ("text", "off"),
        Input::Date => ("date", "off"),
        Input::DateTime => ("datetime-local", "off"),
    };
    let is_exact = matches!(input, Input::Exact | Input::OwnName) || kind == "password";
    // Without limits, a date input takes a year of two digits, or of six.
    let is_date = input == Input::Date;
    let is_shown = RwSignal::new(false);
    let reveal = (kind == "password").then(|| {
        let toggle = move |_| is_shown.set(!is_shown.get());
        let action = move || if is_shown.get() { "Hide" } else { "Show" };
        view! { <button type="button" class="reveal" aria-controls=testid on:click=toggle>{action}</button> }
            .into_any()
    });
    let hint_id = hint.map(|_| format!("{testid}-hint"));
    view! {
        <div class="field">
            <label for=testid>{label}</label>
            <input
                id=testid
                data-testid=testid
                name=name
                type=move || if is_shown.get() { "text" } else { kind }
                value=move || value.get()
                inputmode=(input == Input::Number).then_some("numeric")
                required=!optional
                min=is_date.then_some("2000-01-01")
                max=is_date.then_some("2999-12-31")
                autocomplete=autocomplete
                autocapitalize=is_exact.then_some("none")
                spellcheck=is_exact.then_some("false")
                aria-describedby=hint_id.clone()
                node_ref=node_ref
            />
            {reveal}
            {hint.map(|hint| view! { <p id=hint_id>{hint}</p> })}
        </div>
    }
    .into_any()
}

/// A labelled choice among `options`, each a value and its label.
#[component]
pub fn Select(
    label: &'static str,
    name: &'static str,
    testid: &'static str,
    #[prop(into)] options: Signal<Vec<(String, String)>>,
    #[prop(into)] value: Signal<String>,
) -> impl IntoView {
    // An option is never built again. That would set its `selected` anew, and undo what the user has chosen.
    let option = move |(own, label): (String, String)| {
        view! { <option value=own.clone() selected=move || *value.read() == own>{label}</option> }
    };
    view! {
        <div class="field">
            <label for=testid>{label}</label>
            <select id=testid data-testid=testid name=name>
                <KeyedList each=move || options.get() key=|(own, _)| own.clone() children=option />
            </select>
        </div>
    }
    .into_any()
}

/// A labelled checkbox. A form post carries it as `true`.
#[component]
pub fn Check(
    label: &'static str,
    name: &'static str,
    testid: &'static str,
    #[prop(optional, into)] checked: Signal<bool>,
) -> impl IntoView {
    view! {
        <label class="check">
            <input type="checkbox" name=name value="true" data-testid=testid checked=move || checked.get() />
            {label}
        </label>
    }
    .into_any()
}
