//! The signed-in player's profile.

use http::Method;
use serde::{Deserialize, Serialize};

use super::events::Topic;
use super::{Get, League, Operation, Points, UserId, Write};

/// The route of [`get`] and [`update`].
pub const ME: &str = "/api/me";
/// The route of [`chart`].
pub const CHART: &str = "/api/me/chart";
/// The route of [`menu`].
pub const MENU: &str = "/api/me/menu";

/// The signed-in player.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Me {
    /// Their id.
    pub id: UserId,
    /// The name that they sign in with, and by which others find them.
    pub name: String,
    /// The name that others see first.
    pub display_name: String,
    /// What they have earned, which ranks them.
    pub score: Points,
    /// What they can give away.
    pub balance: Points,
    /// The days in a row, up to today or yesterday, on which they solved a puzzle.
    pub streak: u32,
    /// Whether they run the league.
    pub host: bool,
    /// Whether a host has locked their own display name. The league's `names_locked` does that too.
    pub name_locked: bool,
    /// Rises with each change to the profile.
    pub version: u64,
}

/// A change to the profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ProfileUpdate {
    /// The new display name.
    pub display_name: String,
    /// The [`Me::version`] that the change is based on. If given, a later change is never undone.
    pub version: Option<u64>,
}

/// A player's score over time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Chart {
    /// Every day up to today, oldest first: at least a week and at most 90 days.
    pub days: Vec<ChartDay>,
}

/// One league day of a [`Chart`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ChartDay {
    /// `YYYY-MM-DD`.
    pub date: String,
    /// The score at the day's end.
    pub score: Points,
}

/// What the frame around every page shows, besides [`Me`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Menu {
    /// The league's public settings.
    pub league: League,
    /// How many rewards the player has yet to claim.
    pub rewards: usize,
    /// How many friend requests they have yet to answer.
    pub friend_requests: usize,
}

/// Reads the profile.
pub fn get() -> Get<Me> {
    Get::new(ME).topics(&[Topic::Account, Topic::League])
}

/// Changes the profile.
pub fn update(update: &ProfileUpdate) -> Write<Me> {
    Write::new(Operation::Profile, Method::PUT, ME, update)
}

/// Reads the score over time.
pub fn chart() -> Get<Chart> {
    Get::new(CHART).topics(&[Topic::Account, Topic::League])
}

/// Reads what waits for the player, and the league's settings.
pub fn menu() -> Get<Menu> {
    Get::new(MENU).topics(&[Topic::Account, Topic::Friends, Topic::League])
}
