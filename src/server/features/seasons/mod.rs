//! Listing the seasons, and ending one.

use std::time::Duration;

use axum::extract::State;
use http::Method;
use jiff::civil::Date;
use serde::Serialize;

use crate::api::seasons::{HOST_SEASONS, NewSeason, SEASONS, Season, SeasonList};
use crate::api::{ErrorCode, Points, UserId};
use crate::dedup::{Policy, RequestKey};
use crate::server::league::boards::Seasons;
use crate::server::league::keys::{self, FINAL_BOARD};
use crate::server::league::{names, players};
use crate::server::store::{AppResult, script, secret};
use crate::server::web::extract::Json;
use crate::server::web::limits::Cost;
use crate::server::web::sessions::Host;
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes);

/// How many of those who share a season's first place are named.
const WINNERS_NAMED: isize = 50;

fn routes() -> Routes {
    Routes::default()
        .read(SEASONS, list)
        .costing(Cost::WRITE)
        .write(Method::POST, HOST_SEASONS, begin, Policy::client_key(Duration::from_hours(24)))
        .keeping(50_000)
}

#[derive(Serialize)]
struct BeginSeason<'a> {
    name: &'a str,
    date: Date,
    /// Stands for the host and their key, so that the key begins one season, for ever.
    cause: String,
}
script!(BeginSeason<'_> => usize, "begin.lua", [keys::KEYS]);

async fn begin(
    State(app): State<App>,
    Host(host): Host,
    key: RequestKey,
    Json(season): Json<NewSeason>,
) -> AppResult<Json<Season>> {
    let name = names::printable(&season.name, names::MAX_CHARS).ok_or(ErrorCode::InvalidName)?;
    let cause = secret::digest(&format!("{}:{}", host.id(), key.client().ok_or(ErrorCode::KeyRequired)?));
    let number = app.store.run(&BeginSeason { name: &name, date: host.today, cause }).await?;
    Ok(Json(Season { id: number.to_string(), name, ended: None, winners: Vec::new() }))
}

async fn list(State(app): State<App>) -> AppResult<Json<SeasonList>> {
    let all = Seasons::load(&app.store).await?;
    let mut tops = redis::pipe();
    for number in 1..=all.present() {
        tops.zrevrange_withscores(FINAL_BOARD.of(number), 0, WINNERS_NAMED - 1);
    }
    let tops: Vec<Vec<(UserId, Points)>> = app.store.batch(&tops).await?;

    let mut seasons = Vec::new();
    for (number, top) in (1..).zip(tops) {
        let best = top.first().map(|(_, score)| *score).filter(|best| *best > Points::ZERO);
        let ids: Vec<UserId> =
            top.into_iter().filter(|(_, score)| Some(*score) == best).map(|(id, _)| id).collect();
        let names = players::both_names(&app.store, &ids).await?;
        let mut winners: Vec<String> = names.into_iter().map(|[_, display_name]| display_name).collect();
        winners.sort();
        let (name, ended) = (all.name(number).to_owned(), all.end(number).map(|date| date.to_string()));
        seasons.push(Season { id: number.to_string(), name, ended, winners });
    }
    Ok(Json(SeasonList { seasons }))
}
