//! A daily's table of times.

use axum::extract::State;
use redis::Cmd;
use serde::Deserialize;

use crate::api::dailies::{TimeRow, Times};
use crate::api::{ErrorCode, PuzzleId, UserId};
use crate::server::features::friends;
use crate::server::features::puzzles::daily::{self, DailyTime};
use crate::server::features::puzzles::{DAILY_TIMES, pace};
use crate::server::league::boards::Ranker;
use crate::server::league::players;
use crate::server::store::AppResult;
use crate::server::web::extract::{Json, Path, Query};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

const TOP: u64 = 50;
/// How many rows are shown on either side of a player's own.
const NEIGHBOURS: usize = 2;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Among {
    #[default]
    All,
    Friends,
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Selection {
    #[serde(default)]
    among: Among,
}

pub(super) async fn table(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<PuzzleId>,
    Query(selection): Query<Selection>,
) -> AppResult<Json<Times>> {
    let (kind, date) =
        daily::parse(&id).filter(|(_, date)| *date <= caller.today).ok_or(ErrorCode::NotFound)?;
    let title = format!("Daily {}, {}", kind.title(), date.strftime("%-d %B %Y"));
    let mut times: Vec<(UserId, i64)> =
        app.store.query(&Cmd::zrange_withscores(DAILY_TIMES.of(&id), 0, -1)).await?;
    let own =
        times.iter().find(|(user, _)| user == caller.id()).map(|(_, score)| DailyTime::from_score(*score));
    if selection.among == Among::Friends {
        let friends = friends::accepted(&app.store, caller.id()).await?;
        times.retain(|(user, _)| user == caller.id() || friends.contains(user));
    }

    let unranked = players::unranked_among(&app.store, times.iter().map(|(user, _)| user)).await?;
    times.retain(|(user, _)| !unranked.contains(user));

    let own_place = times.iter().position(|(user, _)| user == caller.id());
    let is_near_own = |place: usize| own_place.is_some_and(|own| own.abs_diff(place) <= NEIGHBOURS);
    let (mut ranker, mut shown) = (Ranker::default(), Vec::new());
    for (place, (user, score)) in times.iter().enumerate() {
        let rank = ranker.rank(*score);
        if rank <= TOP || is_near_own(place) {
            shown.push((user.clone(), rank, DailyTime::from_score(*score)));
        }
    }

    let ids: Vec<UserId> = shown.iter().map(|(user, ..)| user.clone()).collect();
    let names = players::both_names(&app.store, &ids).await?;
    // Only a host is told which times no person could make.
    let made = if caller.player.host { daily::load(&app.store, &id).await? } else { None };
    let mut rows = Vec::new();
    for ((user, rank, DailyTime { seconds, hints }), [name, display_name]) in shown.into_iter().zip(names) {
        let too_fast = made.as_ref().is_some_and(|made| pace::is_too_fast(made, u64::from(seconds) * 1000));
        rows.push(TimeRow { rank, name, display_name, seconds, hints, too_fast, you: user == *caller.id() });
    }
    let result = own.map(|time| result_line(&caller.league.name, &title, time));
    Ok(Json(Times { title, rows, total: times.len() as u64, result }))
}

fn result_line(league: &str, title: &str, DailyTime { seconds, hints }: DailyTime) -> String {
    let hints = match hints {
        0 => "no hints".to_owned(),
        1 => "1 hint".to_owned(),
        hints => format!("{hints} hints"),
    };
    format!("{league} · {title} · {}:{:02}, {hints}", seconds / 60, seconds % 60)
}
