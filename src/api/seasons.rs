//! Seasons. Ending one keeps its standings for good, and starts a clean board.

use http::Method;
use serde::{Deserialize, Serialize};

use super::events::Topic;
use super::{Get, Operation, Write};

/// The route of [`list`].
pub const SEASONS: &str = "/api/seasons";
/// The route of [`begin`].
pub const HOST_SEASONS: &str = "/api/host/seasons";

/// Every season.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct SeasonList {
    /// From the first to the present one.
    pub seasons: Vec<Season>,
}

/// One season.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Season {
    /// Its number, from 1. It is the `period` of its leaderboard.
    pub id: String,
    /// Its name.
    pub name: String,
    /// The league date on which it ended. The present season has none.
    pub ended: Option<String>,
    /// The display names of those who came first, once it has ended.
    pub winners: Vec<String>,
}

/// The season to begin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct NewSeason {
    /// Up to 40 characters.
    pub name: String,
}

/// Reads the seasons.
pub fn list() -> Get<SeasonList> {
    Get::new(SEASONS).topics(&[Topic::League])
}

/// Ends the present season and begins another, as a host.
pub fn begin(name: String) -> Write<Season> {
    Write::new(Operation::Season, Method::POST, HOST_SEASONS, &NewSeason { name })
}
