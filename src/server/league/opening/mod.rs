//! Getting a league ready for use: creating it, migrating it, or restoring it from a backup.

mod migrate;
mod recover;
mod restore;

use std::path::Path;

use anyhow::{Context, bail, ensure};
pub(crate) use recover::recover;
pub(crate) use restore::{restore, verify};
use serde::Serialize;

use super::calendar::Calendar;
use super::record::League;
use super::summary::Summary;
use crate::server::store::inspect::{check_writable, inspect};
use crate::server::store::migration::{FORMAT, format_1};
use crate::server::store::{DataSettings, Fields, ROLLED_BACK, Schema, Store, backup, script, secret};

#[derive(Serialize)]
struct Create {
    format: u32,
    id: String,
    epoch: String,
    time_zone: String,
    join_code: String,
}
script!(Create => (), "create.lua", []);

/// Loads the league for serving, and starts a new one if Redis holds none.
pub(crate) async fn open_or_create(
    store: &Store,
    schema: &Schema,
    settings: &DataSettings,
) -> anyhow::Result<League> {
    let record = inspect(store).await?;
    check_writable(store).await.context("this Redis takes no writes: REDIS_URL needs a primary with room")?;
    let league = if record.is_empty() {
        ensure_none_was_lost(settings)?;
        tracing::info!("Redis holds no league; starting a new one");
        create(store).await?;
        League::load(store).await?
    } else {
        make_ready(store, schema, settings, &record).await?
    };
    if settings.outside_url().is_some() {
        store.keep_high_water_mark().await?;
    }
    Ok(league)
}

/// Loads the league for a command, which would only mislead if it ran on a new, empty one.
pub(crate) async fn open(store: &Store, schema: &Schema, settings: &DataSettings) -> anyhow::Result<League> {
    make_ready(store, schema, settings, &inspect(store).await?).await
}

/// Writes a backup. Data of an earlier format is saved as it is, since its release may still be serving it.
pub(crate) async fn back_up(
    store: &Store,
    schema: &Schema,
    settings: &DataSettings,
    path: &Path,
) -> anyhow::Result<Summary> {
    let record = inspect(store).await?;
    ensure_whole(&record, settings)?;
    ensure!(!record.0.contains_key("migration"), "an upgrade has not finished: start `solveonce` first");
    let entries = match record.required("format")? {
        1 => format_1::save(store, path).await?,
        format => backup::save(store, schema, format, path).await?,
    };
    Ok(Summary::new(store, entries).await?)
}

async fn create(store: &Store) -> anyhow::Result<()> {
    let time_zone = Calendar::of_this_machine().name().to_owned();
    let [id, epoch, join_code] = [(); 3].map(|()| secret::short_id());
    let create = Create { format: FORMAT, id, epoch, time_zone, join_code };
    Ok(store.run(&create).await?)
}

async fn make_ready(
    store: &Store,
    schema: &Schema,
    settings: &DataSettings,
    record: &Fields,
) -> anyhow::Result<League> {
    ensure_whole(record, settings)?;
    migrate::if_needed(store, schema, settings, record).await?;
    Ok(League::load(store).await?)
}

/// For a Redis that holds no league. Daily backups show that it had one.
fn ensure_none_was_lost(settings: &DataSettings) -> anyhow::Result<()> {
    if let Some(backups) = settings.daily_backups().filter(|backups| !backups.newest_first().is_empty()) {
        bail!(
            "the league is gone, but {} has backups of it. Run `{}` to bring back the newest, or move them \
             away to begin a new league",
            backups.folder().display(),
            settings.command("recover")
        );
    }
    Ok(())
}

fn ensure_whole(record: &Fields, settings: &DataSettings) -> anyhow::Result<()> {
    ensure!(
        !record.flag(ROLLED_BACK)?,
        "Redis came back with an older league than was served. Give it back its newer data if you can. {}",
        settings.how_to_recover()
    );
    ensure!(!record.is_empty(), "there is no league here: use the server's DATA_DIR or REDIS_URL");
    ensure!(!record.flag("restoring")?, "a restore has not finished: run `solveonce restore` again");
    Ok(())
}
