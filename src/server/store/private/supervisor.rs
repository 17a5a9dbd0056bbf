//! Keeping Redis running, and its log in the data folder.

use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use anyhow::Context;
use redis::aio::MultiplexedConnection;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep};

use super::launcher::{Launcher, Server, StartError};
use super::log::{self, LogError};
use super::process::{self, Exit};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// The pause before a restart doubles with each failure in a row, between these two.
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// A server that has run this long ends a row of failures.
const STABLE_AFTER: Duration = Duration::from_secs(60);

pub(super) struct Supervisor {
    launcher: Launcher,
    /// Whether a disk that takes no writes closes the store. A command may only want to read.
    needs_room: bool,
    /// Set by a failed write, after which the disk is tried until it takes one.
    doubts_disk: bool,
    pause: Duration,
}

impl Supervisor {
    pub fn new(launcher: Launcher, needs_room: bool) -> Self {
        Self { launcher, needs_room, doubts_disk: false, pause: SHORTEST_PAUSE }
    }

    /// Runs until `stop` is dropped. Ends early, with the reason, only if the log is beyond repair.
    pub async fn run(
        mut self,
        mut server: Server,
        mut stop: oneshot::Receiver<()>,
    ) -> Result<(), StartError> {
        loop {
            let started = Instant::now();
            let stopping = tokio::select! {
                _ = &mut stop => true,
                () = server.process.exited() => false,
                () = self.watch(&mut server.connection) => false,
            };
            if stopping {
                self.shut_down(server).await;
                return Ok(());
            }

            let exit = server.process.stop().await;
            if exit.was_killed() || started.elapsed() > STABLE_AFTER {
                self.pause = SHORTEST_PAUSE;
            }
            server = tokio::select! {
                _ = &mut stop => return Ok(()),
                restarted = self.restart(&exit) => restarted?,
            };
        }
    }

    /// Keeps the store closed while the disk is full. Returns when Redis needs a restart.
    async fn watch(&mut self, connection: &mut MultiplexedConnection) {
        loop {
            match self.launcher.check_folder() {
                Ok(()) if !self.launcher.folder.socket.exists() => return,
                Ok(()) => match self.check_disk().await {
                    Ok(()) => self.launcher.health.end_outage(),
                    Err(error) => self.launcher.health.begin_outage(error.to_string()),
                },
                Err(LogError::Damaged(how)) => {
                    self.launcher
                        .health
                        .begin_outage(format!("{how}; writing the league out again from memory"));
                    return self.rescue_until_done(connection, &how).await;
                }
                Err(error) => self.launcher.health.begin_outage(error.to_string()),
            }
            sleep(WATCH_INTERVAL).await;
        }
    }

    async fn check_disk(&mut self) -> anyhow::Result<()> {
        let folder = self.launcher.folder.clone();
        if self.needs_room && (self.doubts_disk || folder.is_nearly_full()) {
            tokio::task::spawn_blocking(move || folder.check_room()).await??;
            self.doubts_disk = false;
        }
        Ok(())
    }

    async fn rescue_until_done(&mut self, connection: &mut MultiplexedConnection, how: &str) {
        // Whatever is deleting the files gets time to finish.
        sleep(WATCH_INTERVAL).await;
        let mut has_copy = false;
        while let Err(error) = self.rescue(connection, &mut has_copy).await {
            self.launcher.health.begin_outage(format!(
                "{how}, and the league cannot be written out again: {error:#}. It is only in memory, so \
                 leave SolveOnce running and mend that"
            ));
            sleep(LONGEST_PAUSE).await;
        }
        self.launcher.health.warn(format!("{how}. The whole league was written out again from memory"));
    }

    /// Replaces a log that was deleted or cut while Redis ran, and so still holds everything.
    async fn rescue(
        &mut self,
        connection: &mut MultiplexedConnection,
        has_copy: &mut bool,
    ) -> anyhow::Result<()> {
        redis::cmd("PING").exec_async(connection).await?;
        self.launcher.reclaim_folder()?;
        let data = &self.launcher.folder.path;
        if !*has_copy {
            // The files may be another league's, which someone has put here.
            log::keep_copy(data).context("cannot copy the old log")?;
            *has_copy = true;
        }
        redis::cmd("CONFIG")
            .arg("SET")
            .arg("dir")
            .arg(data.as_os_str().as_bytes())
            .exec_async(connection)
            .await?;
        process::rewrite_log(connection).await?;
        Ok(self.launcher.witness.start_over()?)
    }

    async fn restart(&mut self, exit: &Exit) -> Result<Server, StartError> {
        let health = self.launcher.health.clone();
        if let Some(line) = exit.failed_write() {
            self.doubts_disk = true;
            let folder = self.launcher.folder.path.display();
            health.begin_outage(format!(
                "Redis stopped because the disk of {folder} is full or failing ({line}). Nothing is lost; \
                 make room there to go on"
            ));
        } else if health.outage().is_none() || !exit.status.is_some_and(|status| status.success()) {
            health
                .begin_outage(format!("the private Redis stopped ({}), and is started again", exit.cause()));
        }
        loop {
            sleep(self.pause).await;
            self.pause = LONGEST_PAUSE.min(self.pause * 2);
            let launched = match self.launcher.reclaim_folder() {
                Ok(()) => self.launcher.launch(exit.withdrawn_bytes()).await,
                Err(error) => Err(error.into()),
            };
            match launched {
                Err(StartError::Other(error)) => health.begin_outage(format!("{error:#}")),
                result => return result,
            }
        }
    }

    async fn shut_down(mut self, mut server: Server) {
        if let Err(LogError::Damaged(how)) = self.launcher.check_folder()
            && let Err(error) = self.rescue(&mut server.connection, &mut false).await
        {
            tracing::error!("{how}, and the league could not be written out again: {error:#}");
        }
        server.process.stop().await;
        let _ = self.launcher.witness.persist();
        self.launcher.folder.remove_socket_folder();
    }
}
