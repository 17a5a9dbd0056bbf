//! A real `redis-server` that a test can kill, freeze and restart.

// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use redis::FromRedisValue;
use tempfile::TempDir;

/// Keeps nothing on disk unless its configuration says so, and stops when it is dropped.
pub struct Redis {
    child: Child,
    folder: TempDir,
    port: u16,
    config: String,
}

impl Redis {
    pub async fn start() -> Self {
        Self::with_config("").await
    }

    /// `config` is lines of `redis.conf`, in which `{port}` is the server's port and `{spare_port}` a free
    /// one. A `sentinel` line makes the server a Sentinel.
    pub async fn with_config(config: &str) -> Self {
        // Another process can take a free port before Redis does.
        for _ in 0..5 {
            let (folder, port) = (TempDir::new().unwrap(), free_port());
            let config = format!("port {port}\nbind 127.0.0.1\nsave \"\"\nlogfile log\n{config}\n")
                .replace("{port}", &port.to_string())
                .replace("{spare_port}", &free_port().to_string());
            let mut redis = Self { child: spawn(folder.path(), &config), folder, port, config };
            if redis.becomes_ready().await {
                return redis;
            }
            eprintln!("{}", redis.log());
        }
        panic!("redis-server did not start");
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn url(&self) -> String {
        format!("redis://{}", self.address())
    }

    /// The server's working folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Runs one command on a connection of its own, with the password of a `requirepass` line.
    pub async fn query<T: FromRedisValue>(&self, words: &[&str]) -> T {
        self.run(redis::cmd(words[0]).arg(&words[1..])).await
    }

    /// As [`query`](Self::query), for arguments that are not text.
    pub async fn run<T: FromRedisValue>(&self, command: &redis::Cmd) -> T {
        let password = self.config.lines().find_map(|line| line.strip_prefix("requirepass "));
        let url = format!("redis://:{}@{}", password.unwrap_or_default(), self.address());
        let patient =
            redis::AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
        let client = redis::Client::open(url).unwrap();
        let mut connection = client.get_multiplexed_async_connection_with_config(&patient).await.unwrap();
        command.query_async(&mut connection).await.unwrap()
    }

    pub fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }

    /// Kills the server if it is running, and starts it on the same port and folder.
    pub async fn restart(&mut self) {
        for _ in 0..50 {
            self.kill();
            self.child = spawn(self.folder.path(), &self.config);
            if self.becomes_ready().await {
                return;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("redis-server did not restart:\n{}", self.log());
    }

    /// The server goes on accepting connections and bytes, but answers nothing.
    pub fn freeze(&self) {
        signal(&self.child, "STOP");
    }

    pub fn thaw(&self) {
        signal(&self.child, "CONT");
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder().join("log")).unwrap_or_default()
    }

    /// Goes by the log, because whatever answers on the port may be another server.
    async fn becomes_ready(&mut self) -> bool {
        let started = Instant::now();
        while self.child.try_wait().unwrap().is_none() && started.elapsed() < Duration::from_secs(30) {
            let log = self.log().to_lowercase();
            if log.contains("ready to accept") || log.contains("sentinel id") {
                return true;
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        false
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn(folder: &Path, config: &str) -> Child {
    fs::write(folder.join("redis.conf"), config).unwrap();
    fs::write(folder.join("log"), "").unwrap();
    Command::new("redis-server")
        .arg(folder.join("redis.conf"))
        .args(config.contains("\nsentinel ").then_some("--sentinel"))
        .current_dir(folder)
        .stdin(Stdio::null())
        .spawn()
        .expect("these tests need redis-server on the PATH")
}

/// A port that nothing was listening on a moment ago, and that no other test is given.
///
/// Clients go on calling a killed server's port, so it must not pass to another test's server. Ports are
/// therefore taken in turn, from below those that the system gives out for port 0.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    // Processes that run side by side start far apart.
    let next =
        || 10_000 + ((std::process::id() * 997 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 22_000) as u16;
    std::iter::repeat_with(next).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

/// Sends a signal, such as `STOP`, to a child process.
pub fn signal(child: &Child, name: &str) {
    let status = Command::new("sh").arg("-c").arg(format!("kill -{name} {}", child.id())).status();
    assert!(status.unwrap().success());
}
