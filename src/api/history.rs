//! A player's own entries in the ledger.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::events::Topic;
use super::{Get, Points, ReceiptId};

/// The route of [`page`].
pub const HISTORY: &str = "/api/history";
/// The most entries on one page.
pub const MAX_LIMIT: usize = 1000;

/// Why points moved.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray,
)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    /// A solved puzzle.
    Reward,
    /// The daily bonus.
    DailyBonus,
    /// A gift to another player.
    GiftSent,
    /// A gift from another player.
    GiftReceived,
    /// A host's correction.
    Correction,
    /// A prize that was bought in the shop.
    Purchase,
    /// The price of one, paid back.
    Refund,
}

impl EntryKind {
    /// The kind as it appears in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// What a player would call it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Reward => "Puzzle",
            Self::DailyBonus => "Daily bonus",
            Self::GiftSent => "Gift sent",
            Self::GiftReceived => "Gift received",
            Self::Correction => "Correction",
            Self::Purchase => "Purchase",
            Self::Refund => "Refund",
        }
    }
}

/// One movement of points.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct HistoryEntry {
    /// Its place in the ledger.
    pub sequence: u64,
    /// Its receipt's id.
    pub id: ReceiptId,
    /// RFC 3339, in the league's time zone: `2027-01-31T18:05:09+01:00`.
    pub at: String,
    /// Why the points moved.
    pub kind: EntryKind,
    /// The change to the balance, or for a correction of the score alone, to the score.
    pub points: Points,
    /// The balance afterwards.
    pub balance: Points,
    /// The puzzle, the bonus's date, the other player's name, the host's reason or the prize.
    pub note: String,
}

/// Some entries, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Page {
    /// The entries.
    pub entries: Vec<HistoryEntry>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
    /// How many entries match the filter, on all pages.
    pub total: u64,
}

/// Which entries to read. An empty field filters nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    /// An [`EntryKind::as_str`].
    pub kind: String,
    /// The first league date, `YYYY-MM-DD`.
    pub from: String,
    /// The last league date.
    pub to: String,
}

/// Reads up to `limit` entries, from the newest or, if it is not empty, from `cursor`.
pub fn page(filter: &Filter, cursor: &str, limit: usize) -> Get<Page> {
    let Filter { kind, from, to } = filter;
    let limit = limit.to_string();
    Get::with_query(
        HISTORY,
        &[("kind", kind), ("from", from), ("to", to), ("cursor", cursor), ("limit", &limit)],
    )
    .topics(&[Topic::Account, Topic::League])
}
