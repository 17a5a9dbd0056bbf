//! One run of `redis-server`.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, InfoDict};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use super::folder::{DataFolder, REDIS_OUTPUT};

const PROGRAMS: [&str; 2] = ["redis-server", "valkey-server"];
const POLL_INTERVAL: Duration = Duration::from_millis(20);
const STOP_TIMEOUT: Duration = Duration::from_secs(20);
/// How long the last lines of a server that has exited are waited for. A child of it may hold the pipe open.
const OUTPUT_TIMEOUT: Duration = Duration::from_secs(1);
const LINES_KEPT: usize = 20;

const OPTIONS: [(&str, &str); 11] = [
    ("--port", "0"),
    ("--unixsocketperm", "600"),
    ("--appendonly", "yes"),
    ("--appendfsync", "always"),
    // A log of plain commands opens in every version of Redis and Valkey. A snapshot does not.
    ("--aof-use-rdb-preamble", "no"),
    // The audit has dealt with a torn write already, and has kept a copy.
    ("--aof-load-truncated", "no"),
    // For `CONFIG SET dir`, which points Redis at the successor of a deleted folder.
    ("--enable-protected-configs", "yes"),
    ("--save", ""),
    ("--maxmemory-policy", "noeviction"),
    ("--latency-tracking", "no"),
    ("--loglevel", "warning"),
];

pub(super) async fn find_program() -> anyhow::Result<&'static str> {
    for program in PROGRAMS {
        let Ok(output) = Command::new(program).arg("--version").output().await else { continue };
        let text = String::from_utf8_lossy(&output.stdout);
        let major = text.split_once(" v=").and_then(|(_, rest)| rest.split('.').next()?.parse::<u32>().ok());
        ensure!(major.is_none_or(|major| major >= 7), "{program} is too old: 7.0 or later is needed");
        return Ok(program);
    }
    bail!("redis-server is not on PATH: install Redis 7 or later, or Valkey, or set REDIS_URL")
}

/// Locks the file of Redis's output. The server inherits the lock, so two never share the folder.
pub(super) async fn lock_output(folder: &DataFolder) -> anyhow::Result<File> {
    let deadline = Instant::now() + STOP_TIMEOUT;
    while Instant::now() < deadline {
        if let Some(output) = folder.lock(REDIS_OUTPUT)? {
            output.set_len(0)?;
            return Ok(output);
        }
        // A killed app's server is probably on its way out already, so no answer is expected.
        let shut_down =
            async { anyhow::Ok(redis::cmd("SHUTDOWN").exec_async(&mut connect(folder).await?).await?) };
        let _ = timeout(OUTPUT_TIMEOUT, shut_down).await;
        sleep(POLL_INTERVAL).await;
    }
    bail!("an earlier redis-server still uses {} and does not stop", folder.path.display())
}

/// A connection with no timeouts: once the socket is deleted, no other could take its place.
async fn connect(folder: &DataFolder) -> anyhow::Result<MultiplexedConnection> {
    let config = AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
    Ok(Client::open(folder.url()?)?.get_multiplexed_async_connection_with_config(&config).await?)
}

/// The server stops when this is dropped, or the app ends.
pub(super) struct Process {
    child: Child,
    tether: Option<ChildStdin>,
    last_lines: JoinHandle<VecDeque<String>>,
}

/// How a server ended.
pub(super) struct Exit {
    pub status: Option<ExitStatus>,
    last_lines: VecDeque<String>,
}

impl Process {
    /// `changed` options replace those of the league's own server.
    pub fn spawn(
        program: &str,
        folder: &DataFolder,
        output: &File,
        changed: &[(&str, &str)],
    ) -> anyhow::Result<Self> {
        let mut child = Command::new("/bin/sh")
            .args(["-c", include_str!("tether.sh"), "tether", program])
            .args(OPTIONS.iter().chain(changed).flat_map(|&(name, value)| [name, value]))
            .arg("--unixsocket")
            .arg(&folder.socket)
            // Redis 7.4 and later exit if the environment names a locale that is not installed.
            .env("LC_ALL", "C")
            .current_dir(&folder.path)
            .stdin(Stdio::piped())
            // Through a pipe, because on a full disk the reason for stopping would not reach a file.
            .stdout(Stdio::piped())
            .stderr(output.try_clone()?)
            // Ctrl-C must reach only the app, which needs Redis to finish its requests.
            .process_group(0)
            .spawn()
            .with_context(|| format!("cannot start {program}"))?;
        let stdout = child.stdout.take().context("the server has no output")?;
        let last_lines = tokio::spawn(copy_output(stdout, output.try_clone()?));
        Ok(Self { tether: child.stdin.take(), child, last_lines })
    }

    /// Waits until the server has loaded its data. `None` if it exits first.
    pub async fn ready(&mut self, folder: &DataFolder) -> Option<MultiplexedConnection> {
        while let Ok(None) = self.child.try_wait() {
            if let Ok(mut connection) = connect(folder).await
                && redis::cmd("PING").exec_async(&mut connection).await.is_ok()
            {
                return Some(connection);
            }
            sleep(POLL_INTERVAL).await;
        }
        None
    }

    /// Waits until the server exits.
    pub async fn exited(&mut self) {
        let _ = self.child.wait().await;
    }

    /// Stops the server, if it still runs, and waits until it has gone.
    pub async fn stop(mut self) -> Exit {
        drop(self.tether.take());
        // Every acknowledged write is on the disk already, so killing it loses nothing.
        if timeout(STOP_TIMEOUT, self.child.wait()).await.is_err() {
            let _ = self.child.kill().await;
        }
        let last_lines = timeout(OUTPUT_TIMEOUT, self.last_lines).await.ok().and_then(Result::ok);
        Exit { status: self.child.wait().await.ok(), last_lines: last_lines.unwrap_or_default() }
    }
}

async fn copy_output(stdout: ChildStdout, mut file: File) -> VecDeque<String> {
    let (mut lines, mut last_lines) = (BufReader::new(stdout).split(b'\n'), VecDeque::new());
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line);
        let _ = writeln!(file, "{line}");
        if last_lines.len() == LINES_KEPT {
            last_lines.pop_front();
        }
        // Each line starts with a process id and a time.
        last_lines.push_back(line.split_once(" # ").map_or(&*line, |(_, message)| message).to_owned());
    }
    last_lines
}

impl Exit {
    /// Whether a signal ended it, and not a fault that it found itself.
    pub fn was_killed(&self) -> bool {
        self.status.is_some_and(|status| status.code().is_none())
    }

    /// The most telling thing that is known about why it ended.
    pub fn cause(&self) -> String {
        let line = self.failed_write().or(self.unreadable_log());
        let last_line = self.last_lines.back().map(String::as_str).filter(|_| !self.was_killed());
        match (line.or(last_line), self.status) {
            (Some(line), _) => line.to_owned(),
            (None, Some(status)) => status.to_string(),
            (None, None) => "it gave no reason".to_owned(),
        }
    }

    /// What it said about a write that the disk did not take.
    pub fn failed_write(&self) -> Option<&str> {
        self.line_with(&["writing to the AOF", "persist AOF for fsync"])
    }

    /// What it said about a log that it could not load.
    pub fn unreadable_log(&self) -> Option<&str> {
        let line = self.line_with(&["RDB", "reading the append only file", "Invalid AOF manifest"])?;
        // Its own advice, `redis-check-aof --fix`, would cut the log at the first fault.
        line.split(": make a backup").next()
    }

    pub fn met_unknown_snapshot_version(&self) -> bool {
        self.line_with(&["handle RDB format version"]).is_some()
    }

    pub fn met_bad_commands(&self) -> bool {
        self.line_with(&["Bad file format"]).is_some()
    }

    /// How much of a write the disk took before it was full. Redis cuts that off again.
    pub fn withdrawn_bytes(&self) -> u64 {
        let number = |line: &str| line.split_once("nwritten=")?.1.split(',').next()?.parse().ok();
        self.failed_write().and_then(number).unwrap_or(0)
    }

    fn line_with(&self, phrases: &[&str]) -> Option<&str> {
        self.last_lines
            .iter()
            .map(String::as_str)
            .find(|line| phrases.iter().any(|phrase| line.contains(phrase)))
    }
}

/// Has Redis write a new log from what it holds in memory, and waits until it has.
pub(super) async fn rewrite_log(connection: &mut MultiplexedConnection) -> anyhow::Result<()> {
    // A rewrite that is under way may be writing to a folder that has gone.
    finished_rewrite(connection).await?;
    redis::cmd("BGREWRITEAOF").exec_async(connection).await?;
    let status = finished_rewrite(connection).await?;
    ensure!(status == "ok", "Redis could not write a new log");
    Ok(())
}

/// Waits until no rewrite is under way, and returns the status of the last one.
async fn finished_rewrite(connection: &mut MultiplexedConnection) -> anyhow::Result<String> {
    loop {
        let info: InfoDict = redis::cmd("INFO").arg("persistence").query_async(connection).await?;
        let is_set = |name| info.get::<u8>(name) == Some(1);
        if !is_set("aof_rewrite_in_progress") && !is_set("aof_rewrite_scheduled") {
            return Ok(info.get("aof_last_bgrewrite_status").unwrap_or_default());
        }
        sleep(POLL_INTERVAL).await;
    }
}
