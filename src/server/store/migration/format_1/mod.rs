//! From format 1 to format 2.
//!
//! The keys and records of both formats are spelt out here. The app's own types will move on with later
//! formats, and this step must not move with them.

mod ledger;
mod plays;

use std::path::Path;

use anyhow::Context;
pub(crate) use ledger::{EntryConverter, LEDGER_NAME};

use crate::server::store::Store;
use crate::server::store::backup::{BackupWriter, copy_hashes};
use crate::server::store::key::Key;

static PLAY: Key = Key::record("play:{player}:{puzzle}");
static REWARDS: Key = Key::record("rewards:{player}");
static OPEN: Key = Key::record("open:{player}");
static PUZZLES: Key = Key::record("puzzles");

/// The hashes that a backup holds, each before those that it refers to.
static HASHES: [&Key; 8] = [
    &Key::record("friendships"),
    &Key::record("refusals:{player}"),
    &PLAY,
    &REWARDS,
    &OPEN,
    &PUZZLES,
    &Key::record("user:{player}"),
    &Key::record("league"),
];

/// Writes a backup of format 1, which the release of that format can restore too. Returns its ledger's length.
pub(crate) async fn save(store: &Store, path: &Path) -> anyhow::Result<u64> {
    let unwritable = || format!("cannot write {}", path.display());
    let mut file = BackupWriter::create(path, 1).with_context(unwritable)?;
    let mut ledger = store.read_stream(&ledger::LEDGER).await?;
    for key in HASHES {
        copy_hashes(store, key, &mut file).await?;
    }
    let mut length = 0;
    while let Some(entries) = ledger.next().await? {
        for entry in entries {
            file.write(&ledger::backup_line(entry)?)?;
            length += 1;
        }
    }
    file.finish(path).with_context(unwritable)?;
    Ok(length)
}

/// Writes the records of format 2. Running it again changes nothing.
pub(crate) async fn convert(store: &Store) -> anyhow::Result<()> {
    plays::convert(store).await?;
    ledger::convert_rewards(store).await?;
    ledger::convert(store).await
}

/// Whether the key called `name` has no place in format 2. Indexes are not listed, since all are rebuilt.
pub(crate) fn is_obsolete(name: &str) -> bool {
    [&PLAY, &PUZZLES, &Key::passing("clock")].iter().any(|key| key.owner_in(name).is_some())
}
