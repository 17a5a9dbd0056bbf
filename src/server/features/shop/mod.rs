//! The shop. A purchase and a refund are ledger entries, so the stock follows from the ledger too.

mod audit;
mod prizes;
mod purchases;

use std::time::Duration;

use http::Method;

use crate::api::shop::{HAND_OVER, HOST_PRIZE, HOST_PRIZES, HOST_PURCHASES, PRIZES, PURCHASES, REFUND};
use crate::dedup::Policy;
use crate::server::league::keys::LEDGER;
use crate::server::league::transactions;
use crate::server::store::{Key, Lua, Shape, keys};
use crate::server::web::limits::Cost;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature =
    Feature::new(routes).storing(&KEYS).audited_by(|store| Box::pin(audit::audit(store)));

keys! {
    /// When each purchase was handed over, by its sequence number.
    HANDED_OVER = Key::record("handed-over");
    /// Every prize that was ever listed, by id.
    PRIZE_LIST = Key::record("prizes");
    /// The sequence numbers of purchases: those that were `made` and those `refunded`, of `all` prizes or of one.
    SALES = Key::index("sales:{what}:{prize}", Shape::SortedSet, &LEDGER, purchases::index_sale);
}

static LUA: Lua = Lua::new(include_str!("shop.lua"), &[&KEYS, &transactions::LUA]);

fn routes() -> Routes {
    let key_required = || Policy::client_key(Duration::from_hours(24));
    Routes::default()
        .read(PRIZES, prizes::shop)
        .costing(Cost::WRITE)
        .write(Method::POST, PURCHASES, purchases::buy, key_required())
        .keeping(1000)
        .write(Method::POST, HOST_PRIZES, prizes::add, key_required())
        .keeping(500)
        .write(Method::PUT, HOST_PRIZE, prizes::change, Policy::read_only())
        .write(Method::DELETE, HOST_PRIZE, prizes::withdraw, Policy::default())
        .read(HOST_PURCHASES, purchases::list)
        .costing(Cost::HEAVY)
        .write(Method::POST, HAND_OVER, purchases::hand_over, Policy::default())
        .write(Method::POST, REFUND, purchases::refund, Policy::default())
}
