//! A daily's table of times.

use axum::extract::State;
use redis::Cmd;
use serde::Deserialize;

use crate::api::dailies::{TimeRow, Times};
use crate::api::{ErrorCode, PuzzleId, UserId};
use crate::server::features::friends;
use crate::server::features::puzzles::DAILY_TIMES;
use crate::server::features::puzzles::daily::{self, DailyTime};
use crate::server::league::boards::Ranker;
use crate::server::league::players;
use crate::server::store::AppResult;
use crate::server::web::extract::{Json, Path, Query};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

const TOP: usize = 50;
/// How many of the quickest are read to fill the top, since some may not be ranked.
const QUICKEST_READ: usize = 100;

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

    let quickest = times.iter().take(QUICKEST_READ).map(|(user, _)| user.clone());
    let mut known = players::load_all(&app.store, quickest.collect()).await?;
    known.push(caller.player.clone());
    let player = |user: &UserId| known.iter().find(|player| player.id == *user);
    times.retain(|(user, _)| player(user).is_none_or(|player| player.is_ranked()));

    let (mut ranker, mut rows) = (Ranker::default(), Vec::new());
    for (place, (user, score)) in times.iter().enumerate() {
        let (rank, you) = (ranker.rank(*score), user == caller.id());
        if let Some(player) = player(user).filter(|_| place < TOP || you) {
            let (DailyTime { seconds, hints }, player) = (DailyTime::from_score(*score), player.clone());
            rows.push(TimeRow {
                rank,
                name: player.name,
                display_name: player.display_name,
                seconds,
                hints,
                you,
            });
        }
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
