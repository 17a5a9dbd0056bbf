//! The event stream, which tells an open page that something it shows has changed.
//!
//! An event names a [`Topic`] and carries nothing else. A [`Get`](super::Get) lists the topics that its
//! answer depends on, and the page repeats that read when it hears one of them.

use std::time::Duration;

use http::HeaderName;
use strum::{EnumCount, EnumString, IntoStaticStr, VariantArray};

/// The route of the stream. `?since=` takes a [`Viewer::rendered_at`](super::Viewer::rendered_at).
pub const EVENTS: &str = "/api/events";

/// The type of the event that shows that a quiet stream is still connected.
pub const HEARTBEAT: &str = "heartbeat";
/// The time between two heartbeats. Proxies commonly close a connection that is silent for a minute.
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(20);

/// On a response: the milliseconds until time alone makes it out of date, as midnight does.
pub const CHANGES_IN: HeaderName = HeaderName::from_static("x-changes-in");

/// Something that can change. A change is announced either to one player or to the whole league.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumCount, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    /// The player's own names, role, streak, points, history or rewards.
    Account,
    /// The player's friends or friend requests.
    Friends,
    /// The player's work on a puzzle, or which puzzles they have open.
    Puzzles,
    /// The player's counter on the Flow page.
    Counter,
    /// The names, points or standing of any player in the league.
    Players,
    /// The shop's prizes, their stock, or a purchase.
    Shop,
    /// The league's settings.
    League,
    /// Which rounds there are, and when they start and end.
    Rounds,
    /// The standings of any round.
    Standings,
    /// A sign-in has ended. The stream acts on this itself, and does not pass it on.
    Session,
}
