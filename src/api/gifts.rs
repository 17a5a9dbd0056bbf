//! Giving points to another player.

use http::Method;
use serde::{Deserialize, Serialize};

use super::{Get, Operation, Points, Receipt, Write};

/// The route of [`send`].
pub const TRANSFERS: &str = "/api/transfers";
/// The route of [`recipient`].
pub const PLAYERS: &str = "/api/players";

/// The route of [`suggestions`].
pub const SUGGESTIONS: &str = "/api/players/suggestions";

/// A gift. It moves balance, not score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Gift {
    /// The recipient's name.
    pub to: String,
    /// 1 or more.
    pub amount: Points,
}

/// A gift that has arrived.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Sent {
    /// The receipt of the giver's entry.
    pub receipt: Receipt,
    /// The giver's balance just after the gift.
    pub balance: Points,
}

/// Who a name belongs to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Recipient {
    /// Their name, as they spell it.
    pub name: String,
    /// Their display name.
    pub display_name: String,
    /// Whether they are the caller's friend.
    pub friend: bool,
}

/// Players whom the caller may mean.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Suggestions {
    /// Up to eight, friends first.
    pub players: Vec<Recipient>,
}

/// Reads the players with a name or display name in which a word starts with `typed`.
pub fn suggestions(typed: &str) -> Get<Suggestions> {
    Get::with_query(SUGGESTIONS, &[("typed", typed)])
}

/// Finds the player who is most likely meant by what was typed, so that the giver can confirm them.
pub fn recipient(typed: &str) -> Get<Recipient> {
    Get::with_query(PLAYERS, &[("typed", typed)])
}

/// Sends a gift.
pub fn send(gift: &Gift) -> Write<Sent> {
    Write::new(Operation::Gift, Method::POST, TRANSFERS, gift)
}
