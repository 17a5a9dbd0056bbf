//! The dailies' difficulty, and the cap on what practice pays.

use leptos::prelude::*;

use crate::api::Points;
use crate::api::host::{self, HostedLeague, Scoring};
use crate::puzzle::Difficulty;
use crate::ui::components::form::{Field, Fields, Form, Input, Select};
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::testid;

#[component]
pub(super) fn Fairness(league: Memo<HostedLeague>) -> impl IntoView {
    let write = use_write();
    let save = move |fields: Fields| {
        let (chosen, cap) = (fields.text("difficulty"), fields.text("cap"));
        let scoring = Scoring {
            daily_difficulty: Difficulty::ALL.into_iter().find(|difficulty| difficulty.as_str() == chosen),
            // What is no number becomes one that the server refuses, with the rule as its reason.
            practice_cap: (!cap.trim().is_empty()).then(|| cap.parse().unwrap_or(Points(-1))),
        };
        write.send(host::set_scoring(&scoring).reports("Changed the dailies and the cap".into()));
    };
    let levels = Difficulty::ALL.map(|difficulty| (difficulty.as_str(), difficulty.title()));
    let options = [("", "Rising through the week")].into_iter().chain(levels);
    let options: Vec<_> = options.map(|(value, label)| (value.to_owned(), label.to_owned())).collect();
    let difficulty = Signal::derive(move || {
        league.read().scoring.daily_difficulty.map_or("", Difficulty::as_str).to_owned()
    });
    let cap = Signal::derive(move || {
        league.read().scoring.practice_cap.map(|cap| cap.to_string()).unwrap_or_default()
    });
    view! {
        <section class="card form-card">
            <h2>"Dailies and practice"</h2>
            <p>"A cap keeps the board from measuring spare time. A daily that has been opened keeps its difficulty."</p>
            <Form on_submit=save>
                <div class="columns">
                    <Select label="The dailies’ difficulty" name="difficulty" testid=testid::HOST_DAILY_DIFFICULTY options value=difficulty />
                    <Field label="Most points a day from practice" name="cap" testid=testid::HOST_PRACTICE_CAP input=Input::Number value=cap optional=true hint="Empty for no cap." />
                </div>
                <div class="row">
                    <WriteButton write testid=testid::HOST_SCORING_SAVE class="button">"Save"</WriteButton>
                    <RequestStatus write />
                </div>
            </Form>
        </section>
    }
    .into_any()
}
