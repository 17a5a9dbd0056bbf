//! Bringing a backup back.

use std::path::Path;

use anyhow::ensure;
use serde::Serialize;

use super::migrate;
use crate::server::league::summary::Summary;
use crate::server::league::{keys, ledger};
use crate::server::store::backup::{BackupReader, Line, Loader};
use crate::server::store::inspect::inspect;
use crate::server::store::migration::format_1::{EntryConverter, LEDGER_NAME};
use crate::server::store::migration::{FORMAT, Stage, check_format};
use crate::server::store::own_keys::LEAGUE;
use crate::server::store::{Schema, Store, script, secret};

#[derive(Serialize)]
struct BeginRestore {
    format: u32,
    new_id: String,
}
script!(BeginRestore => bool, "begin_restore.lua", [keys::KEYS]);

/// Reads all of a backup, to see that it can be restored. Returns its number of ledger entries.
pub(crate) fn verify(path: &Path) -> anyhow::Result<u64> {
    let (mut file, mut count) = (BackupReader::open(path)?, 0);
    check_format(file.format)?;
    while let Some(line) = file.next()? {
        match line {
            Line::Stream { key, entries } if key == LEDGER_NAME => count += entries.len() as u64,
            Line::Entry { .. } => count += 1,
            _ => (),
        }
    }
    Ok(count)
}

/// Restores a backup that has passed [`verify`].
pub(crate) async fn restore(store: &Store, schema: &Schema, path: &Path) -> anyhow::Result<Summary> {
    let file = BackupReader::open(path)?;
    inspect(store).await?;
    let is_closed = store.run(&BeginRestore { format: FORMAT, new_id: secret::short_id() }).await?;
    ensure!(is_closed, "this league already has players: restore into an empty DATA_DIR or Redis database");
    schema.clear(store).await?;

    let stage = if file.format < FORMAT { Stage::Converting } else { Stage::Indexing };
    load_records(store, file).await?;
    migrate::finish_from(stage, store, schema).await?;

    let mut reopen = redis::pipe();
    reopen.atomic().hset(LEAGUE.name(), "epoch", secret::short_id()).hdel(LEAGUE.name(), "restoring");
    store.batch::<()>(&reopen).await?;
    Ok(Summary::new(store, ledger::length(store).await?).await?)
}

async fn load_records(store: &Store, mut file: BackupReader) -> anyhow::Result<()> {
    let (mut loader, mut old_entries) = (Loader::new(store), EntryConverter::default());
    while let Some(line) = file.next()? {
        match line {
            Line::Hash { key, mut fields } => {
                if key == "league" {
                    fields.retain(|name, _| name != "id" && name != "format");
                }
                loader.set_fields(&key, fields).await?;
            }
            Line::Stream { key, entries } => loader.append(&key, entries).await?,
            Line::Entry { at, posting } => {
                loader.append(LEDGER_NAME, vec![old_entries.convert(at, &posting)?]).await?;
            }
            Line::End => (),
        }
    }
    Ok(loader.finish().await?)
}
