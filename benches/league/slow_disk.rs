//! A write on a disk that syncs slowly, as an SD card or a spinning disk does. strace holds up Redis's syncs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::instance::Instance;
use crate::{SMALL, percentile, seed};

const SYNC_MS: u32 = 20;
const ROUNDS: usize = 100;

pub async fn report(binary: &Path) {
    if Command::new("strace").arg("--version").output().is_err() {
        return println!("\nThe slow disk is left out, since it needs strace.");
    }
    let (folder, path) = (TempDir::new().unwrap(), std::env::var("PATH").unwrap());
    let wrapper = folder.path().join("redis-server");
    let delay = format!("--trace=fsync,fdatasync --inject=fsync,fdatasync:delay_exit={SYNC_MS}ms");
    let strace = format!("strace --daemonize --follow-forks --seccomp-bpf --output=/dev/null {delay}");
    fs::write(&wrapper, format!("#!/bin/sh\nPATH='{path}'\nexec {strace} redis-server \"$@\"\n")).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();

    let path = format!("{}:{path}", folder.path().display());
    let league = Instance::restore_with(binary, SMALL, &[("PATH", &path), ("LIMIT_FACTOR", "1000")]).await;
    let (player, answer) = (league.sign_in(1).await, json!({ "answer": seed::puzzle().solution }));
    let (mut submissions, mut claims, mut idle_writes) = (vec![], vec![], vec![]);
    for round in 0..ROUNDS {
        let submit = format!("POST /api/puzzles/{}/submissions", seed::open_puzzle(round));
        let (time, verdict) = player.send(&submit, answer.clone()).await;
        submissions.push(time);
        let claim = format!("POST /api/rewards/{}/claim", verdict["reward"]["id"].as_str().unwrap());
        claims.push(player.send(&claim, json!({})).await.0);
        idle_writes.push(player.send(&claim, json!({})).await.0);
    }

    println!("\n| With {SYNC_MS} ms for each sync | Median ms | p99 ms |\n|---|---|---|");
    for (title, mut times) in [
        ("A submission", submissions),
        ("A claim", claims),
        ("That claim under a new key, where only the dedup layer writes", idle_writes),
    ] {
        println!("| {title} | {:.1} | {:.1} |", percentile(&mut times, 50), percentile(&mut times, 99));
    }
}
