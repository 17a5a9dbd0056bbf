//! `scripts/setup`, on systems that stand-ins for their programs describe.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;

/// Runs it as root on a Debian-like system, on which every package is on offer in `version`.
/// Returns what it said, and the commands with which it changed the system.
fn set_up(purpose: &str, version: &str, programs: &[(&str, &str)]) -> (String, String) {
    let folder = TempDir::new().unwrap();
    let calls = folder.path().join("calls");
    fs::write(&calls, "").unwrap();
    let record = format!(r#"echo "${{0##*/}} $*" >>'{}'"#, calls.display());
    let candidate = format!("echo '  Candidate: {version}'");
    let system = [("uname", "echo Linux"), ("id", "echo 0"), ("apt-cache", &candidate)];
    let recorded = ["apt-get", "ln", "service", "systemctl"].map(|program| (program, record.as_str()));
    for (program, script) in system.iter().chain(&recorded).chain(programs) {
        let path = folder.path().join(program);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    let output = Command::new("scripts/setup")
        .arg(purpose)
        .env("PATH", path)
        .env_remove("REDIS_URL")
        .output()
        .unwrap();
    (String::from_utf8(output.stderr).unwrap(), fs::read_to_string(calls).unwrap())
}

const MISSING: &str = "exit 127";

fn set_up_without_node(node_version: &str) -> (String, String) {
    set_up("test", node_version, &[("node", MISSING)])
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

#[test]
fn redis_is_installed_without_its_system_service() {
    let programs = [
        ("redis-server", MISSING),
        ("valkey-server", MISSING),
        ("redis-check-rdb", "echo redis-check-rdb 7.0.15"),
    ];
    let (_, calls) = set_up("run", "5:7.0.15-1", &programs);
    let calls: Vec<_> = calls.lines().collect();
    assert_eq!(calls[..2], ["apt-get update -qq", "apt-get install -y redis-tools"]);
    assert!(
        calls[2].starts_with("ln ") && calls[2].ends_with("/redis-check-rdb /usr/local/bin/redis-server")
    );
    assert_eq!(calls.len(), 3, "{calls:?}");
}

#[test]
fn a_redis_that_is_there_already_is_left_alone() {
    let (_, calls) = set_up("run", "5:8.0.2-3", &[("redis-server", "echo Redis server v=7.0.15")]);
    assert_eq!(calls, "");
}

/// Sets up for the tests where neither Firefox nor WebKit is installed, and `geckodriver` is as given.
fn set_up_without_other_browsers(geckodriver: &str) -> (String, String) {
    let mut programs = vec![("geckodriver", geckodriver), ("node", "echo v22.0.0"), ("npm", ""), ("npx", "")];
    programs.extend(["firefox", "firefox-esr", "WebKitWebDriver", "micromamba"].map(|name| (name, MISSING)));
    set_up("test", "140.0-1", &programs)
}

#[test]
fn firefox_and_webkit_are_installed_for_the_tests() {
    let (_, calls) = set_up_without_other_browsers("echo geckodriver 0.37.1");
    assert!(calls.contains("--no-install-recommends firefox-esr webkit2gtk-driver xvfb"), "{calls}");
}

#[test]
fn without_its_driver_firefox_is_skipped_and_not_installed() {
    let (said, calls) = set_up_without_other_browsers(MISSING);
    assert!(calls.contains("webkit2gtk-driver") && !calls.contains("firefox"), "{calls}");
    assert!(said.contains("the test in Firefox will be skipped"), "{said}");
}
