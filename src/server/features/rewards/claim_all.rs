//! Claiming several rewards, and the daily bonus, with one request.

use axum::extract::State;

use super::{LISTED, bonus};
use crate::api::ErrorCode;
use crate::api::rewards::{BonusClaim, Claims, ClaimsPaid, Paid};
use crate::server::league::rewards;
use crate::server::store::{AppError, AppResult};
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

/// Each payment is an atomic step of its own, and pays once. If this breaks off half way, sending it again
/// pays the rest and gives the same answer as if it had not.
pub(super) async fn claim_all(
    State(app): State<App>,
    caller: Caller,
    Json(claims): Json<Claims>,
) -> AppResult<Json<ClaimsPaid>> {
    if claims.rewards.len() > LISTED.unsigned_abs() {
        let message = format!("One request can claim {LISTED} rewards at most.");
        return Err(ErrorCode::InvalidValue.with(message).into());
    }
    let mut total = ClaimsPaid::default();
    if claims.bonus.is_some() {
        let date = bonus::date_of(&BonusClaim { date: claims.bonus }, &caller)?;
        add(&mut total, bonus::pay(&app.store, &caller, date).await)?;
    }
    for id in &claims.rewards {
        let entry = rewards::claim(&app.store, caller.id(), id, caller.today).await;
        add(&mut total, entry.map(|entry| entry.paid()))?;
    }
    if total.receipts.is_empty() {
        return Err(ErrorCode::NotFound.with("None of that is on offer.").into());
    }
    Ok(Json(total))
}

fn add(total: &mut ClaimsPaid, payment: AppResult<Paid>) -> AppResult<()> {
    match payment {
        Ok(Paid { receipt, points, .. }) if !total.receipts.contains(&receipt) => {
            total.points += points;
            total.receipts.push(receipt);
            Ok(())
        }
        // One claim that is not on offer must not refuse the request, since others may have been paid already.
        Ok(_) | Err(AppError::Refused(_)) => Ok(()),
        Err(error) => Err(error),
    }
}
