//! What the features share of rounds: when one is open, who has solved what in it, and its prizes.
//!
//! Nothing runs when a round starts or ends. Its state follows from the time, and the first request after its
//! end settles it, on whichever instance that arrives.

mod entry;
mod record;
mod settlement;
pub(crate) mod standings;

pub(crate) use entry::{CountedSolve, RoundEntry, RoundSeat, SolveResult};
pub(crate) use record::{Round, RoundRecord};
pub(crate) use settlement::{settle, settle_all};

use super::boards;
use crate::server::store::{Key, Lua, Shape, keys};

keys! {
    /// Every round, by id.
    ROUNDS = Key::record("rounds");
    /// The entry of each player who has come to a round.
    ROUND_ENTRIES = Key::record("round-entries:{round}");

    /// The id of every round, by its end.
    ROUNDS_BY_END = Key::index("rounds-by-end", Shape::SortedSet, &ROUNDS, record::index_by_end);
    /// The ids of the rounds whose prizes have yet to be granted, by their end.
    UNSETTLED_ROUNDS = Key::index("unsettled-rounds", Shape::SortedSet, &ROUNDS, record::index_unsettled);
    /// The players who can have a rank in a round, from the best.
    ROUND_ORDER = Key::index("round-order:{round}", Shape::SortedSet, &ROUND_ENTRIES, entry::index_order);
}

/// The Lua functions that read rounds and write their entries.
pub(crate) static LUA: Lua = Lua::new(include_str!("rounds.lua"), &[&KEYS, &boards::LUA]);
