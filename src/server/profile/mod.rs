//! The player's own profile.

use axum::extract::State;
use axum::routing::get;
use axum::{Extension, Router};
use jiff::ToSpan;
use jiff::civil::Date;
use redis::Cmd;
use serde_json::json;

use super::error::AppResult;
use super::extract::Json;
use super::name::Name;
use super::sessions::Caller;
use super::state::App;
use super::store::{Script, keys};
use crate::api::Points;
use crate::api::me::{CHART, Chart, ChartDay, ME, Me, ProfileUpdate};
use crate::dedup::Revision;

const CHART_MIN_DAYS: usize = 7;
const CHART_MAX_DAYS: usize = 90;

static UPDATE: Script = Script::new(&[include_str!("update.lua")]);

pub(crate) fn router() -> Router<App> {
    Router::new().route(ME, get(me).put(update)).route(CHART, get(chart))
}

async fn me(caller: Caller) -> Json<Me> {
    Json(caller.player.me(&caller.league))
}

async fn update(
    State(app): State<App>,
    caller: Caller,
    Json(update): Json<ProfileUpdate>,
) -> AppResult<(Extension<Revision>, Json<Me>)> {
    let display_name = Name::parse(&update.display_name)?.as_str().to_owned();
    let args = json!({ "user": caller.id(), "display_name": display_name, "version": update.version });
    let version = UPDATE.run(&app.store, args).await?;
    Ok((Extension(Revision(version)), Json(Me { display_name, version, ..caller.player.me(&caller.league) })))
}

async fn chart(State(app): State<App>, caller: Caller) -> AppResult<Json<Chart>> {
    let dates: Vec<Date> = caller.today.series(-1.day()).take(CHART_MAX_DAYS).collect();
    let fields: Vec<String> = dates.iter().map(|date| format!("day:{date}")).collect();
    let earned: Vec<Option<Points>> =
        app.store.query(&Cmd::hmget(keys::account(caller.id()), fields)).await?;

    // Back from today's score, until a day before the first points.
    let mut score = caller.player.score;
    let mut days = Vec::new();
    for (date, earned) in dates.iter().zip(earned) {
        days.push(ChartDay { date: date.to_string(), score });
        if score == 0 && days.len() >= CHART_MIN_DAYS {
            break;
        }
        score -= earned.unwrap_or(0);
    }
    days.reverse();
    Ok(Json(Chart { days }))
}
