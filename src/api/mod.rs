//! The game's paths, request and response types and error codes, written once for both sides.
//!
//! Each feature has its paths as constants, which the server routes, and functions that return a
//! [`Get`] or a [`Write`], which pages hand to a hook.

pub mod auth;
pub mod class_list;
pub mod dailies;
mod endpoint;
mod error;
pub mod events;
pub mod flow;
pub mod friends;
pub mod gifts;
pub mod history;
pub mod host;
mod id;
pub mod leaderboard;
pub mod me;
mod operation;
mod points;
pub mod progress;
pub mod puzzles;
pub mod rewards;
pub mod rounds;
pub mod seasons;
pub mod shop;

use serde::{Deserialize, Serialize};

pub use endpoint::{Done, Get, Write, with_query};
pub use error::{ApiError, ErrorCode};
pub use id::{FriendshipId, InvalidId, PrizeId, PurchaseId, PuzzleId, ReceiptId, RewardId, RoundId, UserId};
pub use operation::Operation;
pub use points::Points;

pub use crate::protocol::Receipt;

/// The route that tells what became of the caller's request with a key.
pub const REQUEST: &str = "/api/requests/{id}";

/// The sign-in page.
pub const SIGN_IN: &str = "/";

/// The route of the API's description.
pub const OPENAPI: &str = "/api/openapi.json";

/// The page on which a player lands when no other is asked for.
pub const HOME: &str = "/play";

/// What a page knows before it asks anything. It holds for the page's life.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Boot {
    /// Who is signed in.
    pub viewer: Option<Viewer>,
    /// The league's public settings.
    pub league: League,
    /// Why the last sign-in in this browser is over, if it did not end with a logout.
    pub sign_in_notice: Option<String>,
}

/// The player for whom a page was rendered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Viewer {
    /// Their id.
    pub user_id: UserId,
    /// Their sign-in.
    pub session: auth::SessionInfo,
    /// When the server began to render the page, in milliseconds by the league's clock.
    pub rendered_at: u64,
}

/// What anyone may know about the league.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct League {
    /// Its name.
    pub name: String,
    /// Whether registering takes a join code.
    pub needs_join_code: bool,
    /// Whether anyone new may register at all.
    pub takes_players: bool,
    /// Whether players may send gifts.
    pub gifts: bool,
    /// Whether players are shown the Flow page.
    pub flow: bool,
    /// Whether only hosts can change a display name.
    pub names_locked: bool,
}
