//! The league's name, its time zone and the switch for gifts.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::api::host::{self, HostedLeague, LeagueSettings};
use crate::ui::components::form::{Check, Field, Fields, Form, Select};
use crate::ui::data::viewer::use_league;
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::testid;

/// How many time zones join the list at a time, and the pause before they do.
const ZONES_PER_STEP: usize = 50;
const PAUSE_MS: u32 = 20;

/// The league's own zone, and once the page is live, the others. There are 600, and making all of their elements at
/// once would keep a slow phone from responding.
fn zone_options(league: HostedLeague) -> Signal<Vec<(String, String)>> {
    let (own, mut zones) = (league.settings.time_zone, league.time_zones);
    zones.retain(|zone| *zone != own);
    zones.insert(0, own);
    let (count, listed) = (zones.len(), RwSignal::new(1));
    Effect::new(move |_: Option<Option<Timeout>>| {
        let list_more = move || _ = listed.try_update(|listed| *listed += ZONES_PER_STEP);
        (listed.get() < count).then(|| Timeout::new(PAUSE_MS, list_more))
    });
    let option = |zone: &String| (zone.clone(), zone.replace('_', " "));
    Signal::derive(move || zones.iter().take(listed.get()).map(option).collect())
}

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
    let options = zone_options(league.get_untracked());
    let name = Signal::derive(move || settings.get().name);
    let zone = Signal::derive(move || settings.read().time_zone.clone());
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
