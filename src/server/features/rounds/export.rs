//! A round's report as CSV, with one row for each player and puzzle.

use axum::extract::State;
use axum::response::Response;
use futures_util::stream;
use serde::Deserialize;

use super::report;
use crate::api::RoundId;
use crate::api::rounds::WorkStage;
use crate::export::Cell;
use crate::server::features::hosting;
use crate::server::store::AppResult;
use crate::server::web::extract::Query;
use crate::server::web::sessions::Host;
use crate::server::web::state::App;

const COLUMNS: [&str; 15] = [
    "name",
    "display_name",
    "rank",
    "round_points",
    "struck",
    "puzzle",
    "kind",
    "difficulty",
    "stage",
    "seconds",
    "percent_filled",
    "wrong_answers",
    "hints",
    "techniques",
    "too_fast",
];

#[derive(Deserialize)]
pub(super) struct WhichRound {
    id: RoundId,
}

pub(super) async fn download(
    State(app): State<App>,
    Host(host): Host,
    Query(WhichRound { id }): Query<WhichRound>,
) -> AppResult<Response> {
    let report = report::read(&app.store, &host, &id).await?;
    let mut rows = Vec::new();
    for player in &report.players {
        for (index, (puzzle, work)) in report.puzzles.iter().zip(&player.work).enumerate() {
            rows.push([
                player.name.as_str().into(),
                player.display_name.as_str().into(),
                player.rank.into(),
                player.points.0.into(),
                yes_or_no(player.struck),
                (index + 1).into(),
                puzzle.kind.as_str().into(),
                puzzle.difficulty.as_str().into(),
                stage_name(work.stage).into(),
                work.seconds.into(),
                work.percent.into(),
                work.wrong_answers.into(),
                work.hints.into(),
                work.techniques.join(", ").into(),
                yes_or_no(work.too_fast),
            ]);
        }
    }
    Ok(hosting::download(&format!("round-{id}"), COLUMNS, stream::iter([Ok(rows)])))
}

fn yes_or_no(is_so: bool) -> Cell {
    Cell::from(if is_so { "yes" } else { "no" })
}

fn stage_name(stage: WorkStage) -> &'static str {
    match stage {
        WorkStage::NotStarted => "not_started",
        WorkStage::Working => "working",
        WorkStage::Solved => "solved",
        WorkStage::Late => "late",
    }
}
