//! Bringing a backup back.

use std::collections::HashMap;
use std::path::Path;

use anyhow::ensure;
use redis::Cmd;
use serde::Serialize;
use serde_json::json;

use super::file::{Reader, Record};
use crate::server::accounts::DIRECTORY_LUA;
use crate::server::friends::FRIENDSHIP_LUA;
use crate::server::league::{self, League};
use crate::server::ledger::{self, Draft, LEDGER_LUA};
use crate::server::secret;
use crate::server::store::{Script, Store, keys};
use crate::server::summary::Summary;

/// About how many fields or entries one script call writes.
const BATCH: usize = 1000;

static BEGIN: Script = Script::new(&[include_str!("begin.lua")]);
static LOAD: Script = Script::new(&[DIRECTORY_LUA, FRIENDSHIP_LUA, LEDGER_LUA, include_str!("load.lua")]);

#[derive(Default, Serialize)]
struct Batch {
    hashes: Vec<(String, HashMap<String, String>)>,
    drafts: Vec<Draft>,
    /// The length of the ledger before `drafts`.
    after: usize,
    #[serde(skip)]
    size: usize,
}

pub(crate) async fn restore(store: &Store, path: &Path) -> anyhow::Result<Summary> {
    // All of it is read once first, so that a damaged file changes nothing.
    let mut file = Reader::open(path)?;
    while file.next()?.is_some() {}

    if league::inspect(store).await?.is_empty() {
        League::load(store).await?;
    }
    let empty: bool = BEGIN.run(store, json!({})).await?;
    ensure!(empty, "this league already has players: restore into an empty DATA_DIR or Redis database");
    clear(store).await?;

    let (mut file, mut batch) = (Reader::open(path)?, Batch::default());
    while let Some(record) = file.next()? {
        batch.add(record);
        if batch.size >= BATCH {
            batch = batch.load(store).await?;
        }
    }
    batch.load(store).await?;

    let mut finish = redis::pipe();
    finish.atomic().hset(keys::LEAGUE, "epoch", &secret::token()[..8]).hdel(keys::LEAGUE, "restoring");
    store.batch::<()>(&finish).await?;
    Ok(Summary::new(store, ledger::length(store).await?).await?)
}

/// Removes whatever an empty league, or a restore that was cut short, has left.
async fn clear(store: &Store) -> anyhow::Result<()> {
    let mut scan = store.scan(&format!("{}*", keys::PREFIX));
    while let Some(mut found) = scan.next().await? {
        found.retain(|key| key != keys::LEAGUE && key != keys::ADDRESS);
        if !found.is_empty() {
            store.query::<()>(&Cmd::unlink(found)).await?;
        }
    }
    Ok(())
}

impl Batch {
    fn add(&mut self, record: Record) {
        match record {
            Record::Hash { key, fields } => {
                self.size += fields.len();
                self.hashes.push((key, fields));
            }
            Record::Entry { at, posting } => {
                self.size += 1;
                self.drafts.push(posting.draft_at(at.cast_signed()));
            }
            Record::End => (),
        }
    }

    /// Writes it, and returns the next, empty one.
    async fn load(self, store: &Store) -> anyhow::Result<Self> {
        LOAD.run::<()>(store, serde_json::to_value(&self)?).await?;
        Ok(Self { after: self.after + self.drafts.len(), ..Self::default() })
    }
}
