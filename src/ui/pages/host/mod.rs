//! `/host`: running the league. With `?token=`, the offer to become its host.

mod backups;
mod fairness;
mod invitation;
mod player;
mod players;
pub(in crate::ui) mod rounds;
mod settings;
mod switches;

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;

use crate::api::auth::{self, HostToken};
use crate::api::host::{self, LEDGER_CSV, STANDINGS_CSV};
use crate::ui::components::button::Button;
use crate::ui::components::empty::Empty;
use crate::ui::components::icon::{self, Icon};
use crate::ui::components::page::Page;
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::data::query::use_param;
use crate::ui::data::read::{Live, use_read};
use crate::ui::data::viewer::use_me;
use crate::ui::testid;
use backups::Backups;
use fairness::Fairness;
use invitation::Invitation;
use players::Players;
use settings::Settings;
use switches::PlayersMay;

const PATH: &str = "/host";

#[component]
pub fn Host() -> impl IntoView {
    let [token, search, sort, cursor] = ["token", "search", "sort", "cursor"].map(use_param);
    let me = use_me();
    // Started beside the read of the role, to save a round trip. The server refuses them to anyone else.
    let league = use_read(host::league);
    let players = use_read(move || host::players(&search.read(), &sort.read(), &cursor.read()));
    view! {
        <Page title="Host">
            <Live read=me let:me>
                <Show when=move || me.read().host fallback=move || view! { <NotHost token=token.get() /> }>
                    <Sections />
                    <Live read=league let:value>
                        <Invitation league=value on_change=move || league.refetch() />
                        <Players read=players search sort cursor />
                        <section class="section" id="settings">
                            <Settings league=value />
                            <Fairness league=value />
                            <PlayersMay league=value />
                        </section>
                        <section class="section" id="data">
                            <Backups league=value />
                            <Exports />
                        </section>
                    </Live>
                </Show>
            </Live>
        </Page>
    }
}

/// The host's other pages, and the parts of this one.
#[component]
fn Sections() -> impl IntoView {
    view! {
        <nav class="host-sections" aria-label="Sections">
            <a class="button primary" href="/host/rounds" data-testid=testid::HOST_ROUNDS>"Rounds"</a>
            <a class="button" href="#players" rel="external">"Players"</a>
            <a class="button" href="/host/class-list">"Class list"</a>
            <a class="button" href="/host/shop">"Prizes"</a>
            <a class="button" href="/host/seasons">"Seasons"</a>
            <a class="button" href="#settings" rel="external">"Settings"</a>
            <a class="button" href="#data" rel="external">"Data"</a>
        </nav>
    }
}

#[component]
fn NotHost(token: String) -> impl IntoView {
    if token.is_empty() {
        let advice = "Whoever runs the server can make you a host: it prints a link when it starts.";
        return view! {
            <div class="card flush"><Empty icon=icon::SLIDERS title="This page is for the league's host" advice /></div>
        }
        .into_any();
    }
    let (write, token) = (AuthWrite::new(), HostToken { token });
    let accept = move || write.send_and_leave(auth::BECOME_HOST, &token, PATH.into());
    view! {
        <div class="card empty">
            <Icon path=icon::SLIDERS />
            <h2>"Run this league"</h2>
            <p>"This link works once. A host invites players, looks after their accounts and exports the results."</p>
            <Button testid=testid::HOST_BECOME class="button primary" busy=write.busy() on_click=accept>"Become the host"</Button>
            <AuthStatus write />
        </div>
    }
    .into_any()
}

/// The links have no `download` attribute. With one, a browser whose sign-in has expired would save the sign-in
/// page instead of showing it.
#[component]
fn Exports() -> impl IntoView {
    // A host who had to sign in on the way to a file arrives here with its address.
    let (wanted, navigate) = (use_param("save"), use_navigate());
    Effect::new(move || {
        let file = wanted.get();
        if host::is_export(&file) {
            navigate(PATH, NavigateOptions { replace: true, ..NavigateOptions::default() });
            // The router changes the address a moment later, which would cancel a download that had begun.
            request_animation_frame(move || _ = location().assign(&file));
        }
    });
    view! {
        <section class="card row spread">
            <div class="stack tight">
                <h2>"Export"</h2>
                <p class="small muted">"CSV files, for any spreadsheet."</p>
            </div>
            <div class="row">
                <a class="button" href=STANDINGS_CSV rel="external" data-testid=testid::HOST_STANDINGS>"Standings"</a>
                <a class="button" href=LEDGER_CSV rel="external" data-testid=testid::HOST_LEDGER>"Whole ledger"</a>
            </div>
        </section>
    }
}
