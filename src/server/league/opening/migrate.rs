//! Taking a league through the stages of a migration.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use redis::Cmd;

use crate::server::league::calendar::Calendar;
use crate::server::league::keys::USER;
use crate::server::league::{ledger, names};
use crate::server::store::migration::{FORMAT, Stage, format_1, with_lock};
use crate::server::store::own_keys::LEAGUE;
use crate::server::store::{DataSettings, Fields, KeyNames, Role, Schema, Shape, Store, indexes, secret};

/// How long the requests that an instance of the earlier release has let in get to finish.
const DRAIN_TIME: Duration = Duration::from_secs(2);

pub(super) async fn if_needed(
    store: &Store,
    schema: &Schema,
    settings: &DataSettings,
    record: &Fields,
) -> anyhow::Result<()> {
    if record.required::<u32>("format")? == FORMAT && !record.0.contains_key("migration") {
        return Ok(());
    }
    with_lock(store, async {
        // Another process may have done some of it, or all, while this one waited for the lock.
        let record: Fields = store.query(&Cmd::hgetall(LEAGUE.name())).await?;
        let mut stage = record.optional("migration")?;
        if record.required::<u32>("format")? < FORMAT {
            save_old_data(store, settings, &record.required::<String>("id")?).await?;
            enter(store, Stage::Converting, None).await?;
            stage = Some(Stage::Converting);
            tokio::time::sleep(DRAIN_TIME).await;
        }
        match stage {
            Some(stage) => finish_from(stage, store, schema).await,
            None => Ok(()),
        }
    })
    .await
}

async fn save_old_data(store: &Store, settings: &DataSettings, league_id: &str) -> anyhow::Result<()> {
    let save = async {
        let folder = settings.backup_dir()?;
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        let file = folder.join(format!("before-format-{FORMAT}-{league_id}.backup"));
        format_1::save(store, &file).await?;
        anyhow::Ok(file)
    };
    let file = save.await.context("an upgrade needs a backup first: set BACKUP_DIR to a folder with room")?;
    tracing::info!(backup = %file.display(), "migrating the data to format {FORMAT}");
    Ok(())
}

/// Notes the stage, and with it a `setting` that must not be worked out twice. The new format number closes
/// the league to instances of the earlier release.
async fn enter(store: &Store, stage: Stage, setting: Option<(&str, String)>) -> anyhow::Result<()> {
    let mut fields = vec![("format", FORMAT.to_string()), ("migration", <&str>::from(stage).to_owned())];
    fields.extend(setting);
    Ok(store.query(&Cmd::hset_multiple(LEAGUE.name(), &fields)).await?)
}

/// A host of format 1 who set a join code has chosen invitations. Any other league gets a code, as a new one does.
async fn registration_setting(store: &Store) -> anyhow::Result<(&'static str, String)> {
    let code: Option<String> = store.query(&Cmd::hget(LEAGUE.name(), "join_code")).await?;
    Ok(match code {
        Some(code) if !code.is_empty() => ("registration", "invitation".into()),
        _ => ("join_code", secret::short_id()),
    })
}

/// Runs `stage` and those after it. For records of the present format, `Indexing` is all that a restore needs.
pub(super) async fn finish_from(stage: Stage, store: &Store, schema: &Schema) -> anyhow::Result<()> {
    if stage == Stage::Converting {
        format_1::convert(store).await?;
        note_how_names_read(store).await?;
        replace_system_time_zone(store).await?;
        enter(store, Stage::Indexing, Some(registration_setting(store).await?)).await?;
    }
    let is_index = |name: &str| {
        schema.find(name).is_some_and(|key| matches!(key.role, Role::Index { .. } | Role::LedgerIndex))
    };
    store.delete_keys(|name| is_index(name) || format_1::is_obsolete(name)).await?;
    let names = Arc::new(KeyNames::list(store).await?);
    // The ledger comes first, since it removes the rewards that have been paid.
    let accounts = ledger::rebuild_causes(store, &names).await?;
    let (of_ledger, of_records) = tokio::join!(
        ledger::rebuild_accounts(store, &names, accounts),
        indexes::rebuild(store, schema, &names)
    );
    of_ledger?;
    of_records?;
    Ok(store.query(&Cmd::hdel(LEAGUE.name(), "migration")).await?)
}

/// Reserves what looks like each player's present name, and lets a search find both of their names.
async fn note_how_names_read(store: &Store) -> anyhow::Result<()> {
    let mut users = store.walk(&USER, Shape::Hash);
    while let Some(pieces) = users.next().await? {
        let mut pipeline = redis::pipe();
        for (key, fields) in pieces {
            for digest in fields.get("name").map(|name| names::readings(name)).into_iter().flatten() {
                pipeline.hset(&key, format!("{}{digest}", names::READ_AS), "true");
            }
            for which in ["name", "display_name"] {
                if let Some(name) = fields.get(which) {
                    pipeline.hset(&key, format!("{}{which}", names::SEARCH), names::searchable(name));
                }
            }
        }
        store.batch::<()>(&pipeline).await?;
    }
    Ok(())
}

/// Format 1 took any file of the system's zones, such as `localtime` or `posix/Europe/Oslo`.
async fn replace_system_time_zone(store: &Store) -> anyhow::Result<()> {
    let old: String = store.query(&Cmd::hget(LEAGUE.name(), "time_zone")).await?;
    let calendar = match old.trim_start_matches("posix/").trim_start_matches("right/") {
        "Factory" => Calendar::named("UTC"),
        "posixrules" => Calendar::named("America/New_York"),
        name => Calendar::named(name),
    };
    let calendar = calendar.unwrap_or_else(Calendar::of_this_machine);
    if calendar.name() != old {
        tracing::warn!("the league's time zone {old:?} is now {:?}", calendar.name());
    }
    Ok(store.query(&Cmd::hset(LEAGUE.name(), "time_zone", calendar.name())).await?)
}
