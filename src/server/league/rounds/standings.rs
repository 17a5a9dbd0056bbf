//! A round's standings: most points first, then least time. Ties share a rank.

use serde::Serialize;

use super::{LUA, RoundEntry};
use crate::api::{RoundId, UserId};
use crate::server::store::{AppResult, Store, Stored, script};

/// More places than any round has players.
pub(crate) const ALL_PLACES: u32 = 1_000_000;
/// How many rows a player who is further down is shown on each side of their own.
const NEIGHBOURS: u32 = 2;

#[derive(Serialize)]
struct ReadStandings<'a> {
    round: &'a RoundId,
    places: u32,
    also: Option<&'a UserId>,
    neighbours: u32,
}
script!(ReadStandings<'_> => (Vec<(UserId, u64, Stored<RoundEntry>)>, u64), "standings.lua", [LUA]);

pub(crate) struct RankedEntry {
    pub user: UserId,
    pub rank: u64,
    pub entry: RoundEntry,
}

/// Everyone within the first `places`, however many share the last of them, and then the player `also` among
/// their neighbours if they are further down. Also returns how many players have a rank.
pub(crate) async fn read(
    store: &Store,
    round: &RoundId,
    places: u32,
    also: Option<&UserId>,
) -> AppResult<(Vec<RankedEntry>, u64)> {
    let read = ReadStandings { round, places, also, neighbours: NEIGHBOURS };
    let (rows, ranked) = store.run_unmarked(&read).await?;
    let rows = rows.into_iter().map(|(user, rank, Stored(entry))| RankedEntry { user, rank, entry });
    Ok((rows.collect(), ranked))
}
