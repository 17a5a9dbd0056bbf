//! Claiming rewards and the daily bonus.

use http::Method;
use serde::{Deserialize, Serialize};

use super::endpoint::fill;
use super::events::Topic;
use super::{Done, Get, Operation, Points, Receipt, RewardId, Write};

/// The route of [`unclaimed`].
pub const REWARDS: &str = "/api/rewards";
/// The route of [`claim`].
pub const CLAIM: &str = "/api/rewards/{id}/claim";
/// The route of [`claim_all`].
pub const CLAIMS: &str = "/api/rewards/claims";
/// The route of [`claim_bonus`].
pub const DAILY_BONUS: &str = "/api/daily-bonus";

/// Points that a solve has earned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Reward {
    /// Its id.
    pub id: RewardId,
    /// What it pays.
    pub points: Points,
    /// What it is for, such as "Easy Binary".
    pub note: String,
}

/// What a player can claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Unclaimed {
    /// The newest hundred rewards, newest first.
    pub rewards: Vec<Reward>,
    /// How many there are in all.
    pub total: u64,
    /// Today's bonus.
    pub bonus: DailyBonus,
}

/// Points for dropping by.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct DailyBonus {
    /// Its league date, `YYYY-MM-DD`.
    pub date: String,
    /// What it pays.
    pub points: Points,
    /// Whether it has been paid.
    pub claimed: bool,
}

/// A claim of the daily bonus.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct BonusClaim {
    /// Its league date; today if absent.
    pub date: Option<String>,
}

/// A payment. Every claim of one reward gets the same receipt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Paid {
    /// The ledger's receipt.
    pub receipt: Receipt,
    /// What was paid.
    pub points: Points,
    /// The balance just after the payment.
    pub balance: Points,
}

/// Several claims at once. It names each, so that a late retry cannot claim what the player has not seen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Claims {
    /// Up to a hundred rewards, in the order in which to pay them.
    #[serde(default)]
    pub rewards: Vec<RewardId>,
    /// The league date of a daily bonus to claim too.
    pub bonus: Option<String>,
}

/// The payments for [`Claims`], including any that an earlier claim had made already.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ClaimsPaid {
    /// Their sum.
    pub points: Points,
    /// The ledger's receipt for each.
    pub receipts: Vec<Receipt>,
}

/// Reads what the player can claim.
pub fn unclaimed() -> Get<Unclaimed> {
    Get::new(REWARDS).topics(&[Topic::Account, Topic::League])
}

/// Claims a reward.
pub fn claim(id: &RewardId) -> Write<Paid> {
    Write::new(Operation::Claim, Method::POST, fill(CLAIM, id.as_str()), &Done {})
}

/// Claims several rewards, and perhaps a daily bonus.
pub fn claim_all(claims: &Claims) -> Write<ClaimsPaid> {
    Write::new(Operation::ClaimAll, Method::POST, CLAIMS, claims)
}

/// Claims the bonus of `date`, so that a retry after midnight still means that day's.
pub fn claim_bonus(date: String) -> Write<Paid> {
    Write::new(Operation::DailyBonus, Method::POST, DAILY_BONUS, &BonusClaim { date: Some(date) })
}
