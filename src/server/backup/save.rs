//! Taking a backup.

use std::path::Path;

use anyhow::Context;

use super::file::{Record, Writer};
use crate::server::league::League;
use crate::server::ledger;
use crate::server::store::{Fields, Store, keys};
use crate::server::summary::Summary;

/// The hashes of the record, each before those that it refers to.
const HASHES: [&str; 8] =
    ["friendships", "refusals:*", "play:*", "rewards:*", "open:*", "puzzles", "user:*", "league"];
const SCAN_COUNT: usize = 200;

pub(crate) async fn save(store: &Store, path: &Path) -> anyhow::Result<Summary> {
    League::open_existing(store).await?;
    let unwritable = || format!("cannot write {}", path.display());
    let mut file = Writer::create(path).with_context(unwritable)?;
    let entries = ledger::length(store).await?;

    for pattern in HASHES.map(|pattern| format!("{}{pattern}", keys::PREFIX)) {
        if !pattern.ends_with('*') {
            save_hashes(store, &mut file, vec![pattern]).await?;
            continue;
        }
        let mut scan = store.scan(&pattern);
        while let Some(found) = scan.next().await? {
            save_hashes(store, &mut file, found).await?;
        }
    }
    let summary = Summary::new(store, entries).await?;

    let mut reader = ledger::Reader::default();
    while let Some(batch) = reader.next(store, entries).await? {
        for entry in batch {
            file.write(&Record::Entry { at: entry.place.millisecond, posting: entry.posting })?;
        }
    }
    file.finish(path).with_context(unwritable)?;
    Ok(summary)
}

/// Writes hashes of any size, a part of each per round trip.
async fn save_hashes(store: &Store, file: &mut Writer, hashes: Vec<String>) -> anyhow::Result<()> {
    let mut unfinished: Vec<(String, u64)> = hashes.into_iter().map(|key| (key, 0)).collect();
    while !unfinished.is_empty() {
        let mut pipeline = redis::pipe();
        for (key, cursor) in &unfinished {
            pipeline.cmd("HSCAN").arg((key, cursor, "COUNT", SCAN_COUNT));
        }
        let parts: Vec<(u64, Fields)> = store.batch(&pipeline).await?;
        for ((key, cursor), (next, Fields(fields))) in unfinished.iter_mut().zip(parts) {
            *cursor = next;
            if !fields.is_empty() {
                file.write(&Record::Hash { key: key[keys::PREFIX.len()..].to_owned(), fields })?;
            }
        }
        unfinished.retain(|(_, cursor)| *cursor != 0);
    }
    Ok(())
}
