//! Rebuilding the indexes that follow from the ledger, with the same Lua that keeps them up to date.

use serde::Serialize;

use super::entry::{Draft, LedgerEntry};
use super::{LUA, LedgerReader, length};
use crate::server::league::boards::{self, Seasons};
use crate::server::league::keys::USER;
use crate::server::store::{AppResult, Store, script};

#[derive(Serialize)]
struct Reindex {
    entries: Vec<PlacedDraft>,
}
script!(Reindex => (), "reindex.lua", [LUA]);

#[derive(Serialize)]
struct PlacedDraft {
    draft: Draft,
    sequence: u64,
    at: i64,
}

#[derive(Serialize)]
struct UpdateBoards<'a> {
    users: Vec<&'a str>,
}
script!(UpdateBoards<'_> => (), "update_boards.lua", [boards::LUA]);

/// The indexes must have been deleted first, and the league must be closed.
pub(crate) async fn rebuild_indexes(store: &Store) -> AppResult<()> {
    // A player with no points is on the all-time board too.
    let mut users = store.scan(&USER.of("*"));
    while let Some(names) = users.next().await? {
        store
            .run(&UpdateBoards { users: names.iter().filter_map(|name| USER.owner_in(name)).collect() })
            .await?;
    }

    let seasons = Seasons::load(store).await?;
    let (mut reader, end) = (LedgerReader::default(), length(store).await?);
    while let Some(entries) = reader.next(store, end).await? {
        let place = |entry: LedgerEntry| {
            let (sequence, at) = (entry.sequence, entry.at.as_millisecond());
            let periods = entry.periods(&seasons);
            let mut draft = entry.posting.draft()?;
            draft.periods = periods;
            Ok(PlacedDraft { draft, sequence, at })
        };
        store.run(&Reindex { entries: entries.into_iter().map(place).collect::<AppResult<_>>()? }).await?;
    }
    Ok(())
}
