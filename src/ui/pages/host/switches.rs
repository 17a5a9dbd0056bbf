//! What players may do: change their names, and open the Flow page.

use leptos::prelude::*;

use crate::api::host::{self, HostedLeague, Switches};
use crate::ui::components::form::{Check, Fields, Form};
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::testid;

#[component]
pub(super) fn PlayersMay(league: Memo<HostedLeague>) -> impl IntoView {
    let write = use_write();
    let save = move |fields: Fields| {
        let switches = Switches {
            names_locked: Some(!fields.is_checked("names")),
            flow_hidden: Some(!fields.is_checked("flow")),
        };
        write.send(host::set_switches(&switches).reports("Changed what players may do".into()));
    };
    let names = Signal::derive(move || league.read().switches.names_locked != Some(true));
    let flow = Signal::derive(move || league.read().switches.flow_hidden != Some(true));
    view! {
        <section class="card form-card">
            <h2>"What players may do"</h2>
            <p>"Hosts can do both whatever you choose."</p>
            <Form on_submit=save>
                <Check label="Change their display name" name="names" testid=testid::HOST_NAMES checked=names />
                <Check label="Open Flow, the page about how requests travel" name="flow" testid=testid::HOST_FLOW checked=flow />
                <div class="row">
                    <WriteButton write testid=testid::HOST_SWITCHES_SAVE class="button">"Save"</WriteButton>
                    <RequestStatus write />
                </div>
            </Form>
        </section>
    }
    .into_any()
}
