//! `solveonce recover`: going on after data has been lost, from the most that there still is.

use std::path::PathBuf;

use redis::Cmd;

use super::restore::{restore, verify};
use crate::server::league::keys::NAMES;
use crate::server::league::ledger;
use crate::server::league::summary::Summary;
use crate::server::store::inspect::inspect;
use crate::server::store::own_keys::LEAGUE;
use crate::server::store::{DataSettings, ROLLED_BACK, Schema, Store, secret};

/// Opens the league again, as Redis has it or from a daily backup. Returns what to tell the host.
///
/// `was_repaired` says that Redis was started on what was left of a damaged log.
pub(crate) async fn recover(
    store: &Store,
    schema: &Schema,
    settings: &DataSettings,
    was_repaired: bool,
) -> anyhow::Result<String> {
    let record = inspect(store).await?;
    let is_missing = record.is_empty() || record.flag("restoring")?;
    if !(was_repaired || is_missing || record.flag(ROLLED_BACK)?) {
        return Ok("Nothing needs recovering.".to_owned());
    }
    let entries_left = ledger::length(store).await?;
    let has_players: bool = store.query(&Cmd::exists(NAMES.name())).await?;
    let backup = newest_sound_backup(settings);

    match backup.filter(|&(_, entries)| is_missing || !has_players || entries > entries_left) {
        Some((file, _)) => {
            if !record.is_empty() {
                // A restore replaces only a league that is closed.
                store.query::<()>(&Cmd::hset(LEAGUE.name(), ROLLED_BACK, "true")).await?;
            }
            let summary = restore(store, schema, &file).await?;
            Ok(format!("Recovered {summary} from {}. Anything later is lost.", file.display()))
        }
        None if is_missing => {
            // Half a restore would keep the league closed, and its backup still exists.
            anyhow::ensure!(record.is_empty(), "a restore has not finished: run `solveonce restore` again");
            Ok(format!(
                "Nothing is left of the league, and there is no daily backup. If you have another, run `{}`. \
                 Otherwise the next start begins a new league.",
                settings.command("restore FILE")
            ))
        }
        None => {
            // With a new epoch, no dedup record can repeat the answer to a write that was lost.
            let mut reopen = redis::pipe();
            reopen.atomic().hset(LEAGUE.name(), "epoch", secret::short_id()).hdel(LEAGUE.name(), ROLLED_BACK);
            store.batch::<()>(&reopen).await?;
            let summary = Summary::new(store, entries_left).await?;
            Ok(format!("Recovered {summary} from what Redis had left. Anything later is lost."))
        }
    }
}

/// Its file, and its number of ledger entries.
fn newest_sound_backup(settings: &DataSettings) -> Option<(PathBuf, u64)> {
    let files = settings.daily_backups()?.newest_first();
    files.into_iter().find_map(|file| verify(&file).ok().map(|entries| (file, entries)))
}
