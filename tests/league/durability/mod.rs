//! Never less than was acknowledged: the whole league, or a refusal whose command recovers.

mod daily_backups;
mod damaged_log;
mod dedup_records;
mod outside_redis;
mod portability;
mod while_serving;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

/// A league on a private Redis, in which Ada has 30 points from three claims. Its folder's name needs quoting.
async fn league(setup: Setup) -> (TestApp, Player) {
    let app = setup.private_redis("Ada's league").start().await;
    let ada = app.player("Ada").await;
    for _ in 0..3 {
        ada.earn_points().await;
    }
    (app, ada)
}

fn without_backups() -> Setup {
    TestApp::with().env("DAILY_BACKUPS", "false")
}

/// Restarts the app, which then makes the day's backup at once. Returns that file.
async fn restart_for_a_daily_backup(app: &mut TestApp, folder: &Path) -> PathBuf {
    app.stop(0).await.ok();
    let file = folder.join(format!("daily-{}.backup", jiff::Timestamp::now().in_tz("UTC").unwrap().date()));
    fs::remove_file(&file).ok();
    app.launch(0).await;
    until("the day has its backup", async || file.exists()).await;
    file
}

fn log_folder(app: &TestApp) -> PathBuf {
    app.data_dir().join("appendonlydir")
}

fn manifest(app: &TestApp) -> PathBuf {
    log_folder(app).join("appendonly.aof.manifest")
}

/// The newest file of the log whose name has `kind` in it: `base` or `incr`.
fn log_file(app: &TestApp, kind: &str) -> PathBuf {
    let files = files_in(&log_folder(app)).into_iter();
    files.filter(|file| name_of(file).contains(kind)).max().unwrap()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

fn name_of(file: &Path) -> &str {
    file.file_name().unwrap().to_str().unwrap()
}

/// The folders of copies in the data folder whose names start with `reason`.
fn kept(app: &TestApp, reason: &str) -> Vec<PathBuf> {
    files_in(app.data_dir()).into_iter().filter(|folder| name_of(folder).starts_with(reason)).collect()
}

fn edit(file: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(file).unwrap();
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
}

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for file in files_in(from) {
        fs::copy(&file, to.join(name_of(&file))).unwrap();
    }
}

async fn rewrite_log(query: impl AsyncFn(&[&str]) -> String) {
    query(&["BGREWRITEAOF"]).await;
    let is_done = async || query(&["INFO", "persistence"]).await.contains("aof_rewrite_in_progress:0");
    until("the log is rewritten", is_done).await;
}

/// Pastes the command that a refusal names into a shell that has none of the league's settings.
fn follow_advice(refusal: &str) -> String {
    let command = refusal.rsplit_once("Run `").unwrap().1.split('`').next().unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_solveonce")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let output = Command::new("sh").args(["-c", command]).env_clear().env("PATH", path).output().unwrap();
    assert!(output.status.success(), "{command}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Has the app run the shell commands in `script` each time it starts Redis, and then the real one.
fn wrap_redis(app: &mut TestApp, script: &str) {
    let (folder, path) = (PathBuf::from(app.file("bin")), std::env::var("PATH").unwrap());
    fs::create_dir(&folder).unwrap();
    let wrapper = folder.join("redis-server");
    let script = format!(
        "#!/bin/sh\nPATH='{path}'\nif [ \"$1\" != --version ]; then\n{script}\nfi\nexec redis-server \"$@\"\n"
    );
    fs::write(&wrapper, script).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    app.set_env("PATH", &format!("{}:{path}", folder.display()));
}

async fn until_ready(player: &Player) {
    until("the league is served", async || player.get("/readyz").await.status == 200).await;
}
