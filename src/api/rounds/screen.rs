//! A round as a projector shows it.

use serde::{Deserialize, Serialize};

use super::RoundSummary;
use crate::api::endpoint::fill;
use crate::api::events::Topic;
use crate::api::host::QrCode;
use crate::api::{Get, Points, RoundId};

/// The route of [`get`].
pub const SCREEN: &str = "/api/rounds/{id}/screen";

/// Everything on the screen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RoundScreen {
    /// The round.
    pub round: RoundSummary,
    /// The milliseconds until it starts or, once it is open, until it ends.
    pub left_ms: Option<u64>,
    /// The points for each place, from the first.
    pub prizes: Vec<Points>,
    /// How to join it. Only a host is given this, since it holds the join code.
    pub invitation: Option<RoundInvitation>,
    /// The ranked players from the best, then the others in the order of their arrival.
    pub players: Vec<ScreenRow>,
}

/// The way into the league, and on to the round.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RoundInvitation {
    /// The league's address, to be typed.
    pub address: String,
    /// Empty if registering needs none.
    pub join_code: String,
    /// A link that holds the join code and leads to the round.
    pub link: String,
    /// That link as a QR code.
    pub qr_code: QrCode,
}

/// One player on the screen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ScreenRow {
    /// Absent until they have solved a puzzle.
    pub rank: Option<u64>,
    /// Their display name, or their name if another player in the round goes by the same.
    pub name: String,
    /// Their points in the round.
    pub points: Points,
    /// Their total time.
    pub seconds: u64,
}

/// Reads a round for the projector.
pub fn get(id: &RoundId) -> Get<RoundScreen> {
    Get::new(fill(SCREEN, id.as_str())).topics(&[Topic::Rounds, Topic::Standings])
}
