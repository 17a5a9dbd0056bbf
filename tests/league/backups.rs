//! Backup and restore.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::support::*;

const VIEWS: [&str; 9] = [
    "/api/me",
    "/api/me/chart",
    "/api/leaderboard",
    "/api/leaderboard?board=week",
    "/api/history",
    "/api/friends",
    "/api/rewards",
    "/api/puzzles",
    "/api/puzzles/next",
];

async fn views(player: &Player) -> Vec<Value> {
    join_all(VIEWS.map(|path| player.read(path))).await
}

async fn back_up(app: &TestApp) -> String {
    let file = app.file("league.backup");
    app.run(&["backup", &file]).await.ok();
    file
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(vec![], Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[tokio::test]
async fn a_backup_taken_while_serving_restores_into_an_empty_folder() {
    let app = TestApp::with().private_redis("data").start().await;
    let (host, ada, bob, cy, dee) = tokio::join!(
        app.host(),
        app.player("Ada"),
        app.player("Zoë 李"),
        app.player("Cy"),
        app.player("Dee")
    );
    host.set_league("name", "Class 7B").await;
    join_all([&ada, &bob, &cy, &dee].map(Player::earn_points)).await;
    let (gift, refused, correction) = (ada.give(&bob.name, 4), ada.give("Host", 12), host.correct(&ada, 30));
    let receipt = gift.clone().await.ok();
    refused.clone().await.refused(422, "insufficient_balance");
    let corrected = correction.clone().await.ok();
    all([ada.befriend(&bob), bob.befriend(&ada), host.befriend(&ada), ada.call("POST", "/api/daily-bonus")])
        .await;
    all([host.moderate(&cy, json!({ "banned": true })), host.moderate(&bob, json!({ "name": "Bob" }))]).await;
    dee.post("/api/auth/delete-account", json!({ "password": PASSWORD })).await.ok();
    let (unclaimed, open) = (ada.earn_reward().await, ada.next_puzzle().await);
    ada.post(&format!("/api/puzzles/{}/hints", text(&open["id"])), json!({ "grid": open["givens"] }))
        .await
        .ok();
    let (before, players) = (views(&ada).await, host.read("/api/host/players").await);

    let file = back_up(&app).await;
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o077, 0);
    let mut copy = TestApp::with().private_redis("empty").prepare().await;
    assert_eq!(copy.run(&["restore", &file]).await.ok(), "Restored 4 players and 8 ledger entries.\n");
    copy.launch(0).await;

    let (host, ada) = (copy.sign_in("Host").await, copy.sign_in("Ada").await);
    assert_eq!((views(&ada).await, host.read("/api/host/players").await), (before, players));
    assert_eq!(host.read("/api/host/league").await["settings"]["name"], "Class 7B");
    assert_eq!(gift.from(&ada).await.ok(), receipt);
    refused.from(&ada).await.refused(422, "insufficient_balance");
    assert_eq!(correction.from(&host).await.ok(), corrected);
    assert_eq!(ada.claim(&unclaimed).await.ok()["receipt"]["sequence"], 9);
    assert_eq!(ada.solve(&open).await["points"], 9);
    copy.visitor().log_in("Cy", PASSWORD).await.refused(403, "banned");
    copy.visitor()
        .post("/api/auth/register", json!({ "name": "Dee", "password": PASSWORD }))
        .await
        .refused(422, "name_taken");
    copy.run(&["check"]).await.ok();
}

#[tokio::test]
async fn after_a_restore_no_older_session_or_dedup_record_counts() {
    let dedup = Redis::start().await;
    let app = TestApp::with().env("DEDUP_REDIS_URL", &dedup.url()).start().await;
    let ada = app.player("Ada").await;
    let claim = ada.claim(&ada.earn_reward().await).new_key();
    let file = back_up(&app).await;
    let lost = claim.clone().await.ok();

    app.query::<()>(&["FLUSHALL"]).await;
    app.run(&["restore", &file]).await.ok();

    claim.clone().await.refused(401, "session_expired");
    ada.log_in("Ada", PASSWORD).await.ok();
    assert_ne!(claim.await.ok()["receipt"]["id"], lost["receipt"]["id"]);
    assert_eq!(ada.balance().await, 10);
}

#[tokio::test]
async fn a_file_that_is_not_a_whole_backup_changes_nothing() {
    let app = TestApp::start().await;
    app.player("Ada").await.earn_points().await;
    let good = fs::read(back_up(&app).await).unwrap();
    let mut lines = String::new();
    GzDecoder::new(&good[..]).read_to_string(&mut lines).unwrap();
    let flipped = |index: usize| [&good[..index], &[good[index] ^ 1], &good[index + 1..]].concat();

    let target = TestApp::with().prepare().await;
    let file = target.file("bad");
    for (bytes, words) in [
        (vec![], "not a SolveOnce backup"),
        (b"rank,name\n1,Ada\n".into(), "not a SolveOnce backup"),
        (gzip("{\"other\":1}\n"), "not a SolveOnce backup"),
        (lines.clone().into(), "unpacked"),
        (good[..good.len() / 2].into(), "is damaged"),
        (good[..good.len() - 1].into(), "is damaged"),
        (flipped(good.len() / 2), "is damaged"),
        (flipped(good.len() - 6), "is damaged"),
        (good.repeat(2), "something follows its end"),
        (gzip(lines.strip_suffix("\"end\"\n").unwrap()), "cut off"),
        (gzip(&lines.replace("\"solveonce_backup\":2", "\"solveonce_backup\":3")), "from a newer SolveOnce"),
    ] {
        fs::write(&file, bytes).unwrap();
        target.run(&["restore", &file]).await.refused(words);
    }
    target.run(&["restore", &target.file("missing")]).await.refused("cannot read");
    assert_eq!(target.query::<u64>(&["DBSIZE"]).await, 0);
}

#[tokio::test]
async fn a_league_with_players_is_not_overwritten() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let file = back_up(&app).await;
    ada.earn_points().await;
    let before = app.snapshot().await;

    app.run(&["restore", &file]).await.refused("already has players");
    app.run(&["backup", &app.file("no/such/folder")]).await.refused("cannot write");
    assert_eq!(app.snapshot().await, before);
}

#[tokio::test]
async fn a_restore_that_was_cut_short_closes_the_league_until_it_is_run_again() {
    let app = TestApp::with().redis_config(DURABLE).start().await;
    let ada = app.player("Ada").await;
    ada.earn_points().await;
    let file = back_up(&app).await;
    app.query::<()>(&["HSET", "solveonce:league", "restoring", "true"]).await;

    ada.get("/api/me").await.refused(503, "unavailable");
    app.run(&[]).await.refused("run `solveonce restore` again");
    app.run(&["restore", &file]).await.ok();
    assert_eq!(app.sign_in("Ada").await.balance().await, 10);
}

#[tokio::test]
async fn a_reset_link_is_whole_in_a_restored_league_that_was_never_served() {
    let app = TestApp::start().await;
    app.player("Ada").await;
    let copy = TestApp::with().private_redis("empty").prepare().await;
    copy.run(&["restore", &back_up(&app).await]).await.ok();

    let printed = copy.run(&["--port", "4000", "reset-password", "Ada"]).await.ok();
    assert!(printed.contains("\nhttp://127.0.0.1:4000/reset?token="), "{printed}");
    for league in [&app, &copy] {
        let printed =
            league.run(&["--public-url", "https://league.example.org", "reset-password", "Ada"]).await.ok();
        assert!(printed.contains("\nhttps://league.example.org/reset?token="), "{printed}");
    }
}
