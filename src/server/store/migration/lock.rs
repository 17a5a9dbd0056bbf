//! The lock that lets one process at a time migrate.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::ensure;
use redis::Cmd;
use serde::Serialize;
use tokio::time::sleep;

use crate::server::store::own_keys::MIGRATION_LOCK;
use crate::server::store::{Store, script, secret};

/// How long the lock outlives a process that was killed.
const LEASE_MS: u32 = 8000;
const RENEWAL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Serialize)]
struct TakeLock {
    holder: String,
    lease_ms: u32,
}
script!(TakeLock => bool, "lock.lua", []);

/// Waits for the lock, and holds it while `work` runs. If the lock is lost, the work stops.
pub(crate) async fn with_lock(
    store: &Store,
    work: impl Future<Output = anyhow::Result<()>>,
) -> anyhow::Result<()> {
    let lock = TakeLock { holder: secret::token(), lease_ms: LEASE_MS };
    while !store.run(&lock).await? {
        sleep(RENEWAL_INTERVAL).await;
    }
    let outcome = tokio::select! {
        outcome = work => outcome,
        Err(lost) = keep(store, &lock) => return Err(lost),
    };
    store.query::<()>(&Cmd::del(MIGRATION_LOCK.name())).await?;
    outcome
}

async fn keep(store: &Store, lock: &TakeLock) -> anyhow::Result<Infallible> {
    loop {
        sleep(RENEWAL_INTERVAL).await;
        ensure!(store.run(lock).await?, "another process has taken the migration over: start again");
    }
}
