//! A second private server, for the dedup records alone.
//!
//! The league's Redis syncs its log before each answer. A lock and a stored response there would make every write
//! wait for the disk three times. This server syncs once a second. A restart keeps its records, and a power cut
//! can lose the newest, which the ledger does not depend on.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::bail;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::folder::DataFolder;
use super::log;
use super::process::{self, Process};

/// Its folder, inside the data folder.
const FOLDER: &str = "dedup";
const OPTIONS: [(&str, &str); 2] = [("--appendfsync", "everysec"), ("--aof-load-truncated", "yes")];
/// How often its socket is looked for, and the pause before a restart.
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

/// Records that take longer than this to load are not worth keeping the league waiting.
const START_TIMEOUT: Duration = Duration::from_secs(10);

/// A supervised server. It stops when this is dropped, or the process ends.
pub(crate) struct DedupRedis {
    stop: oneshot::Sender<()>,
    supervisor: JoinHandle<()>,
}

impl DedupRedis {
    pub fn folder(data: &DataFolder) -> anyhow::Result<DataFolder> {
        DataFolder::open(&data.path.join(FOLDER))
    }

    /// Returns when the server is ready or has failed. The league is served without it until it runs.
    pub async fn start(folder: DataFolder) -> Self {
        let (stop, stopped) = oneshot::channel();
        let first = launch(folder.path.clone()).await;
        Self { stop, supervisor: tokio::spawn(supervise(folder, first, stopped)) }
    }

    /// Stops the server and waits until it has gone.
    pub async fn stop(self) {
        drop(self.stop);
        let _ = self.supervisor.await;
    }
}

async fn supervise(
    folder: DataFolder,
    mut launched: anyhow::Result<Process>,
    mut stop: oneshot::Receiver<()>,
) {
    let mut last_failure = String::new();
    loop {
        match launched {
            Ok(mut process) => {
                let is_stopping = tokio::select! {
                    _ = &mut stop => true,
                    () = process.exited() => false,
                    () = socket_is_lost(&folder) => false,
                };
                let exit = process.stop().await;
                if is_stopping {
                    return folder.remove_socket_folder();
                }
                tracing::warn!(
                    "the Redis for dedup records stopped ({}), and is started again",
                    exit.cause()
                );
                last_failure.clear();
            }
            Err(error) if error.to_string() == last_failure => (),
            Err(error) => {
                tracing::warn!("the Redis for dedup records does not start: {error:#}");
                last_failure = error.to_string();
            }
        }
        launched = tokio::select! {
            _ = &mut stop => return,
            () = sleep(WATCH_INTERVAL) => launch(folder.path.clone()).await,
        };
    }
}

async fn socket_is_lost(folder: &DataFolder) {
    while folder.socket.exists() {
        sleep(WATCH_INTERVAL).await;
    }
}

/// Starts the server on its log, or without it if Redis cannot read it. The folder is made anew if it has gone.
async fn launch(path: PathBuf) -> anyhow::Result<Process> {
    let (folder, program) = (DataFolder::open(&path)?, process::find_program().await?);
    let output = process::lock_output(&folder).await?;
    let mut has_dropped_log = false;
    loop {
        let mut process = Process::spawn(program, &folder, &output, &OPTIONS)?;
        if let Ok(Some(_)) = timeout(START_TIMEOUT, process.ready(&folder)).await {
            return Ok(process);
        }
        let cause = process.stop().await.cause();
        if has_dropped_log || fs::remove_dir_all(folder.path.join(log::FOLDER)).is_err() {
            bail!(cause);
        }
        tracing::warn!("the dedup records could not be loaded ({cause}), so they were dropped");
        has_dropped_log = true;
    }
}
