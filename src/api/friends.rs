//! Friend requests and friendships. A change names an id, so a late retry cannot touch a newer one.

use http::Method;
use serde::{Deserialize, Serialize};

use super::endpoint::fill;
use super::events::Topic;
use super::{Done, FriendshipId, Get, Operation, Points, Write};

/// The route of [`list`].
pub const FRIENDS: &str = "/api/friends";
/// The route of [`remove`].
pub const FRIEND: &str = "/api/friends/{id}";
/// The route of [`request`].
pub const REQUESTS: &str = "/api/friends/requests";
/// The route of [`cancel`].
pub const REQUEST: &str = "/api/friends/requests/{id}";
/// The route of [`accept`].
pub const ACCEPT: &str = "/api/friends/requests/{id}/accept";
/// The route of [`decline`].
pub const DECLINE: &str = "/api/friends/requests/{id}/decline";

/// How two players stand, as one of them sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// This player has asked the other.
    Sent,
    /// The other has asked this player.
    Received,
    /// They are friends.
    Friends,
}

/// A friend, or a player at the other end of a request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Friend {
    /// The request's or friendship's id.
    pub id: FriendshipId,
    /// How the two stand.
    pub standing: Standing,
    /// The other player's name.
    pub name: String,
    /// Their display name.
    pub display_name: String,
    /// Their score.
    pub score: Points,
}

/// A player's friends and requests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Friends {
    /// In order of name.
    pub friends: Vec<Friend>,
}

/// A friend request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct FriendRequest {
    /// The other player's name.
    pub to: String,
}

/// Reads the player's friends and requests.
pub fn list() -> Get<Friends> {
    Get::new(FRIENDS).topics(&[Topic::Friends, Topic::Players])
}

/// Asks a player to be friends. If they have asked too, the two are friends at once.
pub fn request(to: String) -> Write<Friend> {
    let request = FriendRequest { to };
    Write::new(Operation::Befriend, Method::POST, REQUESTS, &request).about(FRIENDS).named(&request.to)
}

/// Accepts a received request.
pub fn accept(id: &FriendshipId) -> Write<Done> {
    change(Method::POST, ACCEPT, id)
}

/// Declines a received request.
pub fn decline(id: &FriendshipId) -> Write<Done> {
    change(Method::POST, DECLINE, id)
}

/// Takes back a sent request.
pub fn cancel(id: &FriendshipId) -> Write<Done> {
    change(Method::DELETE, REQUEST, id)
}

/// Ends a friendship.
pub fn remove(id: &FriendshipId) -> Write<Done> {
    change(Method::DELETE, FRIEND, id)
}

fn change(method: Method, route: &str, id: &FriendshipId) -> Write<Done> {
    Write::new(Operation::Friendship, method, fill(route, id.as_str()), &Done {}).about(FRIENDS)
}
