//! `scripts/setup`, on systems that stand-ins for their programs describe.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;

/// Runs it on a Debian-like system that has no Node, and offers `node_version`.
/// Returns what it said, and what it asked of `apt-get`.
fn set_up_without_node(node_version: &str) -> (String, String) {
    let folder = TempDir::new().unwrap();
    let calls = folder.path().join("calls");
    for (program, script) in [
        ("uname", "echo Linux".to_owned()),
        ("id", "echo 0".to_owned()),
        ("node", "exit 127".to_owned()),
        ("apt-cache", format!("echo '  Candidate: {node_version}'")),
        ("apt-get", format!("echo \"$@\" >>'{}'", calls.display())),
    ] {
        let path = folder.path().join(program);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    let output = Command::new("scripts/setup").arg("test").env("PATH", path).output().unwrap();
    (String::from_utf8(output.stderr).unwrap(), fs::read_to_string(calls).unwrap())
}

#[test]
fn a_node_that_is_too_old_is_not_installed() {
    let (said, apt_calls) = set_up_without_node("12.22.9~dfsg-1ubuntu3.6");
    assert!(!apt_calls.contains("nodejs"), "{apt_calls}");
    assert!(said.contains("Node 20 or later") && said.contains("deb.nodesource.com"), "{said}");
}

#[test]
fn a_node_that_is_new_enough_is_installed_with_one_npm() {
    let (_, apt_calls) = set_up_without_node("20.19.2+dfsg-1");
    assert!(apt_calls.contains("nodejs npm"), "{apt_calls}");
    let (_, apt_calls) = set_up_without_node("22.12.0-1nodesource1");
    assert!(apt_calls.contains("nodejs") && !apt_calls.contains("npm"), "{apt_calls}");
}
