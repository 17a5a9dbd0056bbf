//! Gifts of points.

mod recipients;

use std::time::Duration;

use axum::extract::State;
use http::Method;
use serde::Deserialize;
use serde_json::json;

use crate::api::gifts::{PLAYERS, SUGGESTIONS, Sent, TRANSFERS};
use crate::api::history::EntryKind;
use crate::api::{ErrorCode, Points};
use crate::dedup::{Policy, RequestKey};
use crate::server::league::ledger::{Posting, Reason};
use crate::server::league::players::{self, Player};
use crate::server::league::transactions::Transaction;
use crate::server::store::AppResult;
use crate::server::web::extract::Json;
use crate::server::web::limits::Cost;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes);

fn routes() -> Routes {
    let key_required = Policy::client_key(Duration::from_hours(24));
    Routes::default()
        .read(PLAYERS, recipients::find)
        .costing(Cost::WRITE)
        .read(SUGGESTIONS, recipients::suggest)
        .costing(Cost::WRITE)
        .write(Method::POST, TRANSFERS, send, key_required)
        .keeping(1000)
}

/// A [`Gift`](crate::api::gifts::Gift) with any number as its amount, so that 1.5 breaks a rule
/// rather than the parser.
#[derive(Deserialize, schemars::JsonSchema)]
struct Offer {
    to: String,
    #[schemars(with = "u64")]
    amount: serde_json::Number,
}

async fn send(
    State(app): State<App>,
    caller: Caller,
    key: RequestKey,
    Json(offer): Json<Offer>,
) -> AppResult<Json<Sent>> {
    let transaction = Transaction {
        actor: caller.id(),
        key: key.client().ok_or(ErrorCode::KeyRequired)?,
        request: json!(["gift", offer.to, offer.amount]),
    };
    let recipient = players::find_other(&app.store, caller.id(), &offer.to).await?;
    let paid =
        transaction.run(&app.store, plan(&caller, recipient, &offer, transaction.cause())).await?.paid();
    Ok(Json(Sent { receipt: paid.receipt, balance: paid.balance }))
}

fn plan(
    giver: &Caller,
    recipient: Result<Player, ErrorCode>,
    offer: &Offer,
    cause: String,
) -> Result<Vec<Posting>, ErrorCode> {
    if !giver.league.gifts {
        return Err(ErrorCode::GiftsOff);
    }
    let amount =
        offer.amount.as_i64().filter(|&amount| amount > 0).map(Points).ok_or(ErrorCode::InvalidAmount)?;
    let (from, to) = (giver.id(), &recipient?.id);
    let sides = [(from, to, EntryKind::GiftSent, -amount), (to, from, EntryKind::GiftReceived, amount)];
    let postings = sides.map(|(user, other, kind, points)| {
        Posting::new(user, kind, points, giver.today, cause.clone(), Reason::Gift(other.clone()))
    });
    Ok(postings.into())
}
