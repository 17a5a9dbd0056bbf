//! The binary as a child process.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::TempDir;

use super::{redis_server, until};

/// A running `solveonce`. It is killed when this is dropped.
pub struct Process {
    child: Child,
    output: TempDir,
}

/// What a process said and how it ended.
#[derive(Debug)]
pub struct Ran {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    /// Starts it with no settings but `env`, whatever the test's own environment holds.
    pub fn spawn(env: &[(String, String)], args: &[&str]) -> Self {
        let output = TempDir::new().unwrap();
        let file = |name| fs::File::create(output.path().join(name)).unwrap();
        let child = Command::new(env!("CARGO_BIN_EXE_solveonce"))
            .args(args)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .envs(env.iter().cloned())
            .stdin(Stdio::null())
            .stdout(file("stdout"))
            .stderr(file("stderr"))
            .spawn()
            .unwrap();
        Self { child, output }
    }

    /// Waits until it serves, and returns the address at which it listens.
    pub async fn address(&mut self) -> String {
        until("the app has started", async || {
            assert!(self.child.try_wait().unwrap().is_none(), "the app did not start:\n{}", self.stderr());
            self.stdout().ends_with('\n')
        })
        .await;
        let stdout = self.stdout();
        let listening = stdout.lines().find(|line| line.starts_with("It listens")).or(stdout.lines().next());
        format!("http://127.0.0.1:{}", listening.unwrap().rsplit(':').next().unwrap())
    }

    pub fn signal(&self, name: &str) {
        redis_server::signal(&self.child, name);
    }

    pub fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }

    pub async fn finished(&mut self) -> Ran {
        until("the process has ended", async || self.child.try_wait().unwrap().is_some()).await;
        Ran { status: self.child.wait().unwrap(), stdout: self.stdout(), stderr: self.stderr() }
    }

    pub fn stdout(&self) -> String {
        read(&self.file("stdout"))
    }

    pub fn stderr(&self) -> String {
        read(&self.file("stderr"))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.output.path().join(name)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

impl Ran {
    /// Asserts that it succeeded, and returns its output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.status.success(), "{self:?}");
        self.stdout
    }

    /// Asserts that it failed, and said why in one line that holds `words`.
    #[track_caller]
    pub fn refused(&self, words: &str) {
        assert_eq!(self.status.code(), Some(1), "{self:?}");
        assert!(self.stderr.lines().count() == 1 && self.stderr.contains(words), "{words:?} in {self:?}");
    }
}

/// Sends a signal, such as `KILL`, to a process that the app has started.
pub fn signal(pid: &str, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap().success());
}
