//! Giving points to another player.

use http::Method;
use serde::{Deserialize, Serialize};

use super::{Get, Operation, Points, Receipt, Write};

/// The route of [`send`].
pub const TRANSFERS: &str = "/api/transfers";
/// The route of [`recipient`].
pub const PLAYERS: &str = "/api/players";

/// A gift. It moves balance, not score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gift {
    /// The recipient's name.
    pub to: String,
    /// 1 or more.
    pub amount: Points,
}

/// A gift that has arrived.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    /// The receipt of the giver's entry.
    pub receipt: Receipt,
    /// The giver's balance just after the gift.
    pub balance: Points,
}

/// Who a name belongs to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipient {
    /// Their name, as they spell it.
    pub name: String,
    /// Their display name.
    pub display_name: String,
}

/// Looks up a player, so that the giver can confirm who is meant.
pub fn recipient(name: &str) -> Get<Recipient> {
    Get::with_query(PLAYERS, &[("name", name)])
}

/// Sends a gift.
pub fn send(gift: &Gift) -> Write<Sent> {
    Write::new(Operation::Gift, Method::POST, TRANSFERS, gift)
}
