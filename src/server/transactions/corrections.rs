//! A host's correction of a player's points.

use axum::Router;
use axum::extract::State;
use axum::routing::post;
use serde_json::json;

use super::Transaction;
use crate::api::history::EntryKind;
use crate::api::host::{CORRECTIONS, Correction};
use crate::api::rewards::Paid;
use crate::api::{ErrorCode, UserId};
use crate::dedup::RequestKey;
use crate::server::error::AppResult;
use crate::server::extract::{Json, Path};
use crate::server::ledger::Posting;
use crate::server::sessions::Host;
use crate::server::state::App;
use crate::server::{name, players};

const MAX_POINTS: u64 = 1_000_000;
const MAX_REASON_CHARS: usize = 200;

pub(crate) fn router() -> Router<App> {
    Router::new().route(CORRECTIONS, post(correct))
}

async fn correct(
    State(app): State<App>,
    Host(host): Host,
    Path(user): Path<UserId>,
    key: RequestKey,
    Json(Correction { points, reason }): Json<Correction>,
) -> AppResult<Json<Paid>> {
    if !(1..=MAX_POINTS).contains(&points.unsigned_abs()) {
        return Err(ErrorCode::InvalidValue
            .with("A correction is 1 to 1,000,000 points, up or down.")
            .into());
    }
    let no_reason = || ErrorCode::InvalidValue.with("Give a reason, of 200 characters at most.");
    let note = name::printable(&reason, MAX_REASON_CHARS).ok_or_else(no_reason)?;
    let request = json!(["correction", user, points, note]);
    let transaction =
        Transaction { actor: host.id(), key: key.client().ok_or(ErrorCode::KeyRequired)?, request };

    let posting = Posting::new(&user, EntryKind::Correction, points, host.today, transaction.cause());
    let posting = Posting { note, other: Some(host.id().clone()), ..posting };
    let exists =
        players::load_all(&app.store, vec![user.clone()]).await?.iter().any(|player| !player.deleted);
    let plan = if exists { Ok(vec![posting]) } else { Err(ErrorCode::NotFound) };
    Ok(Json(transaction.run(&app.store, plan).await?.paid()))
}
