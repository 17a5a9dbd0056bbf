//! The Redis server that the app runs for itself when it is given none.

mod dedup_redis;
mod folder;
mod launcher;
mod log;
mod process;
mod supervisor;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

pub(super) use self::dedup_redis::DedupRedis;
pub(crate) use self::folder::{DataFolder, create as create_private_folder, free_space};
pub(super) use self::launcher::StartError;
use self::launcher::{Launcher, Server};
pub(super) use self::log::Witness;
use self::supervisor::Supervisor;
use super::health::Health;

/// What Redis is wanted for, which decides what happens if the data folder is in use or damaged.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Uses another app's Redis only if `share` is set. Every other purpose does.
    Serve {
        share: bool,
    },
    Command,
    /// Moves a damaged log aside.
    Restore,
    /// Keeps a copy of a damaged log, and starts on what is left of it.
    Recover,
}

/// A supervised server. It stops when this is dropped, or the process ends.
pub(super) struct PrivateRedis {
    stop: oneshot::Sender<()>,
    /// `None` once it has ended.
    supervisor: Option<JoinHandle<Result<(), StartError>>>,
    pub repair: Option<Repair>,
}

/// What `restore` or `recover` did about a log that Redis could not start on.
#[derive(Debug, Clone)]
pub(crate) struct Repair {
    /// The folder that keeps the log as it was found, if anything was left of it.
    pub kept_in: Option<PathBuf>,
}

impl PrivateRedis {
    /// Starts the server and waits until it has loaded its data. `None` if another app has the folder.
    pub async fn start(
        folder: &DataFolder,
        witness: &Arc<Witness>,
        health: &Arc<Health>,
        purpose: Purpose,
    ) -> Result<Option<Self>, StartError> {
        let Some(launcher) = Launcher::new(folder.clone(), witness.clone(), health.clone()).await? else {
            return Ok(None);
        };
        let is_serving = matches!(purpose, Purpose::Serve { .. });
        if is_serving {
            folder.check_room()?;
        }
        let (server, repair) = match (launcher.launch(0).await, purpose) {
            (Err(StartError::Damaged(_) | StartError::Foreign(_)), Purpose::Restore) => {
                start_empty(&launcher).await?
            }
            (Err(StartError::Damaged(_)), Purpose::Recover) => start_on_what_is_left(&launcher).await?,
            (launched, _) => (launched?, None),
        };
        let (stop, stopped) = oneshot::channel();
        let supervisor = tokio::spawn(Supervisor::new(launcher, is_serving).run(server, stopped));
        Ok(Some(Self { stop, supervisor: Some(supervisor), repair }))
    }

    /// Waits until the server has stopped and cannot be started again, and returns the reason.
    pub async fn failure(&mut self) -> StartError {
        let Some(supervisor) = &mut self.supervisor else { return std::future::pending().await };
        let ended = supervisor.await;
        self.supervisor = None;
        match ended {
            Ok(Err(error)) => error,
            _ => anyhow::anyhow!("the private Redis is no longer supervised").into(),
        }
    }

    /// Stops the server and waits until it has gone.
    pub async fn stop(self) {
        drop(self.stop);
        if let Some(supervisor) = self.supervisor {
            let _ = supervisor.await;
        }
    }
}

async fn start_empty(launcher: &Launcher) -> Result<(Server, Option<Repair>), StartError> {
    let kept_in = log::set_aside(&launcher.folder.path).context("cannot move the damaged log aside")?;
    Ok((launcher.launch(0).await?, Some(Repair { kept_in })))
}

async fn start_on_what_is_left(launcher: &Launcher) -> Result<(Server, Option<Repair>), StartError> {
    let kept_in = log::salvage(&launcher.folder.path)?;
    match launcher.launch(0).await {
        // Only Redis can tell that a snapshot is damaged.
        Err(StartError::Damaged(_)) => start_empty(launcher).await,
        launched => Ok((launched?, Some(Repair { kept_in }))),
    }
}
