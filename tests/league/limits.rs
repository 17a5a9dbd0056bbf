//! One player cannot spoil the league for the rest.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

/// Sends `call` fifty at a time until one is refused with 429, and returns that refusal.
async fn flood(call: impl Fn() -> Call) -> Reply {
    for _ in 0..200 {
        let replies = all((0..50).map(|_| call())).await;
        assert!(replies.iter().all(|reply| reply.status < 500));
        if let Some(refused) = replies.into_iter().find(|reply| reply.status == 429) {
            assert!((1..=2).contains(&refused.header("retry-after").parse::<u32>().unwrap()));
            return refused;
        }
    }
    panic!("no limit was met")
}

/// What Redis needs for the keys that match `pattern`.
async fn bytes_in(app: &TestApp, pattern: &str) -> u64 {
    let keys: Vec<String> = app.query(&["KEYS", pattern]).await;
    let mut total = 0;
    for key in keys {
        total += app.query::<u64>(&["MEMORY", "USAGE", &key, "SAMPLES", "0"]).await;
    }
    total
}

#[tokio::test]
async fn a_refusal_does_not_store_what_it_was_sent() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    ada.give("Bob", "9".repeat(500_000)).await.refused(400, "bad_request");
    assert!((1..2000).contains(&bytes_in(&app, "*dedup*").await));
}

#[tokio::test]
async fn a_flood_is_refused_for_its_player_alone_and_loses_nothing() {
    let app = TestApp::start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    let claim = ada.claim(&ada.earn_reward().await).new_key();

    flood(|| ada.get("/api/history")).await.refused(429, "rate_limited");
    assert!(flood(|| ada.get("/play")).await.body.contains("a great many pages"));
    assert_eq!(bob.earn_points().await["balance"], 10);
    until("the claim gets through", async || claim.clone().await.json()["balance"] == 10).await;
}

#[tokio::test]
async fn sign_ins_and_refreshes_are_limited_though_they_are_correct() {
    let app = TestApp::start().await;
    let (ada, _) = tokio::join!(app.player("Ada"), app.player("Bob"));
    flood(|| ada.call("POST", "/api/auth/refresh")).await.refused(429, "rate_limited");
    let accepted = app.query::<Vec<String>>(&["KEYS", "solveonce:access:*"]).await.len();
    assert!((100..150).contains(&accepted), "{accepted} tokens are stored");

    flood(|| ada.log_in("Ada", PASSWORD)).await.refused(429, "rate_limited");
    app.sign_in("Bob").await;
}

#[tokio::test]
async fn a_class_behind_one_address_and_fifty_copies_of_a_request_meet_no_limit() {
    let app = TestApp::start().await;
    let names: Vec<String> = (0..35).map(|number| format!("Pupil {number}")).collect();
    let class = join_all(names.iter().map(|name| app.player(name))).await;
    class[0].earn_points().await;
    for call in [class[0].give("Pupil 1", 1), class[0].befriend(&class[1])] {
        for reply in all((0..50).map(|_| call.clone())).await {
            reply.ok();
        }
    }
}

#[tokio::test]
async fn what_one_player_can_store_at_once_is_about_a_megabyte() {
    let app = TestApp::start().await;
    let (host, ada, _) = tokio::join!(app.host(), app.player("Ada"), app.player("Bob"));
    host.correct(&ada, 100_000).await.ok();
    let before = bytes_in(&app, "solveonce:*").await;

    for number in 0.. {
        let longest_key = format!("{}_1_{number:08}", "g".repeat(240));
        let gift = ada.give("Bob", 1).key(&longest_key);
        let mut reply = gift.clone().await;
        while reply.json()["code"] == "rate_limited" {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            reply = gift.clone().await;
        }
        if reply.status != 200 {
            reply.refused(429, "daily_limit");
            break;
        }
    }
    let stored = bytes_in(&app, "solveonce:*").await - before;
    assert!((500_000..=1_000_000).contains(&stored), "{stored} bytes");
}

#[tokio::test]
async fn puzzles_that_are_skipped_and_played_on_count_towards_what_a_player_can_store() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    let path = format!("/api/puzzles/{}", text(&puzzle["id"]));
    let patiently = async |call: Call| loop {
        let reply = call.clone().await;
        if reply.json()["code"] != "rate_limited" {
            break reply;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    };

    for version in 1..300 {
        patiently(ada.call("POST", &format!("{path}/skip")).new_key()).await.ok();
        let grid = json!({ "grid": puzzle["givens"], "version": version * 10 });
        let reply = patiently(ada.put(&format!("{path}/progress"), grid)).await;
        if reply.status != 200 {
            return reply.refused(429, "daily_limit");
        }
    }
    panic!("no limit was met");
}

#[tokio::test]
async fn unfinished_uploads_are_turned_away_and_hold_nobody_up() {
    let app = TestApp::start().await;
    let head = "POST /api/auth/login HTTP/1.1\r\nhost: league\r\nexpect: 100-continue\r\ncontent-length: 1048576\r\n\r\n";
    let (mut uploads, mut statuses) = (Vec::new(), Vec::new());
    for _ in 0..40 {
        let mut upload = TcpStream::connect(app.url().replace("http://", "")).await.unwrap();
        upload.write_all(head.as_bytes()).await.unwrap();
        let mut status_line = [0; 12];
        upload.read_exact(&mut status_line).await.unwrap();
        statuses.push(String::from_utf8_lossy(&status_line[9..]).into_owned());
        uploads.push(upload);
    }
    assert_eq!(statuses, [["100"].repeat(32), ["429"].repeat(8)].concat());
    app.player("Ada").await.earn_points().await;

    drop(uploads);
    let large = app.visitor().log_in("Ada", &"a".repeat(40_000));
    until("there is room again", async || {
        large.clone().attempt().await.is_some_and(|reply| reply.status == 401)
    })
    .await;
}

#[tokio::test]
async fn a_solved_puzzle_takes_at_most_600_bytes() {
    // Redis then stores a few hundred puzzles as it would store thousands.
    let config = "hash-max-listpack-entries 0\nzset-max-listpack-entries 0";
    let app = TestApp::with().redis_config(config).env("LIMIT_FACTOR", "100").start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    host.put("/api/host/scoring", json!({})).await.ok();
    let solve = async |count: u64| {
        for _ in 0..count {
            let puzzle = ada.read("/api/puzzles/next?kind=sudoku").await;
            ada.claim(&ada.solve(&puzzle).await).await.ok();
        }
        bytes_in(&app, "solveonce:*").await
    };

    let (before, after) = (solve(1).await, solve(150).await);
    let each = (after - before) / 150;
    assert!(each <= 600, "{each} bytes each");
}
