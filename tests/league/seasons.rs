//! Seasons, past weeks and months, and corrections that belong to them.

use crate::support::*;

/// A board's rows, each as "rank name score".
async fn board(player: &Player, query: &str) -> Vec<String> {
    let rows = player.read(&format!("/api/leaderboard?board={query}")).await["rows"].take();
    let row = |row: &Value| format!("{} {} {}", row["rank"], text(&row["name"]), row["score"]);
    rows.as_array().unwrap().iter().map(row).collect()
}

fn correct(host: &Player, player: &Player, points: i64, changes: &str, date: Option<&str>) -> Call {
    host.correct(player, points)
        .json(json!({ "points": points, "reason": "Why", "changes": changes, "date": date }))
}

/// It is Wednesday 30 January 2030, and Ada has earned 20 points and Bob 10.
async fn league() -> (TestApp, Player, Player, Player) {
    let app = TestApp::start().await;
    let (host, ada, bob) = tokio::join!(app.host(), app.player("Ada"), app.player("Bob"));
    host.set_league("time_zone", "UTC").await;
    app.set_clock("2030-01-30T12:00:00Z").await;
    for player in [&ada, &ada, &bob] {
        player.earn_points().await;
    }
    (app, host, ada, bob)
}

#[tokio::test]
async fn an_ended_season_keeps_its_standings_for_good_and_the_next_starts_clean() {
    let (app, host, ada, bob) = league().await;
    app.set_clock("2030-02-05T12:00:00Z").await;
    let begin = host.post("/api/host/seasons", json!({ "name": "Spring" })).new_key();
    let begun = begin.clone().await.ok();
    app.forget_dedup_records().await;
    assert_eq!(begin.await.ok(), begun);

    bob.earn_points().await;
    correct(&host, &bob, 50, "both", Some("2030-01-30")).await.ok();
    host.moderate(&ada, json!({ "banned": true })).await.ok();
    app.run(&["backup", &app.file("backup")]).await.ok();
    let copy = TestApp::start().await;
    copy.run(&["restore", &app.file("backup")]).await.ok();

    for league in [&app, &copy] {
        let (host, bob) = tokio::join!(league.sign_in("Host"), league.sign_in("Bob"));
        assert_eq!(board(&bob, "season&period=1").await, ["1 Ada 20", "2 Bob 10"]);
        assert_eq!(board(&bob, "season").await, ["1 Bob 10"]);
        assert_eq!(board(&bob, "all").await, ["1 Bob 70", "2 Host 0"]);
        assert_eq!(
            bob.read("/api/seasons").await["seasons"],
            json!([
                { "id": "1", "name": "First season", "ended": "2030-02-05", "winners": ["Ada"] },
                { "id": "2", "name": "Spring", "ended": null, "winners": [] },
            ])
        );
        let export = host.get("/host/standings.csv?board=season&period=1").await;
        assert!(export.body.ends_with("1,Ada,Ada,20,20\r\n2,Bob,Bob,10,70\r\n"), "{}", export.body);
        league.run(&["check"]).await.ok();
    }
    bob.get("/api/leaderboard?board=season&period=3").await.refused(404, "not_found");
    copy.query::<()>(&["ZINCRBY", "solveonce:final-board:1", "1", &bob.id]).await;
    assert!(copy.run(&["check"]).await.stderr.contains("final-board:1"));
}

#[tokio::test]
async fn last_week_and_last_month_can_be_looked_up_and_a_correction_lands_on_its_own_day() {
    let (app, host, ada, bob) = league().await;
    app.set_clock("2030-02-05T12:00:00Z").await;
    bob.earn_points().await;
    correct(&host, &ada, -15, "both", Some("2030-01-30")).await.ok();

    for period in ["week", "month"] {
        let present = bob.read(&format!("/api/leaderboard?board={period}")).await;
        let earlier = format!("{period}&period={}", text(&present["earlier"]));
        assert_eq!(board(&bob, period).await, ["1 Bob 10"]);
        assert_eq!(board(&bob, &earlier).await, ["1 Bob 10", "2 Ada 5"]);
        assert!(bob.read(&format!("/api/leaderboard?board={earlier}")).await["earlier"].is_null());
    }
    for date in ["2030-02-06", "0030-02-05", "soon"] {
        correct(&host, &ada, 1, "both", Some(date)).await.refused(422, "invalid_value");
    }
}

#[tokio::test]
async fn a_board_is_in_order_with_scores_below_zero() {
    let (app, host, ada, bob) = league().await;
    app.set_clock("2030-02-05T12:00:00Z").await;
    bob.earn_points().await;
    host.correct(&ada, -20).await.ok();
    assert_eq!(board(&host, "week").await, ["1 Bob 10", "2 Host 0", "3 Ada -20"]);
}

#[tokio::test]
async fn points_that_were_given_away_can_be_taken_back_from_both_players() {
    let (app, host, ada, bob) = league().await;
    ada.give("Bob", 20).await.ok();
    host.correct(&ada, -20).await.refused(422, "insufficient_balance");
    host.correct(&bob, -20).await.refused(422, "insufficient_score");

    correct(&host, &ada, -20, "score", None).await.ok();
    correct(&host, &bob, -20, "balance", None).await.ok();
    assert_eq!((ada.balance().await, bob.balance().await), (0, 10));
    assert_eq!(board(&bob, "week").await, ["1 Bob 10", "2 Ada 0"]);
    assert_eq!(ada.read("/api/history").await["entries"][0]["note"], "Why (score only)");
    app.run(&["check"]).await.ok();
}
