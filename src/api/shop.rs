//! The shop, in which players spend their balance on the host's prizes.

use http::Method;
use serde::{Deserialize, Serialize};

use super::endpoint::fill;
use super::events::Topic;
use super::gifts::Sent;
use super::{Done, Get, Operation, Points, PrizeId, PurchaseId, Write};

/// The route of [`shop`].
pub const PRIZES: &str = "/api/prizes";
/// The route of [`buy`].
pub const PURCHASES: &str = "/api/prizes/{id}/purchases";
/// The route of [`add`].
pub const HOST_PRIZES: &str = "/api/host/prizes";
/// The route of [`change`] and [`withdraw`].
pub const HOST_PRIZE: &str = "/api/host/prizes/{id}";
/// The route of [`purchases`].
pub const HOST_PURCHASES: &str = "/api/host/purchases";
/// The route of [`hand_over`].
pub const HAND_OVER: &str = "/api/host/purchases/{id}/hand-over";
/// The route of [`refund`].
pub const REFUND: &str = "/api/host/purchases/{id}/refund";

/// The shop as one player sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Shop {
    /// What is on offer, cheapest first.
    pub prizes: Vec<Prize>,
    /// The player's own latest fifty purchases, newest first.
    pub purchases: Vec<Purchase>,
}

/// Something to buy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Prize {
    /// Its id.
    pub id: PrizeId,
    /// Its name.
    pub name: String,
    /// What it takes from the balance.
    pub price: Points,
    /// How many are left, if there is a limit.
    pub stock: Option<u32>,
    /// Rises with each change that a host makes to it.
    pub version: u64,
}

/// A prize as a host lists or changes it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PrizeDetails {
    /// Up to 80 characters.
    pub name: String,
    /// 1 to 1,000,000.
    pub price: Points,
    /// How many can be bought from now on. Without it there is no limit.
    pub stock: Option<u32>,
    /// For a change: the [`Prize::version`] that it is based on. If given, a later change is never undone.
    pub version: Option<u64>,
    /// For a change: the [`Prize::stock`] that the host saw. If given, what has sold since is taken off `stock`.
    pub stock_seen: Option<u32>,
}

/// The id of a new prize.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PrizeAdded {
    /// The id.
    pub id: PrizeId,
}

/// An order for one of a prize.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Order {
    /// The price that the player saw. If given, the purchase is refused at any other.
    pub price: Option<Points>,
}

/// One purchase.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Purchase {
    /// Its id.
    pub id: PurchaseId,
    /// The prize's name, as it was then.
    pub prize: String,
    /// What was paid.
    pub price: Points,
    /// The buyer's name.
    pub name: String,
    /// The buyer's display name.
    pub display_name: String,
    /// When, in RFC 3339.
    pub at: String,
    /// What has become of it.
    pub state: PurchaseState,
}

/// What has become of a purchase.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PurchaseState {
    /// The host has yet to hand it over.
    Waiting,
    /// The player has it.
    HandedOver,
    /// The player has their points back.
    Refunded,
}

/// The purchases as a host sees them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Purchases {
    /// The oldest 500 that are waiting and the latest fifty others, newest first.
    pub purchases: Vec<Purchase>,
}

/// Reads the prizes, and the player's own purchases.
pub fn shop() -> Get<Shop> {
    Get::new(PRIZES).topics(&[Topic::Shop])
}

/// Buys one of a prize.
pub fn buy(prize: &Prize) -> Write<Sent> {
    let order = Order { price: Some(prize.price) };
    Write::new(Operation::Purchase, Method::POST, fill(PURCHASES, prize.id.as_str()), &order)
}

/// Lists a prize, as a host.
pub fn add(details: &PrizeDetails) -> Write<PrizeAdded> {
    Write::new(Operation::Shop, Method::POST, HOST_PRIZES, details)
}

/// Changes a prize, as a host.
pub fn change(id: &PrizeId, details: &PrizeDetails) -> Write<Done> {
    Write::new(Operation::Shop, Method::PUT, fill(HOST_PRIZE, id.as_str()), details)
}

/// Takes a prize out of the shop, as a host. Its purchases stay.
pub fn withdraw(id: &PrizeId) -> Write<Done> {
    Write::new(Operation::Shop, Method::DELETE, fill(HOST_PRIZE, id.as_str()), &Done {})
}

/// Reads everyone's purchases, as a host.
pub fn purchases() -> Get<Purchases> {
    Get::new(HOST_PURCHASES).topics(&[Topic::Shop])
}

/// Notes that the buyer has their prize, as a host.
pub fn hand_over(id: &PurchaseId) -> Write<Done> {
    Write::new(Operation::Shop, Method::POST, fill(HAND_OVER, id.as_str()), &Done {}).about(id.as_str())
}

/// Gives the buyer their points back and returns the prize to the stock, as a host.
pub fn refund(id: &PurchaseId) -> Write<Done> {
    Write::new(Operation::Shop, Method::POST, fill(REFUND, id.as_str()), &Done {}).about(id.as_str())
}
