//! The dailies as a competition. The puzzles feature issues and times them; this one shows the results.

mod ranking;
mod times;

use std::collections::BTreeSet;

use axum::extract::State;
use jiff::ToSpan;
use jiff::civil::Date;
use redis::Cmd;
use serde::Deserialize;

use crate::api::dailies::{ARCHIVE, Archive, TIMES, TODAY, Today};
use crate::api::{Points, UserId};
use crate::puzzle::Kind;
use crate::server::features::puzzles::{DAILY_FINISHERS, DAILY_TIMES, daily, practice};
use crate::server::league::boards::Period;
use crate::server::league::players;
use crate::server::store::{AppResult, Store};
use crate::server::web::extract::{Json, Query};
use crate::server::web::limits::Cost;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes);

const FINISHERS_NAMED: usize = 5;
const DAYS_PER_PAGE: usize = 14;

fn routes() -> Routes {
    Routes::default().read(TODAY, today).read(ARCHIVE, archive).read(TIMES, times::table).costing(Cost::WRITE)
}

async fn today(State(app): State<App>, caller: Caller) -> AppResult<Json<Today>> {
    let (rank, (finishers, more_finishers), practised) = tokio::try_join!(
        rank_this_week(&app.store, &caller),
        finishers(&app.store, caller.today),
        practice::load(&app.store, caller.id()),
    )?;
    let streak = caller.player.streak.length(caller.today);
    Ok(Json(Today { rank, streak, finishers, more_finishers, practice_left: practised.left(&caller) }))
}

async fn rank_this_week(store: &Store, caller: &Caller) -> AppResult<Option<u64>> {
    let board = Period::week_of(caller.today).board();
    let score: Option<Points> = store.query(&Cmd::zscore(&board, caller.id().as_str())).await?;
    let Some(score) = score else { return Ok(None) };
    let ahead: u64 = store.query(&Cmd::zcount(&board, format!("({score}"), "+inf")).await?;
    Ok(Some(ahead + 1))
}

/// The names of a few who have finished a daily of `date`, and how many more have.
async fn finishers(store: &Store, date: Date) -> AppResult<(Vec<String>, u64)> {
    let mut read = redis::pipe();
    for kind in Kind::ALL {
        read.zrange(DAILY_TIMES.of(daily::id(kind, date)?), 0, FINISHERS_NAMED as isize - 1);
    }
    let count = Cmd::hlen(DAILY_FINISHERS.of(date));
    let (finishers, count): (Vec<Vec<UserId>>, usize) =
        tokio::try_join!(store.batch(&read), store.query(&count))?;
    let mut seen = BTreeSet::new();
    let mut ids: Vec<UserId> = finishers.into_iter().flatten().filter(|id| seen.insert(id.clone())).collect();

    ids.truncate(FINISHERS_NAMED);
    let more = count.saturating_sub(ids.len());
    let named = players::load_all(store, ids).await?.into_iter().filter(|player| player.is_active());
    Ok((named.map(|player| player.display_name).collect(), more as u64))
}

#[derive(Deserialize, schemars::JsonSchema)]
struct ArchivePage {
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    from: Option<Date>,
}

async fn archive(
    State(app): State<App>,
    caller: Caller,
    Query(page): Query<ArchivePage>,
) -> AppResult<Json<Archive>> {
    let newest = page.from.unwrap_or(caller.today).min(caller.today);
    let offered = newest.series(-1.day()).take_while(|date| daily::is_offered(*date, caller.today));
    let mut dates: Vec<Date> = offered.take(DAYS_PER_PAGE + 1).collect();
    let earlier = dates.get(DAYS_PER_PAGE).map(Date::to_string);
    dates.truncate(DAYS_PER_PAGE);
    Ok(Json(Archive { dailies: daily::listings(&app.store, &caller, &dates).await?, earlier }))
}
