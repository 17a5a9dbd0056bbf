//! What a serving app does unasked: the daily backup, and keeping in touch with an outside Redis.

use std::time::Duration;

use anyhow::Context;
use redis::Cmd;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::server::league::keys::NAMES;
use crate::server::league::{League, opening};
use crate::server::store::{DailyBackups, create_private_folder};
use crate::server::web::state::App;

/// How often the app looks whether the day has its backup.
const BACKUP_POLL_INTERVAL: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAILED_BACKUP: Duration = Duration::from_mins(10);
const PING_INTERVAL: Duration = Duration::from_secs(2);

/// The work ends when the result is dropped.
pub(super) fn start(app: &App) -> JoinSet<()> {
    let mut tasks = JoinSet::new();
    if let Some(backups) = app.data.daily_backups() {
        tasks.spawn(back_up_daily(app.clone(), backups));
    }
    if app.data.outside_url().is_some() {
        tasks.spawn(stay_connected(app.clone()));
    }
    tasks
}

/// An idle instance may be the only one to know that Redis had more. It finds out by connecting again.
async fn stay_connected(app: App) {
    loop {
        sleep(PING_INTERVAL).await;
        let _ = app.store.query::<()>(&redis::cmd("PING")).await;
    }
}

async fn back_up_daily(app: App, backups: DailyBackups) {
    loop {
        if !backups.todays().exists() && is_worth_saving(&app).await {
            let result = back_up(&app, &backups).await;
            let failure = result.err().map(|error| format!("the daily backup failed: {error:#}"));
            app.store.health().set_backup_failure(failure.clone());
            if failure.is_some() {
                sleep(PAUSE_AFTER_FAILED_BACKUP).await;
            }
        }
        sleep(BACKUP_POLL_INTERVAL).await;
    }
}

/// Whether the league is open and has players.
async fn is_worth_saving(app: &App) -> bool {
    League::load(&app.store).await.is_ok()
        && app.store.query(&Cmd::exists(NAMES.name())).await.unwrap_or(false)
}

async fn back_up(app: &App, backups: &DailyBackups) -> anyhow::Result<()> {
    let (folder, file) = (backups.folder(), backups.todays());
    create_private_folder(folder)
        .with_context(|| format!("cannot use {} as BACKUP_DIR", folder.display()))?;
    let summary = opening::back_up(&app.store, &app.schema, &app.data, &file).await?;
    tracing::info!(file = %file.display(), "saved {summary}");
    backups.thin_out().with_context(|| format!("cannot delete old backups in {}", folder.display()))
}
