//! The list of players. The search and the page are in the address.

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;

use super::PATH;
use super::player::ManagePlayer;
use crate::api::host::{self, Player};
use crate::api::with_query;
use crate::ui::components::button::Button;
use crate::ui::components::dialog::Dialog;
use crate::ui::components::empty::Empty;
use crate::ui::components::form::{Field, Fields, Form, Input};
use crate::ui::components::icon;
use crate::ui::components::name::PlayerName;
use crate::ui::components::pager::Pager;
use crate::ui::data::read::{self, Live};
use crate::ui::testid;

#[component]
pub(super) fn Players(
    read: read::Read<host::Players>,
    search: Memo<String>,
    cursor: Memo<String>,
) -> impl IntoView {
    let navigate = use_navigate();
    let find = move |fields: Fields| {
        navigate(&href(&fields.text("search"), ""), NavigateOptions { scroll: false, ..Default::default() });
    };
    view! {
        <section class="section" id="players">
            <h2>"Players"</h2>
            <Form class="inline-form" on_submit=find>
                <Field label="Name starts with" name="search" testid=testid::HOST_SEARCH input=Input::Exact value=search optional=true />
                <button class="button" data-testid=testid::HOST_SEARCH_SUBMIT>"Search"</button>
            </Form>
            <Live read let:page>
                <PlayerList page />
                {move || {
                    let link = |label, cursor: &str| (label, href(&search.read(), cursor) + "#players");
                    let first = (!cursor.read().is_empty()).then(|| link("First page", ""));
                    view! { <Pager first next=page.get().next.map(|next| link("Next page", &next)) /> }
                }}
            </Live>
        </section>
    }
    .into_any()
}

fn href(search: &str, cursor: &str) -> String {
    with_query(PATH, &[("search", search), ("cursor", cursor)])
}

#[component]
fn PlayerList(page: Memo<host::Players>) -> impl IntoView {
    let chosen = RwSignal::new(None::<Player>);
    let is_open = Signal::derive(move || chosen.read().is_some());
    let rows = move || {
        match page.get().players {
        players if players.is_empty() => {
            view! { <Empty icon=icon::PEOPLE title="Nobody found" advice="No player's name starts like that." /> }.into_any()
        }
        players => {
            let rows = players.into_iter().map(|player| view! { <PlayerRow player chosen /> });
            view! { <ul class="list">{rows.collect_view()}</ul> }.into_any()
        }
    }
    };
    view! {
        <div class="card flush">{rows}</div>
        <Dialog title="Manage a player" open=is_open on_close=move || chosen.set(None)>
            {chosen.get_untracked().map(|listed| view! { <ManagePlayer listed /> })}
        </Dialog>
    }
}

#[component]
fn PlayerRow(player: Player, chosen: RwSignal<Option<Player>>) -> impl IntoView {
    let own = player.clone();
    let manage = move || chosen.set(Some(own.clone()));
    view! {
        <li data-testid=testid::HOST_PLAYER>
            <PlayerSummary player />
            <Button testid=testid::HOST_MANAGE class="button small" on_click=manage>"Manage"</Button>
        </li>
    }
}

#[component]
pub(super) fn PlayerSummary(player: Player) -> impl IntoView {
    let Player { name, display_name, score, balance, host, banned, .. } = player;
    view! {
        <div>
            <div class="player-line">
                <PlayerName name display_name />
                {host.then(|| view! { <span class="badge">"Host"</span> })}
                {banned.then(|| view! { <span class="badge error">"Banned"</span> })}
            </div>
            <p class="small muted">{format!("Score {score} · Balance {balance}")}</p>
        </div>
    }
    .into_any()
}
