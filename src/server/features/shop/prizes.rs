//! The prizes: showing them, and a host's changes to them.

use std::collections::HashMap;

use axum::extract::State;
use redis::{Cmd, Pipeline};
use serde::{Deserialize, Serialize};

use super::{LUA, PRIZE_LIST, SALES, purchases};
use crate::api::history::EntryKind;
use crate::api::shop::{Prize, PrizeAdded, PrizeDetails, Shop};
use crate::api::{Done, ErrorCode, Points, PrizeId};
use crate::dedup::RequestKey;
use crate::server::league::{ledger, names};
use crate::server::store::{AppResult, Store, Stored, script, secret};
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::{Caller, Host};
use crate::server::web::state::App;

const MAX_PRIZES: u32 = 100;
const MAX_NAME_CHARS: usize = 80;
const MAX_PRICE: Points = Points(1_000_000);
const MAX_STOCK: u32 = 1_000_000;
const OWN_PURCHASES_LISTED: isize = 50;

/// A prize as Redis holds it. Only `shop.lua` writes one.
#[derive(Deserialize)]
pub(super) struct PrizeRecord {
    pub name: String,
    pub price: Points,
    /// The stock, including those that have been sold.
    total: Option<u32>,
    version: u64,
    #[serde(default)]
    withdrawn: bool,
}

impl PrizeRecord {
    /// How many are left after the sales that [`count_sales`] counts, if it has a stock.
    pub fn left(&self, made: u32, refunded: u32) -> Option<i64> {
        self.total.map(|total| i64::from(total) - i64::from(made) + i64::from(refunded))
    }
}

/// Adds two replies to `read`: how many purchases of a prize were made, and how many were refunded.
pub(super) fn count_sales(read: &mut Pipeline, id: &str) {
    read.zcard(SALES.of(format_args!("made:{id}"))).zcard(SALES.of(format_args!("refunded:{id}")));
}

/// What the scripts that add and change a prize both take.
#[derive(Serialize)]
struct CheckedDetails {
    name: String,
    price: Points,
    stock: Option<u32>,
}

#[derive(Serialize)]
struct AddPrize<'a> {
    id: &'a PrizeId,
    #[serde(flatten)]
    details: CheckedDetails,
    /// The digest of the details, which tells a repeat from another use of the key.
    request: String,
    limit: u32,
}
script!(AddPrize<'_> => (), "add.lua", [LUA]);

#[derive(Serialize)]
struct ChangePrize {
    id: PrizeId,
    #[serde(flatten)]
    details: CheckedDetails,
    version: Option<u64>,
    stock_seen: Option<u32>,
    /// Equal for two runs of one change.
    request: String,
}
script!(ChangePrize => (), "change.lua", [LUA]);

#[derive(Serialize)]
struct WithdrawPrize {
    id: PrizeId,
}
script!(WithdrawPrize => (), "withdraw.lua", [LUA]);

fn check(details: &PrizeDetails) -> AppResult<CheckedDetails> {
    let invalid = |rule: &str| ErrorCode::InvalidValue.with(rule);
    let name = names::printable(&details.name, MAX_NAME_CHARS)
        .ok_or_else(|| invalid("A prize needs a name, of 80 characters at most."))?;
    if !(Points(1)..=MAX_PRICE).contains(&details.price) {
        return Err(invalid("A price is a whole number from 1 to 1,000,000.").into());
    }
    if details.stock > Some(MAX_STOCK) {
        return Err(invalid("A stock is a whole number up to 1,000,000, or empty for no limit.").into());
    }
    Ok(CheckedDetails { name, price: details.price, stock: details.stock })
}

pub(super) async fn find(store: &Store, id: &PrizeId) -> AppResult<Option<PrizeRecord>> {
    let stored: Option<Stored<PrizeRecord>> = store.query(&Cmd::hget(PRIZE_LIST.name(), id.as_str())).await?;
    Ok(stored.map(|stored| stored.0))
}

pub(super) async fn shop(State(app): State<App>, caller: Caller) -> AppResult<Json<Shop>> {
    let own = ledger::latest(&app.store, caller.id(), EntryKind::Purchase, OWN_PURCHASES_LISTED).await?;
    let purchases = purchases::describe(&app.store, &caller.league.calendar, &own).await?;
    Ok(Json(Shop { prizes: on_offer(&app.store).await?, purchases }))
}

async fn on_offer(store: &Store) -> AppResult<Vec<Prize>> {
    let all: HashMap<String, Stored<PrizeRecord>> = store.query(&Cmd::hgetall(PRIZE_LIST.name())).await?;
    let listed: Vec<_> = all.into_iter().filter(|(_, Stored(record))| !record.withdrawn).collect();
    let mut counts = redis::pipe();
    for (id, _) in &listed {
        count_sales(&mut counts, id);
    }
    let counts: Vec<u32> = store.batch(counts.atomic()).await?;

    let mut prizes = Vec::new();
    for ((id, Stored(record)), counts) in listed.into_iter().zip(counts.chunks_exact(2)) {
        let (made, refunded) = (counts[0], counts[1]);
        let stock = record.left(made, refunded).map(|left| u32::try_from(left).unwrap_or(0));
        prizes.push(Prize {
            id: id.try_into()?,
            name: record.name,
            price: record.price,
            stock,
            version: record.version,
        });
    }
    prizes.sort_by_cached_key(|prize| (prize.price, prize.name.to_lowercase(), prize.id.clone()));
    Ok(prizes)
}

pub(super) async fn add(
    State(app): State<App>,
    Host(host): Host,
    key: RequestKey,
    Json(details): Json<PrizeDetails>,
) -> AppResult<Json<PrizeAdded>> {
    let details = check(&details)?;
    let key = key.client().ok_or(ErrorCode::KeyRequired)?;
    let id = secret::digest(&format!("prize:{}:{key}", host.id())).try_into()?;
    let request = secret::digest(&serde_json::to_string(&details)?);
    app.store.run(&AddPrize { id: &id, details, request, limit: MAX_PRIZES }).await?;
    Ok(Json(PrizeAdded { id }))
}

pub(super) async fn change(
    State(app): State<App>,
    _: Host,
    Path(id): Path<PrizeId>,
    key: RequestKey,
    Json(details): Json<PrizeDetails>,
) -> AppResult<Json<Done>> {
    let request = key.client().map_or_else(secret::short_id, secret::digest);
    let PrizeDetails { version, stock_seen, .. } = details;
    app.store.run(&ChangePrize { id, details: check(&details)?, version, stock_seen, request }).await?;
    Ok(Json(Done {}))
}

pub(super) async fn withdraw(
    State(app): State<App>,
    _: Host,
    Path(id): Path<PrizeId>,
) -> AppResult<Json<Done>> {
    app.store.run(&WithdrawPrize { id }).await?;
    Ok(Json(Done {}))
}
