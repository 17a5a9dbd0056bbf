//! A daily's table of times.

use axum::extract::State;
use redis::Cmd;
use serde::Deserialize;

use super::ranking::{self, Place, Ranking};
use crate::api::dailies::{TimeRow, Times};
use crate::api::{ErrorCode, PuzzleId, UserId};
use crate::server::features::friends;
use crate::server::features::puzzles::daily::{self, DailyTime};
use crate::server::features::puzzles::{DAILY_TIMES, pace};
use crate::server::league::players;
use crate::server::store::AppResult;
use crate::server::web::extract::{Json, Path, Query};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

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
    let key = DAILY_TIMES.of(&id);
    let own: Option<i64> = app.store.query(&Cmd::zscore(&key, caller.id().as_str())).await?;
    let Ranking { rows: shown, total } = match selection.among {
        Among::All => ranking::of_everyone(&app.store, &key, caller.id()).await?,
        Among::Friends => {
            let mut circle = friends::accepted(&app.store, caller.id()).await?;
            circle.push(caller.id().clone());
            ranking::among(&app.store, &key, caller.id(), circle).await?
        }
    };

    let ids: Vec<UserId> = shown.iter().map(|place| place.user.clone()).collect();
    let names = players::both_names(&app.store, &ids).await?;
    // Only a host is told which times no person could make.
    let made = if caller.player.host { daily::load(&app.store, &id).await? } else { None };
    let mut rows = Vec::new();
    for (Place { user, score, rank }, [name, display_name]) in shown.into_iter().zip(names) {
        let DailyTime { seconds, hints } = DailyTime::from_score(score);
        let too_fast = made.as_ref().is_some_and(|made| pace::is_too_fast(made, u64::from(seconds) * 1000));
        rows.push(TimeRow { rank, name, display_name, seconds, hints, too_fast, you: user == *caller.id() });
    }
    let result = own.map(|score| result_line(&caller.league.name, &title, DailyTime::from_score(score)));
    Ok(Json(Times { title, rows, total, result }))
}

fn result_line(league: &str, title: &str, DailyTime { seconds, hints }: DailyTime) -> String {
    let hints = match hints {
        0 => "no hints".to_owned(),
        1 => "1 hint".to_owned(),
        hints => format!("{hints} hints"),
    };
    format!("{league} · {title} · {}:{:02}, {hints}", seconds / 60, seconds % 60)
}
