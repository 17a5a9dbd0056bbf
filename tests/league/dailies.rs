//! Timed dailies, the archive, the cap on practice, and hosts who stay off the boards.

use crate::support::*;

const BINARY: &str = "daily-binary-2030-01-07";

/// It is noon on Monday 7 January 2030, so the dailies are easy.
async fn league() -> (TestApp, Player, Player) {
    let app = TestApp::start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    host.set_league("time_zone", "UTC").await;
    app.set_clock("2030-01-07T12:00:00Z").await;
    (app, host, ada)
}

async fn times(player: &Player, among: &str) -> Value {
    player.read(&format!("/api/dailies/{BINARY}/times?among={among}")).await
}

async fn set_scoring(host: &Player, scoring: Value) {
    host.put("/api/host/scoring", scoring).new_key().await.ok();
}

#[tokio::test]
async fn a_long_table_has_its_top_and_the_players_neighbours_and_counts_no_unranked_player() {
    let (app, host, ada) = league().await;
    host.moderate(&host, json!({ "ranked": false })).await.ok();
    let key = format!("solveonce:daily-times:{BINARY}");
    let finish = async |id: &str, seconds: u32| {
        app.query::<()>(&["ZADD", &key, &(seconds * 1000).to_string(), id]).await;
    };
    for seconds in 1..=70 {
        finish(&format!("other-{seconds}"), seconds * 10).await;
    }

    for (hosts_seconds, adas_seconds, ranks_below_the_top) in [
        (5, 605, vec![59, 60, 61, 62, 63]),
        (604, 605, vec![59, 60, 61, 62, 63]),
        (606, 600, vec![58, 59, 60, 60, 62]),
        (5, 495, vec![51, 52]),
        (900, 15, vec![]),
    ] {
        finish(&host.id, hosts_seconds).await;
        finish(&ada.id, adas_seconds).await;
        let table = times(&ada, "all").await;
        let ranks: Vec<u32> = (1..=50).chain(ranks_below_the_top).collect();
        assert_eq!((column(&table["rows"], "rank"), &table["total"]), (json!(ranks), &json!(71)));
    }

    // Whoever looks sees both of those who share the last rank of the top.
    finish(&ada.id, 500).await;
    let ranks: Vec<u32> = (1..=50).chain([50]).collect();
    assert_eq!(column(&times(&host, "all").await["rows"], "rank"), json!(ranks));
}

#[tokio::test]
async fn a_daily_is_covered_until_it_is_started_and_its_table_holds_through_a_restore() {
    let (app, host, ada) = league().await;
    let bob = app.player("Bob").await;
    let covered = ada.read(&format!("/api/puzzles/{BINARY}?covered=true")).await;
    assert_eq!((&covered["covered"], &covered["givens"]), (&json!(true), &json!("")));

    let daily = bob.read(&format!("/api/puzzles/{BINARY}")).await;
    assert!(!ada.get(&format!("/puzzles/{BINARY}")).await.body.contains(text(&daily["givens"])));
    app.set_clock("2030-01-07T12:10:00Z").await;
    for player in [&host, &ada] {
        player.read(&format!("/api/puzzles/{BINARY}")).await;
    }
    app.set_clock("2030-01-07T12:12:00Z").await;
    for player in [&ada, &bob, &host] {
        player.solve(&daily).await;
    }
    host.moderate(&host, json!({ "ranked": false })).await.ok();

    let table = times(&ada, "all").await;
    assert_eq!(column(&table["rows"], "name"), json!(["Ada", "Bob"]));
    assert!((100..140).contains(&table["rows"][0]["seconds"].as_u64().unwrap()));
    assert_eq!(column(&times(&host, "all").await["rows"], "too_fast"), json!([false, false]));
    assert!(text(&table["result"]).starts_with("SolveOnce · Daily Binary, 7 January 2030 · "));
    assert_eq!(column(&times(&ada, "friends").await["rows"], "name"), json!(["Ada"]));
    assert_eq!(ada.read("/api/dailies").await["finishers"].as_array().unwrap().len(), 3);
    let own = ada.read("/api/me/times").await;
    assert_eq!(
        (&own["rows"][0]["solves"], &own["rows"][0]["median"]),
        (&json!(1), &table["rows"][0]["seconds"])
    );

    app.run(&["backup", &app.file("backup")]).await.ok();
    let copy = TestApp::start().await;
    copy.run(&["restore", &app.file("backup")]).await.ok();
    copy.set_clock("2030-01-07T13:00:00Z").await;
    let restored = copy.sign_in("Ada").await;
    assert_eq!((times(&restored, "all").await, restored.read("/api/me/times").await), (table, own));

    bob.post("/api/auth/delete-account", json!({ "password": PASSWORD })).await.ok();
    assert_eq!(times(&ada, "all").await["total"], 1);
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn practice_pays_up_to_the_cap_even_when_solved_at_once_and_todays_daily_pays_beyond_it() {
    let (app, host, ada) = league().await;
    assert_eq!(ada.read("/api/dailies").await["practice_left"], 300);
    set_scoring(&host, json!({ "practice_cap": 15 })).await;
    let past = ada.read("/api/puzzles/daily-sudoku-2029-12-31").await;
    let puzzles = [ada.next_puzzle().await, ada.read("/api/puzzles/next?kind=sudoku").await, past];

    let rewards = join_all(puzzles.iter().map(|puzzle| ada.solve(puzzle))).await;
    let mut points: Vec<i64> = rewards.iter().map(|reward| reward["points"].as_i64().unwrap()).collect();
    points.sort_unstable();
    assert_eq!((points, &ada.read("/api/rewards").await["total"]), (vec![0, 5, 10], &json!(2)));
    for reward in &rewards {
        ada.claim(reward).await.ok();
    }
    assert_eq!((ada.balance().await, &ada.next_puzzle().await["points"]), (15, &json!(0)));
    assert_eq!(ada.solve(&ada.read("/api/puzzles/daily").await).await["points"], 10);
    for (reader, is_told) in [(&host, true), (&ada, false)] {
        assert_eq!(times(reader, "all").await["rows"][0]["too_fast"], is_told);
    }
    assert_eq!(ada.read("/api/dailies/daily-sudoku-2029-12-31/times").await["total"], 0);

    app.set_clock("2030-01-08T00:00:00Z").await;
    assert_eq!(ada.read("/api/dailies").await["practice_left"], 15);
    set_scoring(&host, json!({})).await;
    assert!(ada.read("/api/dailies").await["practice_left"].is_null());
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn the_host_sets_the_difficulty_of_dailies_that_nobody_has_opened() {
    let (_app, host, ada) = league().await;
    ada.read("/api/puzzles/daily?kind=binary").await;
    set_scoring(&host, json!({ "daily_difficulty": "medium" })).await;

    assert_eq!(
        column(&ada.read("/api/puzzles").await["dailies"], "difficulty"),
        json!(["easy", "medium", "medium"])
    );
    assert_eq!(ada.read("/api/puzzles/daily?kind=sudoku").await["difficulty"], "medium");
    assert_eq!(ada.read("/api/dailies/archive").await["earlier"], "2029-12-24");
    for id in ["daily-binary-2030-01-08", "daily-binary-2020-01-01", "daily-binary-20300107"] {
        ada.get(&format!("/api/puzzles/{id}")).await.refused(404, "not_found");
    }
}

#[tokio::test]
async fn only_a_host_can_stay_off_the_boards() {
    let (app, host, ada) = league().await;
    all([host.befriend(&ada), ada.befriend(&host)]).await;
    host.earn_points().await;
    host.moderate(&ada, json!({ "ranked": false })).await.refused(422, "invalid_value");

    for (ranked, names) in [(false, json!(["Ada"])), (true, json!(["Host", "Ada"]))] {
        host.moderate(&host, json!({ "ranked": ranked })).await.ok();
        for (player, board) in [(&host, "all"), (&ada, "week"), (&ada, "friends")] {
            let rows = player.read(&format!("/api/leaderboard?board={board}")).await["rows"].take();
            assert_eq!(column(&rows, "name"), names, "{board}");
        }
        app.run(&["check"]).await.ok();
    }
}
