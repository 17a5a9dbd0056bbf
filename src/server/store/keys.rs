//! Every key of the league's data. Scripts spell the same names with `key(…)`.

use std::fmt::Display;

use jiff::civil::Date;

use crate::api::history::EntryKind;
use crate::api::{PuzzleId, UserId};

/// What every key starts with.
pub const PREFIX: &str = "solveonce:";

fn key(name: &str, of: impl Display) -> String {
    format!("{PREFIX}{name}:{of}")
}

// The record: what a backup holds. All but the ledger are hashes.

/// The format version and the host's settings.
pub const LEAGUE: &str = "solveonce:league";
/// A stream of every movement of points.
pub const LEDGER: &str = "solveonce:ledger";
/// Every issued puzzle, by id.
pub const PUZZLES: &str = "solveonce:puzzles";
/// Every friend request and friendship, by pair of players.
pub const FRIENDSHIPS: &str = "solveonce:friendships";

/// A player's profile and credentials.
pub fn user(user: &UserId) -> String {
    key("user", user)
}

/// The id of a player's open puzzle of each sort.
pub fn open(user: &UserId) -> String {
    key("open", user)
}

/// The answers and hints of one player for one puzzle.
pub fn play(user: &UserId, puzzle: &PuzzleId) -> String {
    key("play", format_args!("{user}:{puzzle}"))
}

/// Every reward that a player has earned, by id.
pub fn rewards(user: &UserId) -> String {
    key("rewards", user)
}

// `refusals:{user}`: a player's refused gifts and corrections, by idempotency key.

// Indexes: what a restore rebuilds from the record.

/// A hash from the digest of every name ever used to its player.
pub const NAMES: &str = "solveonce:names";
/// A sorted set of `{folded name}\0{id}`, for listing players.
pub const DIRECTORY: &str = "solveonce:directory";
/// A sorted set of the players in good standing, by score.
pub const BOARD: &str = "solveonce:board:all";

/// Like [`BOARD`], for the week that starts on `monday`.
pub fn week_board(monday: Date) -> String {
    key("board", monday)
}

/// A hash of a player's balance, score, and points by day and week.
pub fn account(user: &UserId) -> String {
    key("account", user)
}

/// A hash from each of a player's claims, gifts and corrections to its ledger entry.
pub fn causes(user: &UserId) -> String {
    key("causes", user)
}

/// A sorted set of the places of a player's ledger entries, of one kind or of all.
pub fn history(user: &UserId, kind: Option<EntryKind>) -> String {
    key("history", format_args!("{user}:{}", kind.map_or("all", EntryKind::as_str)))
}

/// A sorted set of a player's unclaimed rewards, by time.
pub fn unclaimed(user: &UserId) -> String {
    key("unclaimed", user)
}

/// A hash from a player's friendship ids to fields of [`FRIENDSHIPS`].
pub fn friends(user: &UserId) -> String {
    key("friends", user)
}

// `clock`: the time of the ledger's newest entry.

// What is not worth a backup. All but the address expire.

/// Where players reach the league, for the links that the command line prints.
pub const ADDRESS: &str = "solveonce:address";

/// A hash of one sign-in, by its refresh token's digest. It expires when the sign-in has been idle.
pub fn session(id: &str) -> String {
    key("session", id)
}

/// The session of an access token.
pub fn access(digest: &str) -> String {
    key("access", digest)
}

/// A player's counter on the Flow page.
pub fn counter(user: &UserId) -> String {
    key("counter", user)
}

// `counted:{run}`: exists for a few seconds after one run of the counter's handler.

/// The player and generation that a reset link is for.
pub fn reset_link(digest: &str) -> String {
    key("reset-link", digest)
}

/// Exists for an unused link to the host role.
pub fn host_link(digest: &str) -> String {
    key("host-link", digest)
}

/// Exists for a browser in which a player has signed in before.
pub fn device(user: &UserId, digest: &str) -> String {
    key("device", format_args!("{user}:{digest}"))
}

/// A count of recent wrong guesses.
pub fn failures(of: impl Display) -> String {
    key("failures", of)
}

/// Exists if a player was shown the bonus of `date`.
pub fn bonus_offer(user: &UserId, date: Date) -> String {
    key("offer", format_args!("{user}:{date}"))
}
