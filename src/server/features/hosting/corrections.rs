//! A host's correction of a player's points.

use axum::extract::State;
use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::json;

use crate::api::history::EntryKind;
use crate::api::host::{Corrected, Correction};
use crate::api::rewards::Paid;
use crate::api::{ErrorCode, UserId};
use crate::dedup::RequestKey;
use crate::server::league::ledger::{Posting, Reason};
use crate::server::league::names;
use crate::server::league::players;
use crate::server::league::transactions::Transaction;
use crate::server::store::AppResult;
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::Host;
use crate::server::web::state::App;

const MAX_POINTS: u64 = 1_000_000;
const MAX_REASON_CHARS: usize = 200;

pub(super) async fn correct(
    State(app): State<App>,
    Host(host): Host,
    Path(user): Path<UserId>,
    key: RequestKey,
    Json(Correction { points, reason, changes, date }): Json<Correction>,
) -> AppResult<Json<Paid>> {
    if !(1..=MAX_POINTS).contains(&points.0.unsigned_abs()) {
        return Err(ErrorCode::InvalidValue
            .with("A correction is 1 to 1,000,000 points, up or down.")
            .into());
    }
    let no_reason = || ErrorCode::InvalidValue.with("Give a reason, of 200 characters at most.");
    let note = names::printable(&reason, MAX_REASON_CHARS).ok_or_else(no_reason)?;
    let chosen_date = date.map(|date| parse_date(&date, host.today)).transpose()?;
    let request = match (changes, chosen_date) {
        (Corrected::Both, None) => json!(["correction", user, points, note]),
        _ => json!(["correction", user, points, note, changes, chosen_date]),
    };
    let transaction =
        Transaction { actor: host.id(), key: key.client().ok_or(ErrorCode::KeyRequired)?, request };

    let date = chosen_date.unwrap_or(host.today);
    let reason =
        Reason::Correction { host: host.id().clone(), text: note, changes, backdated: date < host.today };
    let posting = Posting::new(&user, EntryKind::Correction, points, date, transaction.cause(), reason);
    let exists =
        players::load_all(&app.store, vec![user.clone()]).await?.iter().any(|player| !player.deleted);
    let plan = if exists { Ok(vec![posting]) } else { Err(ErrorCode::NotFound) };
    Ok(Json(transaction.run(&app.store, plan).await?.paid()))
}

/// A day that is long past is more likely a mistyped year.
fn parse_date(text: &str, today: Date) -> AppResult<Date> {
    let allowed = today.saturating_sub(2.years())..=today;
    let invalid =
        || ErrorCode::InvalidValue.with("A correction belongs to today, or to a day in the last two years.");
    Ok(text.parse().ok().filter(|date| allowed.contains(date)).ok_or_else(invalid)?)
}
