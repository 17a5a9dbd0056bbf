//! `/host/seasons`: the seasons so far, and ending the present one.

use leptos::html;
use leptos::prelude::*;

use crate::api::host::{self, STANDINGS_CSV};
use crate::api::seasons::{self, Season, SeasonList};
use crate::api::with_query;
use crate::ui::components::button::Button;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::components::form::{self, Field, Fields, Form};
use crate::ui::components::page::Page;
use crate::ui::data::read::{Live, use_read};
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::{format, testid};

#[component]
pub fn HostSeasons() -> impl IntoView {
    let (league, read) = (use_read(host::league), use_read(seasons::list));
    view! {
        <Page title="Seasons" aside=|| view! { <a class="button" href="/host">"Back to Host"</a> }>
            // The league's settings are for hosts only, so anyone else gets that refusal and no form.
            <Live read=league let:_league>
                <Live read let:list>
                    <EndSeason list />
                    <ul class="card flush list">{move || list.get().seasons.into_iter().rev().map(row).collect_view()}</ul>
                </Live>
            </Live>
        </Page>
    }
}

fn row(Season { id, name, ended, winners }: Season) -> AnyView {
    let summary = match ended.map(|date| format::date(&date)) {
        None => "The present season".to_owned(),
        Some(date) if winners.is_empty() => format!("Ended {date}, with no points"),
        Some(date) => format!("Ended {date} · won by {}", winners.join(", ")),
    };
    let query = [("board", "season"), ("period", id.as_str())];
    let (board, export) = (with_query("/leaderboard", &query), with_query(STANDINGS_CSV, &query));
    view! {
        <li class="purchase" data-testid=testid::SEASON>
            <div>
                <strong><bdi>{name}</bdi></strong>
                <p class="small muted">{summary}</p>
            </div>
            <div class="row">
                <a class="button" href=board>"Standings"</a>
                <a class="button" href=export rel="external" data-testid=testid::SEASON_EXPORT>"CSV"</a>
            </div>
        </li>
    }
    .into_any()
}

#[component]
fn EndSeason(list: Memo<SeasonList>) -> impl IntoView {
    let (write, node_ref, next_name) =
        (use_write(), NodeRef::<html::Form>::new(), RwSignal::new(None::<String>));
    write.on_saved(move |_| form::reset(node_ref));
    let present = move || list.read().seasons.last().map(|season| season.name.clone()).unwrap_or_default();
    let begin = move || {
        if let Some(name) = next_name.try_update(Option::take).flatten() {
            let report = format!("{} has ended, and {name} has begun", untrack(present));
            write.send(seasons::begin(name.clone()).named(&name).reports(report));
        }
    };
    view! {
        <section class="card form-card">
            <h2>"Begin a new season"</h2>
            <p>"The present one keeps its standings for good, and the season's board starts clean. Accounts, balances and the all-time board stay."</p>
            <Form node_ref on_submit=move |fields: Fields| next_name.set(Some(fields.text("name")))>
                <div class="inline-form">
                    <Field label="Its name" name="name" testid=testid::SEASON_NAME />
                    <WriteButton write testid=testid::SEASON_BEGIN class="button">"Begin"</WriteButton>
                </div>
                <RequestStatus write />
            </Form>
        </section>
        <Dialog title="End the season?" open=Signal::derive(move || next_name.read().is_some()) on_close=move || next_name.set(None)>
            <p><bdi>{present}</bdi>" ends now. That cannot be undone, and points that are still unclaimed will count for the new season."</p>
            <DialogActions>
                <Button testid=testid::SEASON_CONFIRM class="button primary" on_click=begin>"End it"</Button>
            </DialogActions>
        </Dialog>
    }
    .into_any()
}
