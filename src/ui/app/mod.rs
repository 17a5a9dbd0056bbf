//! The root component, the list of pages, and the frame around them.

#[cfg(feature = "hydrate")]
mod hydrate;
mod layout;
mod lazy;
#[cfg(feature = "ssr")]
pub(super) mod shell;
mod tray;

use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::{SsrMode, path};

use self::layout::Layout;
use crate::api::{Boot, League};
use crate::ui::data::codec::JsonCodec;
use crate::ui::data::connection::provide_connection;
use crate::ui::pages::{
    dailies, friends, history, leaderboard, not_found, play, profile, puzzle, reset, rewards, rounds, shop,
    sign_in,
};

/// The whole app. On the server, it needs a [`Boot`] and an API client as contexts.
#[component]
pub fn App() -> impl IntoView {
    root(provide_contexts())
}

/// Sets up what every page shares, and returns the league for [`root`].
fn provide_contexts() -> ArcRwSignal<League> {
    provide_meta_context();
    let boot = SharedValue::<_, JsonCodec>::new_with_encoding(expect_context::<Boot>).into_inner();
    // Counted, not in the arena: the server formats the title when the request's arena is no longer active.
    let league = ArcRwSignal::new(boot.league.clone());
    provide_context(RwSignal::from(league.clone()));
    provide_context(boot);
    provide_connection();
    #[cfg(feature = "ssr")]
    provide_context(crate::ui::data::read::PageReads::default());
    league
}

fn root(league: ArcRwSignal<League>) -> AnyView {
    view! {
        <Title formatter=move |page| title(page, &league.read().name) />
        <Router>
            <Layout>
                <FlatRoutes fallback=not_found::NotFound>
                    <Route path=path!("/") view=sign_in::SignIn ssr=SsrMode::Async />
                    <Route path=path!("/reset") view=reset::Reset ssr=SsrMode::Async />
                    <Route path=path!("/play") view=play::Play ssr=SsrMode::Async />
                    <Route path=path!("/puzzles/:id") view=puzzle::Puzzle ssr=SsrMode::Async />
                    <Route path=path!("/rewards") view=rewards::Rewards ssr=SsrMode::Async />
                    <Route path=path!("/history") view=history::History ssr=SsrMode::Async />
                    <Route path=path!("/leaderboard") view=leaderboard::Leaderboard ssr=SsrMode::Async />
                    <Route path=path!("/friends") view=friends::Friends ssr=SsrMode::Async />
                    <Route path=path!("/profile") view=profile::Profile ssr=SsrMode::Async />
                    <Route path=path!("/dailies") view=dailies::DailyArchive ssr=SsrMode::Async />
                    <Route path=path!("/dailies/:id") view=dailies::DailyTimes ssr=SsrMode::Async />
                    <Route path=path!("/shop") view=shop::Shop ssr=SsrMode::Async />
                    <Route path=path!("/host/class-list") view=lazy::class_list ssr=SsrMode::Async />
                    <Route path=path!("/host/seasons") view=lazy::host_seasons ssr=SsrMode::Async />
                    <Route path=path!("/host/shop") view=lazy::host_shop ssr=SsrMode::Async />
                    <Route path=path!("/flow") view=lazy::flow ssr=SsrMode::Async />
                    <Route path=path!("/rounds") view=rounds::list::Rounds ssr=SsrMode::Async />
                    <Route path=path!("/rounds/:id") view=rounds::round::RoundPage ssr=SsrMode::Async />
                    <Route path=path!("/rounds/:id/screen") view=lazy::round_screen ssr=SsrMode::Async />
                    <Route path=path!("/host") view=lazy::host ssr=SsrMode::Async />
                    <Route path=path!("/host/rounds") view=lazy::host_rounds ssr=SsrMode::Async />
                    <Route path=path!("/host/rounds/:id") view=lazy::host_round ssr=SsrMode::Async />
                </FlatRoutes>
            </Layout>
        </Router>
        <HydratedMark />
    }
    .into_any()
}

/// On the server, `leptos_meta` writes the title into the HTML without escaping it.
fn title(page: String, league: &str) -> String {
    let title = format!("{page} · {league}");
    if cfg!(feature = "ssr") { title.replace('&', "&amp;").replace('<', "&lt;") } else { title }
}

/// Marks `<body>` once the page is live. It comes last, so that every other effect has run by then.
#[component]
fn HydratedMark() -> impl IntoView {
    Effect::new(|| {
        if let Some(body) = document().body() {
            _ = body.set_attribute("data-hydrated", "true");
        }
    });
}
