//! `/flow`: the player's recent actions as sequence diagrams, and experiments that try to break them.

use leptos::html;
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;

use crate::api::flow::{counter, diagram_url};
use crate::ui::components::hydrated::use_live;
use crate::ui::components::page::Page;
use crate::ui::data::query::use_param;
use crate::ui::data::read::{Loaded, use_read};
use crate::ui::flow::{self, Action, Attempts, Diagram, Experiment, StoredRecord, Summary};
use crate::ui::testid;

const DEFENCES: [(&str, &str); 3] = [
    (
        "The tracker ",
        "gives an action one key, and keeps it in this browser until it has learned the outcome.",
    ),
    ("The dedup layer ", "runs the handler once for each key, and gives every duplicate the same response."),
    ("The ledger ", "pays a reward or moves a gift once, for ever, even if the other two should fail."),
];

#[component]
pub fn Flow() -> impl IntoView {
    flow::use_journal();
    // The journal is in the browser, so the server has rendered none of it.
    let (is_live, key) = (use_live(), use_param("key"));
    let actions = move || if is_live.get() { flow::actions() } else { Vec::new() };
    let action = Memo::new(move |_| {
        let key = key.get();
        let found = actions().into_iter().rfind(|action| key.is_empty() || action.key == key);
        found.unwrap_or_else(|| Action::named(key, ""))
    });
    let link = move |other: Action| {
        let current = (other.key == action.read().key).then_some("true");
        let href = diagram_url(&other.key);
        view! { <a href=href aria-current=current data-testid=testid::FLOW_ACTION>{other.title}</a> }
            .into_any()
    };
    let title = move || match &*action.read() {
        Action { key, .. } if key.is_empty() => "Nothing to draw yet".to_owned(),
        Action { title, .. } if title.is_empty() => "This tab has not seen that key".to_owned(),
        Action { title, .. } => title.clone(),
    };

    let (stage, navigate) = (NodeRef::<html::Div>::new(), use_navigate());
    let run = Callback::new(move |experiment| {
        flow::run(experiment);
        navigate("/flow", NavigateOptions { replace: true, scroll: false, ..NavigateOptions::default() });
        if let Some(stage) =
            stage.get_untracked().filter(|stage| stage.get_bounding_client_rect().top() < 0.0)
        {
            stage.scroll_into_view();
        }
    });

    view! {
        <Page title="Flow">
            <p class="flow-intro">
                "Whatever the network does, an action here takes effect once. "
                "Watch yours travel to Redis, then try to make one count twice."
            </p>
            <div class="flow">
                <div class="card flow-stage" node_ref=stage>
                    <nav aria-label="Your recent actions">
                        {move || actions().into_iter().rev().map(link).collect::<Vec<_>>()}
                    </nav>
                    <h2 data-testid=testid::FLOW_TITLE>{title}</h2>
                    <p class="muted" hidden=move || !action.read().key.is_empty()>
                        "Run an experiment or "<a href="/play">"solve a puzzle"</a>", and see it drawn as it happens."
                    </p>
                    <Summary action />
                    <Diagram action />
                    <StoredRecord action />
                    <Attempts action />
                </div>
                <Experiments run is_live />
                <section class="flow-defences">
                    <h2>"Three lines of defence"</h2>
                    {DEFENCES.iter().map(defence).collect::<Vec<_>>()}
                </section>
            </div>
        </Page>
    }
}

fn defence(&(name, promise): &(&'static str, &'static str)) -> AnyView {
    view! { <p><strong>{name}</strong>{promise}</p> }.into_any()
}

#[component]
fn Experiments(run: Callback<&'static Experiment>, is_live: ReadSignal<bool>) -> impl IntoView {
    let read = use_read(counter);
    let is_busy = Memo::new(move |_| is_live.get() && flow::is_running());
    Effect::new(move |was_busy| {
        if was_busy == Some(true) {
            read.refetch();
        }
        is_busy.get()
    });
    let button = move |experiment: &'static Experiment| {
        view! {
            <button
                type="button"
                disabled=move || !is_live.get()
                aria-disabled=move || is_busy.get().then_some("true")
                data-testid=testid::experiment(experiment.name)
                on:click=move |_| run.run(experiment)
            >
                <strong>{experiment.title}</strong>
                " "
                <span>{experiment.promise}</span>
            </button>
        }
        .into_any()
    };
    let group = move |&(heading, experiments): &(&'static str, &'static [Experiment])| {
        view! { <h3>{heading}</h3>{experiments.iter().map(button).collect::<Vec<_>>()} }.into_any()
    };
    view! {
        <section class="card flush flow-experiments">
            <header>
                <h2>"Try to break it"</h2>
                <Loaded read let:counter>
                    <p class="badge number">"Counter "<span data-testid=testid::FLOW_COUNTER>{counter.count.to_string()}</span></p>
                </Loaded>
                <p class="small muted">"Your own counter earns no points, and only the dedup layer protects it."</p>
            </header>
            {flow::GROUPS.iter().map(group).collect::<Vec<_>>()}
        </section>
    }
    .into_any()
}
