//! The league's name, its time zone and the switch for gifts.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::api::host::{self, HostedLeague, LeagueSettings};
use crate::ui::components::form::{Check, Field, Fields, Form, Select};
use crate::ui::data::viewer::use_league;
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::testid;

#[component]
pub(super) fn Settings(league: Memo<HostedLeague>) -> impl IntoView {
    let (write, shown) = (use_write(), use_league());
    let settings = Memo::new(move |_| league.read().settings.clone());
    // The top bar and the other pages follow without a reload.
    Effect::new(move || {
        let LeagueSettings { name, gifts, .. } = settings.get();
        shown.update(|shown| (shown.name, shown.gifts) = (name, gifts));
    });
    let save = move |fields: Fields| {
        write.send(host::update_league(&LeagueSettings {
            name: fields.text("name"),
            time_zone: fields.text("time_zone"),
            gifts: fields.is_checked("gifts"),
            version: settings.read_untracked().version,
        }));
    };
    // The other zones come a moment after the page is live. They are nine tenths of its elements, and a slow phone
    // would not respond while it took them over along with the rest.
    let has_every_zone = RwSignal::new(false);
    Effect::new(move |_: Option<Timeout>| Timeout::new(0, move || _ = has_every_zone.try_set(true)));
    let options = Signal::derive(move || {
        let zones = match has_every_zone.get() {
            true => league.read_untracked().time_zones.clone(),
            false => vec![settings.get().time_zone],
        };
        zones.into_iter().map(|zone| (zone.clone(), zone.replace('_', " "))).collect()
    });
    let name = Signal::derive(move || settings.get().name);
    let zone = Signal::derive(move || settings.get().time_zone);
    let gifts = Signal::derive(move || settings.read().gifts);
    view! {
        <section class="card form-card">
            <h2>"League"</h2>
            <p>"Daily puzzles, streaks and the week's board turn over at midnight in its time zone."</p>
            <Form on_submit=save>
                <div class="columns">
                    <Field label="Name" name="name" testid=testid::HOST_LEAGUE_NAME value=name />
                    <Select label="Time zone" name="time_zone" testid=testid::HOST_TIME_ZONE options value=zone />
                </div>
                <Check label="Players may give each other points" name="gifts" testid=testid::HOST_GIFTS checked=gifts />
                <div class="row">
                    <WriteButton write testid=testid::HOST_SAVE class="button">"Save"</WriteButton>
                    <RequestStatus write />
                </div>
            </Form>
        </section>
    }
    .into_any()
}
