//! A running app with its default, durable Redis, and a player's connection to it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use reqwest::{Method, StatusCode};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::seed::{self, Size};

pub struct Instance {
    pub size: Size,
    pub process: Child,
    pub folder: TempDir,
    /// The restore's time and its peak memory in MB.
    pub restore: (Duration, u64),
    binary: PathBuf,
    pub url: String,
}

impl Instance {
    /// With limits so high that no benchmark meets them.
    pub async fn restore(binary: &Path, size: Size) -> Self {
        Self::restore_with_limit_factor(binary, size, 1000).await
    }

    pub async fn restore_with_limit_factor(binary: &Path, size: Size, factor: u32) -> Self {
        Self::restore_with(binary, size, &[("LIMIT_FACTOR", &factor.to_string())]).await
    }

    pub async fn restore_with(binary: &Path, size: Size, settings: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        seed::write(&folder.path().join("seed"), size);
        let mut serve = command(binary, folder.path());
        // A backup of the seeded league would run in the middle of the measurements.
        serve.env("DAILY_BACKUPS", "false");
        serve.envs(settings.iter().copied());
        let mut process =
            serve.env("PORT", "0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let banner = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let url = banner.rsplit(' ').next().unwrap().to_owned();
        let mut instance =
            Self { size, process, folder, restore: Default::default(), binary: binary.into(), url };
        instance.restore = instance.run(&["restore", "seed"]).await;
        instance
    }

    /// Runs a command beside the server. Returns its time and its peak memory in MB.
    pub async fn run(&self, arguments: &[&str]) -> (Duration, u64) {
        let mut job =
            command(&self.binary, self.folder.path()).args(arguments).stdout(Stdio::null()).spawn().unwrap();
        measure(job.id(), async {
            assert!(tokio::task::spawn_blocking(move || job.wait()).await.unwrap().unwrap().success());
        })
        .await
    }

    /// Runs one command on the league's Redis.
    pub fn redis(&self, words: &[&str]) -> String {
        let socket = self.folder.path().join("data/redis.sock");
        let output = Command::new("redis-cli").arg("-s").arg(socket).args(words).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    /// The memory that the league's Redis has allocated.
    pub fn lasting_bytes(&self) -> u64 {
        // Redis shrinks its table of keys in the background.
        std::thread::sleep(Duration::from_secs(1));
        let info = self.redis(&["INFO", "memory"]);
        info.lines().find_map(|line| line.strip_prefix("used_memory:")).unwrap().trim().parse().unwrap()
    }

    pub fn visitor(&self) -> Player {
        Player { client: reqwest::Client::new(), url: self.url.clone(), cookies: String::new() }
    }

    pub async fn sign_in(&self, player: usize) -> Player {
        let visitor = self.visitor();
        let credentials = json!({ "name": seed::name(player), "password": seed::PASSWORD });
        let response =
            visitor.client.post(format!("{}/api/auth/login", self.url)).json(&credentials).send().await;
        let response = response.unwrap().error_for_status().unwrap();
        let cookies = response.headers().get_all("set-cookie").iter();
        let cookies: Vec<_> = cookies.filter_map(|cookie| cookie.to_str().ok()?.split(';').next()).collect();
        Player { cookies: cookies.join("; "), ..visitor }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        Command::new("kill").arg(self.process.id().to_string()).status().unwrap();
        self.process.wait().unwrap();
    }
}

fn command(binary: &Path, folder: &Path) -> Command {
    let mut command = Command::new(binary);
    command.current_dir(folder).env("DATA_DIR", "data").env_remove("REDIS_URL").env_remove("DEDUP_REDIS_URL");
    command
}

/// How long `work` takes, and the most memory in MB that `process` is seen to hold meanwhile.
pub async fn measure(process: u32, work: impl Future<Output = ()>) -> (Duration, u64) {
    let (started, mut peak_kb) = (Instant::now(), 0);
    let watch = async {
        loop {
            let ps = tokio::process::Command::new("ps")
                .args(["-o", "rss=", "-p", &process.to_string()])
                .output()
                .await;
            peak_kb = peak_kb.max(String::from_utf8_lossy(&ps.unwrap().stdout).trim().parse().unwrap_or(0));
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    };
    tokio::select! {
        () = work => (),
        () = watch => (),
    }
    (started.elapsed(), peak_kb / 1000)
}

/// One keep-alive connection.
pub struct Player {
    client: reqwest::Client,
    url: String,
    cookies: String,
}

impl Player {
    /// Sends a request such as `GET /api/me`, with a new key, and reads all of the successful answer.
    pub async fn send(&self, request: &str, body: Value) -> (Duration, Value) {
        let (elapsed, status, answer) = self.attempt(request, body).await;
        assert!(status.is_success(), "{request}: {status} {answer}");
        (elapsed, answer)
    }

    /// Like [`Self::send`], for a request that may be refused.
    pub async fn attempt(&self, request: &str, body: Value) -> (Duration, StatusCode, Value) {
        static KEYS: AtomicU64 = AtomicU64::new(0);
        let (method, path) = request.split_once(' ').unwrap();
        let mut builder =
            self.client.request(method.parse::<Method>().unwrap(), format!("{}{path}", self.url));
        builder = builder.header("cookie", &self.cookies);
        if !body.is_null() {
            builder = builder
                .header("idempotency-key", format!("bench_1_{}", KEYS.fetch_add(1, Ordering::Relaxed)))
                .json(&body);
        }
        let started = Instant::now();
        let response = builder.send().await.unwrap();
        let (status, bytes) = (response.status(), response.bytes().await.unwrap());
        (started.elapsed(), status, serde_json::from_slice(&bytes).unwrap_or_default())
    }

    /// Sends a GET, and returns as soon as the headers of a successful answer arrive.
    pub async fn open(&self, path: &str) -> reqwest::Response {
        let send = || self.client.get(format!("{}{path}", self.url)).header("cookie", &self.cookies).send();
        // As a browser does, this tries again if the server has just closed the idle connection.
        let response = match send().await {
            Ok(response) => response,
            Err(_) => send().await.unwrap(),
        };
        response.error_for_status().unwrap()
    }

    pub async fn get(&self, path: &str) -> (Duration, Value) {
        self.send(&format!("GET {path}"), Value::Null).await
    }
}
