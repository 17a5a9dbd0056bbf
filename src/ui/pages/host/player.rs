//! What a host can do for one player.

use leptos::html;
use leptos::prelude::*;

use super::players::PlayerSummary;
use crate::api::Boot;
use crate::api::auth::{self, ResetLink, ResetLinkRequest};
use crate::api::host::{self, Correction, Player, PlayerUpdate};
use crate::client::json;
use crate::ui::components::button::Button;
use crate::ui::components::copy_field::CopyField;
use crate::ui::components::dialog::DialogActions;
use crate::ui::components::form::{self, Field, Fields, Form, Input, Select};
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::data::read::use_read;
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::{format, testid};

#[component]
pub(super) fn ManagePlayer(listed: Player) -> impl IntoView {
    let is_other = expect_context::<Boot>().viewer.is_some_and(|viewer| viewer.user_id != listed.id);
    // A read of its own, because a new name can take the player off the list's page.
    let name = RwSignal::new(listed.name.clone());
    let read = use_read(move || host::players(&name.read(), "", ""));
    let player = Memo::new(move |last| {
        let found =
            read.value().and_then(|page| page.players.into_iter().find(|player| player.id == listed.id));
        found.unwrap_or_else(|| last.unwrap_or(&listed).clone())
    });
    let is_host = Memo::new(move |_| player.read().host);
    view! {
        <div class="manage">
            // The focus starts here: in the first input it would bring up a phone's keyboard.
            <div tabindex="-1" autofocus>{move || view! { <PlayerSummary player=player.get() /> }}</div>
            <Rename player name />
            <Correct player />
            <OfferReset player />
            <Switch player switch=NAME_LOCK />
            <Switch player switch=ROLE />
            {move || is_host.get().then(|| view! { <Switch player switch=RANKED /> })}
            {is_other.then(|| view! { <Switch player switch=BAN /> })}
        </div>
        <DialogActions close="Done" />
    }
    .into_any()
}

#[component]
fn Rename(player: Memo<Player>, name: RwSignal<String>) -> impl IntoView {
    let (write, sent) = (use_write(), StoredValue::new(String::new()));
    write.on_saved(move |_| name.set(sent.get_value()));
    let rename = move |fields: Fields| {
        sent.set_value(fields.text("name"));
        let Player { id, name, version, .. } = player.get_untracked();
        let update =
            PlayerUpdate { name: Some(sent.get_value()), version: Some(version), ..PlayerUpdate::default() };
        let report = format!("Renamed {name} to {}", sent.get_value());
        write.send(host::update_player(&id, &update).named(&name).reports(report));
    };
    let value = Signal::derive(move || player.get().name);
    view! {
        <Form on_submit=rename>
            <div class="inline-form">
                <Field label="Name" name="name" testid=testid::HOST_PLAYER_NAME input=Input::Exact value />
                <WriteButton write testid=testid::HOST_RENAME class="button">"Rename"</WriteButton>
            </div>
            <RequestStatus write />
        </Form>
    }
}

#[component]
fn Correct(player: Memo<Player>) -> impl IntoView {
    let (write, node_ref) = (use_write(), NodeRef::<html::Form>::new());
    write.on_saved(move |_| form::reset(node_ref));
    let correct = move |fields: Fields| {
        // The server refuses zero, and says what it takes.
        let points = fields.text("points").parse().unwrap_or_default();
        let correction = Correction {
            points,
            reason: fields.text("reason"),
            changes: fields.text("changes").parse().unwrap_or_default(),
            date: Some(fields.text("date")).filter(|date| !date.is_empty()),
        };
        let Player { id, name, .. } = player.get_untracked();
        let change = format!("{} for {name}", format::change(points));
        write.send(
            host::correct(&id, &correction).named(&change).reports(format!("Corrected points: {change}")),
        );
    };
    let options = [("both", "Score and balance"), ("score", "Score only"), ("balance", "Balance only")];
    let options = options.map(|(value, label)| (value.to_owned(), label.to_owned())).to_vec();
    view! {
        <Form node_ref on_submit=correct>
            <Field label="Reason for a correction" name="reason" testid=testid::HOST_REASON hint="The player sees it in their history." />
            <div class="columns">
                <Select label="It changes" name="changes" testid=testid::HOST_CHANGES options value="both" />
                <Field label="Day, if not today" name="date" testid=testid::HOST_DATE input=Input::Date optional=true />
            </div>
            <div class="inline-form">
                // A phone's number pad has no minus.
                <Field label="Points, + or −" name="points" testid=testid::HOST_POINTS input=Input::Exact />
                <WriteButton write testid=testid::HOST_CORRECT class="button">"Correct"</WriteButton>
            </div>
            <RequestStatus write />
        </Form>
    }
}

#[component]
fn OfferReset(player: Memo<Player>) -> impl IntoView {
    let (write, link) = (AuthWrite::new(), RwSignal::new(None));
    let create = move || {
        let request = ResetLinkRequest { player: player.get_untracked().id };
        write.send(auth::RESET_LINK, &request, move |response| {
            link.set(json::parse(&response.body).map(|ResetLink { url }| url));
        });
    };
    view! {
        <div class="stack">
            <div class="row spread">
                <p class="small">"Forgotten password?"</p>
                <Button testid=testid::HOST_RESET class="button small" busy=write.busy() on_click=create>"Make a link"</Button>
            </div>
            {move || link.get().map(|value| view! { <CopyField label="Reset link" testid=testid::HOST_RESET_LINK value /> })}
            <AuthStatus write done="Give it to this player alone. It works once, within a day." />
        </div>
    }
}

/// Something about a player that a host turns on or off. Each pair of texts is for while it is off, and on.
#[derive(Clone, Copy)]
struct PlayerSwitch {
    is_on: fn(&Player) -> bool,
    field: fn(&mut PlayerUpdate) -> &mut Option<bool>,
    state: [&'static str; 2],
    button: [&'static str; 2],
    /// What is reported, before the player's name.
    report: [&'static str; 2],
    class: &'static str,
    testid: &'static str,
}

const NAME_LOCK: PlayerSwitch = PlayerSwitch {
    is_on: |player| player.name_locked,
    field: |update| &mut update.name_locked,
    state: ["They choose their display name.", "Their name is locked."],
    button: ["Lock it", "Unlock it"],
    report: ["Locked the name of", "Unlocked the name of"],
    class: "button small",
    testid: testid::HOST_LOCK_NAME,
};

const ROLE: PlayerSwitch = PlayerSwitch {
    is_on: |player| player.host,
    field: |update| &mut update.host,
    state: ["A host can do all that you can.", "They are a host."],
    button: ["Make a host", "Remove the role"],
    report: ["Made a host of", "Took the host role from"],
    class: "button small",
    testid: testid::HOST_ROLE,
};

const RANKED: PlayerSwitch = PlayerSwitch {
    is_on: |player| player.ranked,
    field: |update| &mut update.ranked,
    state: ["This host is off the boards.", "This host competes on the boards."],
    button: ["Put on the boards", "Take off the boards"],
    report: ["Now on the boards:", "Now off the boards:"],
    class: "button small",
    testid: testid::HOST_RANKED,
};

const BAN: PlayerSwitch = PlayerSwitch {
    is_on: |player| player.banned,
    field: |update| &mut update.banned,
    state: ["A ban signs them out at once.", "They cannot sign in."],
    button: ["Ban", "Lift the ban"],
    report: ["Banned", "Lifted the ban on"],
    class: "button small danger",
    testid: testid::HOST_BAN,
};

#[component]
fn Switch(player: Memo<Player>, switch: PlayerSwitch) -> impl IntoView {
    let write = use_write();
    let pick = move |texts: [&'static str; 2]| texts[usize::from((switch.is_on)(&player.read()))];
    let toggle = move || {
        let player = player.get_untracked();
        let mut update = PlayerUpdate { version: Some(player.version), ..PlayerUpdate::default() };
        *(switch.field)(&mut update) = Some(!(switch.is_on)(&player));
        let report = format!("{} {}", untrack(|| pick(switch.report)), player.name);
        write.send(host::update_player(&player.id, &update).named(&player.name).reports(report));
    };
    view! {
        <div class="stack">
            <div class="row spread">
                <p class="small">{move || pick(switch.state)}</p>
                <WriteButton write on_click=toggle testid=switch.testid class=switch.class>
                    {move || pick(switch.button)}
                </WriteButton>
            </div>
            <RequestStatus write />
        </div>
    }
}
