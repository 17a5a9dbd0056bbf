//! The frame around every page.

use leptos::html;
use leptos::prelude::*;
use leptos_router::hooks::use_location;

use crate::api::Boot;
use crate::api::me::{self, Menu};
use crate::ui::app::tray::Tray;
use crate::ui::components::icon::{self, Icon};
use crate::ui::data::read::{WhenRead, use_read};
use crate::ui::data::viewer::{provide_me, use_league, use_me};
use crate::ui::session::{LogoutButton, SessionProvider};
use crate::ui::testid;

const SECTIONS: [(&str, &str, &str); 6] = [
    ("/play", "Play", icon::GRID),
    ("/rewards", "Rewards", icon::STAR),
    ("/leaderboard", "Leaderboard", icon::PODIUM),
    ("/friends", "Friends", icon::PEOPLE),
    ("/history", "History", icon::CLOCK),
    ("/flow", "Flow", icon::FLOW),
];

#[component]
pub(super) fn Layout(children: Children) -> impl IntoView {
    if expect_context::<Boot>().viewer.is_none() {
        return view! { <Main children /> }.into_any();
    }
    provide_me();
    let league = use_league();
    view! {
        <SessionProvider>
            // External, so that the browser and not the router follows it, and moves the focus.
            <a class="button skip-link" href="#main" rel="external">"Skip to the content"</a>
            <header class="top-bar">
                <div>
                    <a class="brand" href="/play"><bdi>{move || league.get().name}</bdi></a>
                    <Navigation />
                    <Account />
                </div>
            </header>
            <Main children />
            <Tray />
        </SessionProvider>
    }
    .into_any()
}

/// Takes the focus on each change of page, as a screen reader expects of a link.
#[component]
fn Main(children: Children) -> impl IntoView {
    let (main, path) = (NodeRef::<html::Main>::new(), use_location().pathname);
    let focus = move || main.get_untracked().map(|main| main.focus().is_ok());
    Effect::watch(move || path.track(), move |_, _, _| focus(), false);
    view! { <main id="main" tabindex="-1" node_ref=main>{children()}</main> }
}

#[component]
fn Navigation() -> impl IntoView {
    let (me, menu, league) = (use_me(), use_read(me::menu), use_league());
    Effect::new(move || {
        if let Some(menu) = menu.value().filter(|menu| menu.league != *league.read_untracked()) {
            league.set(menu.league);
        }
    });
    // The frame outlives every page, so without the event stream its figures would never be read again.
    let path = use_location().pathname;
    Effect::new(move |previous_run: Option<()>| {
        path.track();
        if previous_run.is_some() {
            me.refetch();
            menu.refetch();
        }
    });

    let is_flow_shown = move || league.read().flow || me.value().is_some_and(|me| me.host);
    let link = move |(href, label, path)| {
        view! {
            <a href=href aria-current=current(href) hidden=move || href == "/flow" && !is_flow_shown()>
                <Icon path />
                {label}
                {move || menu.value().and_then(|menu| mark(href, &menu))}
            </a>
        }
    };
    view! {
        <nav class="main-nav" aria-label="Main">
            <WhenRead>{SECTIONS.into_iter().map(link).collect_view()}</WhenRead>
        </nav>
    }
}

/// How many things wait for the player behind a link, if any do.
fn mark(href: &str, menu: &Menu) -> Option<AnyView> {
    let (count, testid) = match href {
        "/rewards" => (menu.rewards, testid::MARK_REWARDS),
        "/friends" => (menu.friend_requests, testid::MARK_FRIENDS),
        _ => return None,
    };
    let mark = || {
        view! {
            <span class="mark number" data-testid=testid>
                {count.to_string()}
                <span class="visually-hidden">" waiting"</span>
            </span>
        }
    };
    (count > 0).then(|| mark().into_any())
}

#[component]
fn Account() -> impl IntoView {
    let me = use_me();
    let is_host = Memo::new(move |_| me.value().is_some_and(|me| me.host));
    view! {
        <nav class="account" aria-label="Account">
            <WhenRead>
                <span class="badge number" title="Your balance">
                    <Icon path=icon::STAR />
                    <span class="visually-hidden">"Balance "</span>
                    <span data-testid=testid::BALANCE>{move || me.value().map(|me| me.balance.0)}</span>
                </span>
                {move || is_host.get().then(|| icon_link("/host", "Host", icon::SLIDERS))}
            </WhenRead>
            {icon_link("/profile", "Profile", icon::PERSON)}
            <LogoutButton class="button quiet"><Icon path=icon::EXIT /></LogoutButton>
        </nav>
    }
}

fn icon_link(href: &'static str, label: &'static str, path: &'static str) -> impl IntoView {
    view! {
        <a class="button quiet" href=href aria-label=label title=label aria-current=current(href)>
            <Icon path />
        </a>
    }
}

/// The `aria-current` of a link. A puzzle belongs to Play.
fn current(href: &'static str) -> impl Fn() -> Option<&'static str> {
    let path = use_location().pathname;
    move || match path.read().as_str() {
        path if path == href => Some("page"),
        path if href == "/play" && path.starts_with("/puzzles/") => Some("true"),
        _ => None,
    }
}
