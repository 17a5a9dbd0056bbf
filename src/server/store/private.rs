//! The Redis server that the app runs for itself when it is given none.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use tokio::process::{Child, ChildStdin, Command};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use super::Store;
use super::secret;

const PROGRAMS: [&str; 2] = ["redis-server", "valkey-server"];
const POLL: Duration = Duration::from_millis(20);
/// How long a server gets to stop.
const STOP_PATIENCE: Duration = Duration::from_secs(20);
const RESTART_PAUSE: Duration = Duration::from_millis(250);
/// A Unix socket's path has little more room than this.
const MAX_SOCKET_PATH: usize = 100;

/// The folder of a private server's files.
pub(crate) struct DataFolder {
    path: PathBuf,
    socket: PathBuf,
}

impl DataFolder {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let create = |path: &Path| {
            DirBuilder::new().recursive(true).mode(0o700).create(path)?;
            path.canonicalize()
        };
        let path =
            create(path).with_context(|| format!("cannot use {} as the data folder", path.display()))?;
        let mut socket = path.join("redis.sock");
        if socket.as_os_str().len() > MAX_SOCKET_PATH {
            let short =
                Path::new("/tmp").join(format!("solveonce-{}", secret::digest(&path.to_string_lossy())));
            let owner = fs::metadata(create(&short)?)?.uid();
            ensure!(owner == fs::metadata(&path)?.uid(), "{} belongs to another user", short.display());
            socket = short.join("redis.sock");
        }
        Ok(Self { path, socket })
    }

    pub fn url(&self) -> anyhow::Result<String> {
        let file =
            url::Url::from_file_path(&self.socket).map_err(|()| anyhow!("the socket has no address"))?;
        Ok(format!("redis+unix://{}", file.path()))
    }

    /// Opens one of its files and locks it, unless another process has.
    fn lock(&self, name: &str) -> anyhow::Result<Option<File>> {
        let path = self.path.join(name);
        let context = || format!("cannot lock {}", path.display());
        let file = File::options().create(true).append(true).open(&path).with_context(context)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(context),
        }
    }

    /// Locks the log. The server inherits the lock with its output, so two never share the folder.
    async fn lock_log(&self, store: &Store) -> anyhow::Result<File> {
        let deadline = Instant::now() + STOP_PATIENCE;
        while Instant::now() < deadline {
            if let Some(log) = self.lock("redis.log")? {
                log.set_len(0)?;
                return Ok(log);
            }
            // A killed app's server is probably on its way out already, so no answer is expected.
            let _ = store.query::<()>(&redis::cmd("SHUTDOWN")).await;
            sleep(POLL).await;
        }
        bail!("an earlier redis-server still uses {} and does not stop", self.path.display())
    }
}

/// A supervised server. It stops when this is dropped, or the process ends.
pub(crate) struct PrivateRedis {
    stop: oneshot::Sender<()>,
    supervisor: JoinHandle<()>,
    _app_lock: File,
}

impl PrivateRedis {
    /// Starts the server and waits until it has loaded its data. `None` if another app has the folder.
    pub async fn start(folder: DataFolder, store: &Store) -> anyhow::Result<Option<Self>> {
        let Some(app_lock) = folder.lock("app.lock")? else { return Ok(None) };
        let launcher =
            Launcher { program: find_program().await?, log: folder.lock_log(store).await?, folder };
        let mut server = launcher.launch()?;
        while store.query::<()>(&redis::cmd("PING")).await.is_err() {
            if server.process.try_wait()?.is_some() {
                let log = launcher.folder.path.join("redis.log");
                let text = fs::read_to_string(&log).unwrap_or_default();
                let last_words = text.lines().next_back().unwrap_or_default();
                bail!("{} did not start; {} ends: {last_words}", launcher.program, log.display());
            }
            sleep(POLL).await;
        }
        let (stop, stopped) = oneshot::channel();
        let supervisor = tokio::spawn(launcher.supervise(server, stopped));
        Ok(Some(Self { stop, supervisor, _app_lock: app_lock }))
    }

    /// Stops the server and waits until it has gone.
    pub async fn stop(self) {
        drop(self.stop);
        let _ = self.supervisor.await;
    }
}

async fn find_program() -> anyhow::Result<&'static str> {
    for program in PROGRAMS {
        if Command::new(program).arg("--version").output().await.is_ok() {
            return Ok(program);
        }
    }
    bail!("redis-server is not on PATH: install Redis 7 or later, or Valkey, or set REDIS_URL")
}

struct Launcher {
    program: &'static str,
    folder: DataFolder,
    log: File,
}

struct Server {
    process: Child,
    tether: Option<ChildStdin>,
}

impl Launcher {
    fn launch(&self) -> std::io::Result<Server> {
        let mut process = Command::new("/bin/sh")
            .args(["-c", include_str!("tether.sh"), "tether", self.program])
            .args(["--port", "0", "--unixsocketperm", "600", "--unixsocket"])
            .arg(&self.folder.socket)
            .args(["--appendonly", "yes", "--appendfsync", "always", "--aof-load-truncated", "yes"])
            .args(["--save", "", "--maxmemory-policy", "noeviction", "--loglevel", "warning"])
            .current_dir(&self.folder.path)
            .stdin(Stdio::piped())
            .stdout(self.log.try_clone()?)
            .stderr(self.log.try_clone()?)
            // Ctrl-C must reach only the app, which needs Redis to finish its requests.
            .process_group(0)
            .spawn()?;
        Ok(Server { tether: process.stdin.take(), process })
    }

    async fn supervise(self, mut server: Server, mut stopped: oneshot::Receiver<()>) {
        loop {
            let status = tokio::select! {
                _ = &mut stopped => break,
                status = server.process.wait() => status,
            };
            tracing::error!(?status, "the private Redis stopped; starting it again");
            server.tether = None;
            sleep(RESTART_PAUSE).await;
            match self.launch() {
                Ok(restarted) => server = restarted,
                Err(error) => tracing::error!(%error, "the private Redis did not start"),
            }
        }
        server.tether = None;
        // Every acknowledged write is on the disk already, so killing it loses nothing.
        if timeout(STOP_PATIENCE, server.process.wait()).await.is_err() {
            let _ = server.process.kill().await;
        }
        if let Some(short) = self.folder.socket.parent().filter(|&parent| parent != self.folder.path) {
            let _ = fs::remove_dir(short);
        }
    }
}
