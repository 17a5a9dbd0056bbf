//! The player's own profile.

use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use http::Method;
use jiff::ToSpan;
use redis::Cmd;
use serde::Serialize;

use crate::api::me::{CHART, Chart, ChartDay, ME, Me, ProfileUpdate};
use crate::api::{Points, UserId};
use crate::dedup::{Policy, Revision};
use crate::server::league::keys::DAYS;
use crate::server::league::names::Name;
use crate::server::league::players;
use crate::server::store::AppResult;
use crate::server::store::script;
use crate::server::web::extract::Json;
use crate::server::web::sessions::{Caller, revision};
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

const CHART_MIN_DAYS: usize = 7;
const CHART_MAX_DAYS: usize = 90;

pub(crate) static FEATURE: Feature = Feature::new(routes);

fn routes() -> Routes {
    let until_it_changes = Policy::client_or_derived(Duration::from_mins(1))
        .until_revised(revision(|caller| caller.player.version));
    Routes::default().read(ME, me).write(Method::PUT, ME, update, until_it_changes).read(CHART, chart)
}

#[derive(Serialize)]
struct SetDisplayName<'a> {
    user: &'a UserId,
    display_name: Name,
    version: Option<u64>,
}
script!(SetDisplayName<'_> => u64, "update.lua", [players::LUA]);

async fn me(caller: Caller) -> Json<Me> {
    Json(caller.player.me(caller.today))
}

async fn update(
    State(app): State<App>,
    caller: Caller,
    Json(update): Json<ProfileUpdate>,
) -> AppResult<(Extension<Revision>, Json<Me>)> {
    let name = Name::parse(&update.display_name)?;
    let display_name = name.as_str().to_owned();
    let change = SetDisplayName { user: caller.id(), display_name: name, version: update.version };
    let version = app.store.run(&change).await?;
    Ok((Extension(Revision(version)), Json(Me { display_name, version, ..caller.player.me(caller.today) })))
}

async fn chart(State(app): State<App>, caller: Caller) -> AppResult<Json<Chart>> {
    let dates = caller.today.series(-1.day()).take(CHART_MAX_DAYS);
    let dates: Vec<String> = dates.map(|date| date.to_string()).collect();
    let earned: Vec<Option<Points>> =
        app.store.query(&Cmd::zscore_multiple(DAYS.of(caller.id()), &dates)).await?;

    // The days are worked out backwards from today's score, until the day before the first points.
    let mut score = caller.player.score;
    let mut days = Vec::new();
    for (date, earned) in dates.into_iter().zip(earned) {
        days.push(ChartDay { date, score });
        if score == Points::ZERO && days.len() >= CHART_MIN_DAYS {
            break;
        }
        score -= earned.unwrap_or_default();
    }
    days.reverse();
    Ok(Json(Chart { days }))
}
