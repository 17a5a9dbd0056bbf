//! Starting Redis on a log that has been checked.

use std::fs::File;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use redis::aio::MultiplexedConnection;

use super::folder::{APP_LOCK, DataFolder, REDIS_OUTPUT};
use super::log::{self, LogError, Manifest, Witness};
use super::process::{self, Exit, Process};
use crate::server::store::health::Health;

/// Holds the data folder's locks, for one run of Redis after another.
pub(super) struct Launcher {
    pub folder: DataFolder,
    pub witness: Arc<Witness>,
    pub health: Arc<Health>,
    program: &'static str,
    app_lock: File,
    output: File,
}

/// A server that has loaded the whole log.
pub(super) struct Server {
    pub process: Process,
    pub connection: MultiplexedConnection,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    /// Trying again will not help: the host has to choose a way to recover.
    #[error("{0}")]
    Damaged(String),
    /// The log is whole, but only the Redis that wrote it can read it.
    #[error("{0}")]
    Foreign(String),
    #[error(transparent)]
    Other(#[from] anyhow::Error),
}

impl From<LogError> for StartError {
    fn from(error: LogError) -> Self {
        match error {
            LogError::Damaged(how) => Self::Damaged(how),
            LogError::Io(_) => Self::Other(error.into()),
        }
    }
}

impl Launcher {
    /// `None` if another app has the folder.
    pub async fn new(
        folder: DataFolder,
        witness: Arc<Witness>,
        health: Arc<Health>,
    ) -> anyhow::Result<Option<Self>> {
        let Some(app_lock) = folder.lock(APP_LOCK)? else { return Ok(None) };
        let program = process::find_program().await?;
        let output = process::lock_output(&folder).await?;
        Ok(Some(Self { folder, witness, health, program, app_lock, output }))
    }

    /// Checks the log, starts Redis and waits until it is ready. See [`log::audit`] for `withdrawn`.
    pub async fn launch(&self, withdrawn: u64) -> Result<Server, StartError> {
        let data = self.folder.path.clone();
        let audit = tokio::task::spawn_blocking(move || log::audit(&data, withdrawn));
        if let Some(copy) = audit.await.context("cannot check the league's log")?? {
            self.health.warn(format!(
                "the log ended in a torn write, as after a power cut. It held nothing that was acknowledged, \
                 and is now in {}",
                copy.display()
            ));
        }

        let mut process = Process::spawn(self.program, &self.folder, &self.output, &[])?;
        let Some(mut connection) = process.ready(&self.folder).await else {
            return Err(self.explain(&process.stop().await));
        };
        if !Manifest::read(&self.folder.path)?.is_portable()
            && let Err(error) = process::rewrite_log(&mut connection).await
        {
            self.health.warn(format!("the data folder still opens only in this version of Redis: {error:#}"));
        }
        self.witness.confirm()?;
        self.witness.persist().map_err(LogError::from)?;
        Ok(Server { process, connection })
    }

    /// Checks that the folder is still the one in which Redis runs, and that the log in it is whole.
    pub fn check_folder(&self) -> Result<(), LogError> {
        if !self.folder.has(APP_LOCK, &self.app_lock) {
            return Err(LogError::Damaged(format!("{} was deleted or replaced", self.folder.path.display())));
        }
        self.witness.confirm()
    }

    /// Makes the folder and its locks anew if they have been deleted.
    pub fn reclaim_folder(&mut self) -> anyhow::Result<()> {
        self.folder = DataFolder::open(&self.folder.path)?;
        if !self.folder.has(APP_LOCK, &self.app_lock) {
            let taken = || format!("another SolveOnce has taken {}: stop it", self.folder.path.display());
            self.app_lock = self.folder.lock(APP_LOCK)?.with_context(taken)?;
        }
        if !self.folder.has(REDIS_OUTPUT, &self.output) {
            let taken = || format!("another redis-server uses {}", self.folder.path.display());
            self.output = self.folder.lock(REDIS_OUTPUT)?.with_context(taken)?;
        }
        // Without the note, the next start would take an empty folder for a new league's.
        Ok(self.witness.persist()?)
    }

    fn explain(&self, exit: &Exit) -> StartError {
        let (program, folder) = (self.program, self.folder.path.display());
        let is_valkeys = |manifest: Manifest| manifest.has_valkey_snapshot(&self.folder.path);
        let is_foreign = exit.met_unknown_snapshot_version()
            || (exit.met_bad_commands() && Manifest::read(&self.folder.path).is_ok_and(is_valkeys));
        match exit.unreadable_log() {
            Some(_) if is_foreign => StartError::Foreign(format!(
                "{folder} was written by another Redis or Valkey than this {program}"
            )),
            Some(line) => StartError::Damaged(format!("{program} cannot load the log in {folder} ({line})")),
            None => {
                let output = self.folder.path.join(REDIS_OUTPUT);
                anyhow!("{program} did not start: {}. Its output is in {}", exit.cause(), output.display())
                    .into()
            }
        }
    }
}
