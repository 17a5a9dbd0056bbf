//! The size of a league, as the commands report it.

use std::fmt;

use redis::Cmd;

use super::keys::DIRECTORY;
use crate::server::store::{AppResult, Store};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Summary {
    players: u64,
    entries: u64,
}

impl Summary {
    /// The present players, and `entries` of the ledger.
    pub async fn new(store: &Store, entries: u64) -> AppResult<Self> {
        Ok(Self { players: store.query(&Cmd::zcard(DIRECTORY.name())).await?, entries })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players = if self.players == 1 { "player" } else { "players" };
        let entries = if self.entries == 1 { "entry" } else { "entries" };
        write!(formatter, "{} {players} and {} ledger {entries}", self.players, self.entries)
    }
}
