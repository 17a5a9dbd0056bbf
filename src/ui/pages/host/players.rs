//! The table of players. The search, the order and the page are in the address.

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;

use super::PATH;
use super::player::ManagePlayer;
use crate::api::host::{self, Player, PlayerOrder};
use crate::api::with_query;
use crate::ui::components::button::Button;
use crate::ui::components::dialog::Dialog;
use crate::ui::components::empty::Empty;
use crate::ui::components::form::{Field, Fields, Form, Input};
use crate::ui::components::icon;
use crate::ui::components::name::PlayerName;
use crate::ui::components::pager::Pager;
use crate::ui::data::read::{self, Live};
use crate::ui::{format, testid};

/// Each column's order, its heading, and the way in which it then runs.
const COLUMNS: [(PlayerOrder, &str, &str); 4] = [
    (PlayerOrder::Name, "Player", "ascending"),
    (PlayerOrder::Score, "Score", "descending"),
    (PlayerOrder::Unclaimed, "To claim", "descending"),
    (PlayerOrder::LastSeen, "Last seen", "ascending"),
];

#[component]
pub(super) fn Players(
    read: read::Read<host::Players>,
    search: Memo<String>,
    sort: Memo<String>,
    cursor: Memo<String>,
) -> impl IntoView {
    let navigate = use_navigate();
    let find = move |fields: Fields| {
        let address = href(&fields.text("search"), &sort.get_untracked(), "");
        navigate(&address, NavigateOptions { scroll: false, ..Default::default() });
    };
    // The dialog is outside the table, which is built again whenever the order or the search changes.
    let chosen = RwSignal::new(None::<Player>);
    view! {
        <section class="section" id="players">
            <h2>"Players"</h2>
            <Form class="inline-form" on_submit=find>
                <Field label="Name or display name" name="search" testid=testid::HOST_SEARCH input=Input::Exact value=search optional=true />
                <button class="button" data-testid=testid::HOST_SEARCH_SUBMIT>"Search"</button>
            </Form>
            <Live read let:page>
                <PlayerTable page search sort chosen />
                {move || {
                    let link = |label, cursor: &str| (label, href(&search.read(), &sort.read(), cursor) + "#players");
                    let first = (!cursor.read().is_empty()).then(|| link("First page", ""));
                    view! { <Pager first next=page.get().next.map(|next| link("Next page", &next)) /> }
                }}
            </Live>
            <Dialog title="Manage a player" open=Signal::derive(move || chosen.read().is_some()) on_close=move || chosen.set(None)>
                {chosen.get_untracked().map(|listed| view! { <ManagePlayer listed /> })}
            </Dialog>
        </section>
    }
    .into_any()
}

fn href(search: &str, sort: &str, cursor: &str) -> String {
    with_query(PATH, &[("search", search), ("sort", sort), ("cursor", cursor)])
}

#[component]
fn PlayerTable(
    page: Memo<host::Players>,
    search: Memo<String>,
    sort: Memo<String>,
    chosen: RwSignal<Option<Player>>,
) -> impl IntoView {
    let heading = move |(order, label, direction): (PlayerOrder, &'static str, &'static str)| {
        let name: &str = order.into();
        let is_chosen =
            move || *sort.read() == name || (sort.read().is_empty() && order == PlayerOrder::Name);
        view! {
            <th class:number=order != PlayerOrder::Name aria-sort=move || is_chosen().then_some(direction)>
                <a href=move || href(&search.read(), name, "") + "#players">{label}</a>
            </th>
        }
    };
    let nobody = move || {
        let advice = "No word of a player's name or display name starts like that.";
        page.read()
            .players
            .is_empty()
            .then(|| view! { <Empty icon=icon::PEOPLE title="Nobody found" advice /> })
    };
    let rows = move || {
        page.get().players.into_iter().map(|player| view! { <PlayerRow player chosen /> }).collect_view()
    };
    view! {
        <div class="card flush">
            <table class="table roster">
                <thead><tr>{COLUMNS.into_iter().map(heading).collect_view()}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
            {nobody}
        </div>
        <p class="small muted">"Choose a name to manage that player, or a heading to sort by it."</p>
    }
}

#[component]
fn PlayerRow(player: Player, chosen: RwSignal<Option<Player>>) -> impl IntoView {
    let Player { name, display_name, score, unclaimed, last_seen, host, banned, .. } = player.clone();
    view! {
        <tr data-testid=testid::HOST_PLAYER>
            <td>
                <Button testid=testid::HOST_MANAGE class="name-button" on_click=move || chosen.set(Some(player.clone()))>
                    <PlayerName name display_name />
                </Button>
                {badges(host, banned)}
            </td>
            <td class="number">{score.0}</td>
            <td class="number">{unclaimed.0}</td>
            <td class="number muted">{last_seen.map_or("Not yet".into(), |date| format::date(&date))}</td>
        </tr>
    }
}

fn badges(host: bool, banned: bool) -> impl IntoView {
    view! {
        {host.then(|| view! { <span class="badge">"Host"</span> })}
        {banned.then(|| view! { <span class="badge error">"Banned"</span> })}
    }
}

#[component]
pub(super) fn PlayerSummary(player: Player) -> impl IntoView {
    let Player { name, display_name, score, balance, host, banned, .. } = player;
    view! {
        <div>
            <div class="player-line"><PlayerName name display_name />{badges(host, banned)}</div>
            <p class="small muted">{format!("Score {score} · Balance {balance}")}</p>
        </div>
    }
    .into_any()
}
