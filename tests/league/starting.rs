//! Starting and stopping, and the private Redis.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

async fn with_private_redis() -> TestApp {
    TestApp::with().private_redis("data").start().await
}

#[tokio::test]
async fn an_account_and_its_balance_survive_kill_9() {
    let mut app = with_private_redis().await;
    let ada = app.player("Ada").await;
    ada.earn_points().await;

    app.kill(0);
    until("the orphaned Redis has stopped", async || !app.private_redis_is_running()).await;
    app.launch(0).await;

    assert_eq!(ada.balance().await, 10);
    assert_eq!(app.sign_in("Ada").await.balance().await, 10);
}

#[tokio::test]
async fn a_start_waits_for_a_leftover_redis() {
    let mut app = with_private_redis().await;
    let ada = app.player("Ada").await;
    ada.earn_points().await;
    let leftover = app.redis_pid().await;
    // Redis finishes the script before it heeds the signal that it gets when the app dies.
    let busy = "local start = redis.call('TIME')[1] while redis.call('TIME')[1] - start < 2 do end";
    let socket = std::os::unix::net::UnixStream::connect(app.data_dir().join("redis.sock")).unwrap();
    std::io::Write::write_all(&mut &socket, &redis::cmd("EVAL").arg((busy, 0)).get_packed_command()).unwrap();

    app.kill(0);
    app.launch(0).await;

    assert_ne!(app.redis_pid().await, leftover);
    assert_eq!(ada.balance().await, 10);
}

#[tokio::test]
async fn the_private_redis_is_restarted_even_with_a_cut_off_last_write() {
    let app = with_private_redis().await;
    let ada = app.player("Ada").await;
    ada.earn_points().await;

    for tail in [
        "",
        "*3\r\n$3\r\nSET\r\n$20\r\nsolveonce:cl",
        "*1\r\n$5\r\nMULTI\r\n*2\r\n$3\r\nDEL\r\n$16\r\nsolveonce:ledger\r\n",
    ] {
        let files =
            fs::read_dir(app.data_dir().join("appendonlydir")).unwrap().map(|file| file.unwrap().path());
        let log = files.filter(|path| path.to_string_lossy().ends_with(".incr.aof")).max().unwrap();
        let pid = app.redis_pid().await;
        signal(&pid, "STOP");
        fs::write(&log, [fs::read(&log).unwrap(), tail.into()].concat()).unwrap();
        signal(&pid, "KILL");

        until("Redis is back", async || ada.get("/api/me").await.status == 200).await;
        assert_eq!(ada.balance().await, 10);
    }
    assert_eq!(ada.earn_points().await["receipt"]["sequence"], 2);
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_shutdown_finishes_the_request_in_progress_and_stops_redis() {
    let mut app = with_private_redis().await;
    let ada = app.player("Ada").await;
    let address = app.url().replace("http://", "");
    let mut connection = TcpStream::connect(&address).await.unwrap();
    let head = format!(
        "POST /api/daily-bonus HTTP/1.1\r\nhost: {address}\r\ncookie: {}\r\nexpect: 100-continue\r\ncontent-length: 2\r\n\r\n",
        ada.cookie_header()
    );
    connection.write_all(head.as_bytes()).await.unwrap();
    connection.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();

    app.signal(0, "INT");
    until("the app is stopping", async || app.logs().contains("shutting down")).await;
    connection.write_all(b"{}").await.unwrap();
    let mut reply = String::new();
    connection.read_to_string(&mut reply).await.unwrap();

    assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
    app.stop(0).await.ok();
    assert!(!app.private_redis_is_running());
    app.launch(0).await;
    assert_eq!(ada.balance().await, 5);
}

#[tokio::test]
async fn a_data_folder_may_have_any_name_and_is_private() {
    for name in ["my league #1 (100%41?)", "Zoë's \"李\"", &"a long name/".repeat(20)] {
        let mut app = TestApp::with().private_redis(name).start().await;
        app.player("Ada").await;
        app.run(&["make-host", "Ada"]).await.ok();
        app.stop(0).await.ok();

        assert!(app.run(&["check"]).await.ok().contains("1 player"), "{name}");
        for folder in [app.data_dir(), &app.data_dir().join("appendonlydir")] {
            assert_eq!(fs::metadata(folder).unwrap().permissions().mode() & 0o077, 0);
        }
    }
}

#[tokio::test]
async fn a_second_app_on_the_same_folder_is_refused_and_the_first_goes_on() {
    let app = with_private_redis().await;
    app.run(&[]).await.refused("another SolveOnce is using the data folder");
    app.player("Ada").await;
}

#[tokio::test]
async fn a_port_in_use_is_refused() {
    let app = TestApp::with().private_redis("data").prepare().await;
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    app.run(&["--port", &port]).await.refused(&format!("port {port} is already in use"));
    app.run(&["--metrics-port", &port]).await.refused("--metrics-port");
}

#[tokio::test]
async fn a_missing_redis_server_is_named() {
    let app = TestApp::with().private_redis("data").env("PATH", "/nowhere").prepare().await;
    app.run(&[]).await.refused("redis-server is not on PATH");
}

#[tokio::test]
async fn a_redis_that_cannot_be_reached_is_reported_without_its_password() {
    let mut app = TestApp::with().prepare().await;
    for (url, words) in [
        (format!("redis://:hunter2@{}", app.redis().address()), "cannot reach Redis"),
        ("http://:hunter2@127.0.0.1".into(), "REDIS_URL is not valid"),
    ] {
        let ran = app.run(&["--redis-url", &url]).await;
        ran.refused(words);
        assert!(!ran.stderr.contains("hunter2"));
    }
}

#[tokio::test]
async fn a_redis_that_may_evict_the_ledger_is_refused() {
    let app = TestApp::with().redis_config("maxmemory-policy allkeys-lru").prepare().await;
    app.run(&[]).await.refused("maxmemory-policy from allkeys-lru to noeviction");
    assert_eq!(app.query::<u64>(&["DBSIZE"]).await, 0);
}

#[tokio::test]
async fn a_cluster_is_refused_for_the_leagues_data() {
    let app = TestApp::with().redis_config("cluster-enabled yes\ncluster-port {spare_port}").prepare().await;
    app.run(&[]).await.refused("REDIS_URL needs one primary");
}

#[tokio::test]
async fn instances_can_share_a_port() {
    let mut app = TestApp::with().instances(2).env("SHARE_PORT", "true").prepare().await;
    app.launch(0).await;
    let first = app.visitor().get("/readyz").await;
    app.set_env("PORT", app.url().rsplit(':').next().unwrap());
    app.launch(1).await;

    app.stop(0).await.ok();
    let second = app.visitor().on(1).get("/readyz").await;
    assert!(second.status == 200 && second.header("x-instance") != first.header("x-instance"));
}

#[tokio::test]
async fn data_of_a_newer_format_is_refused_untouched() {
    let mut app = TestApp::start().await;
    let ada = app.player("Ada").await;
    app.query::<()>(&["HSET", "solveonce:league", "format", "3"]).await;
    let before = app.snapshot().await;

    ada.post("/api/daily-bonus", json!({})).await.refused(503, "unavailable");
    app.stop(0).await;
    for command in [&[][..], &["check"], &["make-host", "Ada"], &["backup", &app.file("backup")]] {
        app.run(command).await.refused("from a newer SolveOnce");
    }
    assert_eq!(app.snapshot().await, before);
}

#[tokio::test]
async fn a_command_on_the_wrong_folder_says_so() {
    let app = TestApp::with().private_redis("mistyped").prepare().await;
    app.run(&["check"]).await.refused("there is no league here");
    app.run(&["backup", &app.file("backup")]).await.refused("there is no league here");
}
