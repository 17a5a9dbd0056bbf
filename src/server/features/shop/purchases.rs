//! Buying a prize, and what a host then does about it.

use axum::extract::State;
use redis::Cmd;
use serde::Serialize;
use serde_json::json;

use super::{HANDED_OVER, LUA, SALES, prizes};
use crate::api::gifts::Sent;
use crate::api::history::EntryKind;
use crate::api::shop::{Order, Purchase, PurchaseState, Purchases};
use crate::api::{Done, ErrorCode, Points, PrizeId, PurchaseId, UserId};
use crate::dedup::RequestKey;
use crate::server::league::calendar::Calendar;
use crate::server::league::ledger::{self, Draft, LedgerEntry, Posting, Reason};
use crate::server::league::players;
use crate::server::league::transactions::{Prepared, Transaction};
use crate::server::store::{AppResult, IndexEntry, RecordField, Store, script};
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::{Caller, Host};
use crate::server::web::state::App;

const WAITING_LISTED: usize = 500;
const SETTLED_LISTED: usize = 50;
/// How many purchases are looked at in one step of the search for those.
const STEP: isize = 100;

#[derive(Serialize)]
struct Buy<'a> {
    prize: &'a PrizeId,
    price: Points,
    transaction: Prepared<'a>,
}
script!(Buy<'_> => LedgerEntry, "buy.lua", [LUA]);

#[derive(Serialize)]
struct Settle {
    purchase: u64,
    prize: PrizeId,
    refund: Option<Draft>,
}
script!(Settle => (), "settle.lua", [LUA]);

/// The entries of `SALES` that follow from a ledger entry.
pub(super) fn index_sale(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    if !field.mentions("prize") {
        return Ok(Vec::new());
    }
    let LedgerEntry { sequence, posting, .. } = LedgerEntry::parse(field.owner, field.value)?;
    let (what, prize, purchase) = match posting.reason {
        Reason::Purchase { prize, .. } => ("made", prize, sequence),
        Reason::Refund { prize, purchase, .. } => ("refunded", prize, purchase),
        _ => return Ok(Vec::new()),
    };
    let entry = |of: &str| IndexEntry::new(SALES.of(format_args!("{what}:{of}")), purchase, purchase);
    Ok(vec![entry(prize.as_str()), entry("all")])
}

pub(super) async fn buy(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<PrizeId>,
    key: RequestKey,
    Json(order): Json<Order>,
) -> AppResult<Json<Sent>> {
    let prize = prizes::find(&app.store, &id).await?.ok_or(ErrorCode::NotFound)?;
    let transaction = Transaction {
        actor: caller.id(),
        key: key.client().ok_or(ErrorCode::KeyRequired)?,
        request: json!(["purchase", id, order.price]),
    };
    let plan = if order.price.is_some_and(|seen| seen != prize.price) {
        Err(ErrorCode::PriceChanged)
    } else {
        let (reason, cause) = (Reason::Purchase { prize: id.clone(), name: prize.name }, transaction.cause());
        Ok(vec![Posting::new(caller.id(), EntryKind::Purchase, -prize.price, caller.today, cause, reason)])
    };
    let paid = app
        .store
        .run(&Buy { prize: &id, price: prize.price, transaction: transaction.prepare(plan) })
        .await?
        .paid();
    Ok(Json(Sent { receipt: paid.receipt, balance: paid.balance }))
}

pub(super) async fn hand_over(
    State(app): State<App>,
    _: Host,
    Path(id): Path<PurchaseId>,
) -> AppResult<Json<Done>> {
    let (entry, prize, _) = find(&app.store, &id).await?;
    app.store.run(&Settle { purchase: entry.sequence, prize, refund: None }).await?;
    Ok(Json(Done {}))
}

pub(super) async fn refund(
    State(app): State<App>,
    Host(host): Host,
    Path(id): Path<PurchaseId>,
) -> AppResult<Json<Done>> {
    let (LedgerEntry { sequence: purchase, posting, .. }, prize, name) = find(&app.store, &id).await?;
    let (reason, cause) =
        (Reason::Refund { prize: prize.clone(), name, purchase }, format!("refund:{purchase}"));
    let refund = Posting::new(&posting.user, EntryKind::Refund, -posting.points, host.today, cause, reason);
    app.store.run(&Settle { purchase, prize, refund: Some(refund.draft()) }).await?;
    Ok(Json(Done {}))
}

/// The receipt is a part of the id, since after a restore another purchase may have the same sequence number.
fn id_of(entry: &LedgerEntry) -> String {
    format!("{}-{}", entry.sequence, entry.posting.id)
}

/// A purchase's entry, and its prize's id and name.
async fn find(store: &Store, id: &PurchaseId) -> AppResult<(LedgerEntry, PrizeId, String)> {
    let sequence = id.as_str().split_once('-').and_then(|(sequence, _)| sequence.parse().ok());
    let entry = ledger::entries(store, sequence.as_slice()).await?.pop();
    let entry = entry.filter(|entry| id_of(entry) == id.as_str()).ok_or(ErrorCode::NotFound)?;
    match entry.posting.reason.clone() {
        Reason::Purchase { prize, name } => Ok((entry, prize, name)),
        _ => Err(ErrorCode::NotFound.into()),
    }
}

/// Goes back from the newest purchase only as far as the oldest that is still waiting.
pub(super) async fn list(State(app): State<App>, Host(host): Host) -> AppResult<Json<Purchases>> {
    let (all, mut read) = (SALES.of("made:all"), redis::pipe());
    read.atomic().zcard(&all).zcard(SALES.of("refunded:all")).hlen(HANDED_OVER.name());
    read.zrevrange(&all, 0, STEP - 1);
    let (made, refunded, handed_over, mut step): (usize, usize, usize, Vec<u64>) =
        app.store.batch(&read).await?;

    let (mut waiting, mut settled) = (Vec::new(), Vec::new());
    while let Some(&oldest) = step.last() {
        for (&purchase, state) in step.iter().zip(states(&app.store, &step).await?) {
            if state == PurchaseState::Waiting { waiting.push(purchase) } else { settled.push(purchase) }
        }
        if waiting.len() + refunded + handed_over >= made && settled.len() >= SETTLED_LISTED {
            break;
        }
        step = app
            .store
            .query(&Cmd::zrevrangebyscore_limit(&all, format!("({oldest}"), "-inf", 0, STEP))
            .await?;
    }
    let mut listed: Vec<u64> = waiting.into_iter().rev().take(WAITING_LISTED).collect();
    listed.extend(settled.into_iter().take(SETTLED_LISTED));
    listed.sort_unstable_by(|one, other| other.cmp(one));
    Ok(Json(Purchases { purchases: describe(&app.store, &host.league.calendar, &listed).await? }))
}

/// The states of the purchases with these sequence numbers, of which there is at least one.
async fn states(store: &Store, sequences: &[u64]) -> AppResult<Vec<PurchaseState>> {
    let mut read = redis::pipe();
    read.zscore_multiple(SALES.of("refunded:all"), sequences).hmget(HANDED_OVER.name(), sequences);
    let (refunded, handed_over): (Vec<Option<u64>>, Vec<Option<u64>>) = store.batch(&read).await?;
    let state = |settled| match settled {
        (Some(_), _) => PurchaseState::Refunded,
        (None, Some(_)) => PurchaseState::HandedOver,
        (None, None) => PurchaseState::Waiting,
    };
    Ok(refunded.into_iter().zip(handed_over).map(state).collect())
}

/// The purchases with these sequence numbers, in that order.
pub(super) async fn describe(
    store: &Store,
    calendar: &Calendar,
    sequences: &[u64],
) -> AppResult<Vec<Purchase>> {
    if sequences.is_empty() {
        return Ok(Vec::new());
    }
    let entries = ledger::entries(store, sequences).await?;
    let buyers: Vec<UserId> = entries.iter().map(|entry| entry.posting.user.clone()).collect();
    let names = players::both_names(store, &buyers).await?;
    let states = states(store, sequences).await?;

    let mut purchases = Vec::new();
    for ((entry, [name, display_name]), state) in entries.into_iter().zip(names).zip(states) {
        purchases.push(Purchase {
            id: id_of(&entry).try_into()?,
            prize: entry.posting.reason.note(&Default::default()),
            price: -entry.posting.points,
            name,
            display_name,
            at: calendar.format(entry.at),
            state,
        });
    }
    Ok(purchases)
}
