//! Midnight, the end of a week, a change to summer time, and a clock that jumps.

use crate::support::*;

/// Ada stays signed in when the league's clock is set, since Redis expires sessions by its own.
async fn league_in(time_zone: &str, time: &str) -> (TestApp, Player) {
    let app = TestApp::start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    host.set_league("time_zone", time_zone).await;
    app.set_clock(time).await;
    (app, ada)
}

async fn today(player: &Player) -> Value {
    player.read("/api/puzzles").await["date"].take()
}

#[tokio::test]
async fn midnight_brings_new_dailies_and_a_new_bonus_and_continues_a_streak() {
    let (app, ada) = league_in("Europe/Oslo", "2030-01-08T23:50:00+01:00").await;
    let daily = ada.read("/api/puzzles/daily").await;
    ada.earn_points().await;
    ada.call("POST", "/api/daily-bonus").await.ok();

    app.set_clock("2030-01-09T00:00:00+01:00").await;
    assert_eq!(ada.read("/api/puzzles/daily").await["id"], "daily-binary-2030-01-09");
    assert_eq!(ada.read("/api/rewards").await["bonus"]["claimed"], false);
    assert_eq!(ada.solve(&daily).await["note"], "Daily Binary");
    assert_eq!(ada.read("/api/me").await["streak"], 2);
    let seconds = ada.read("/api/puzzles/daily-binary-2030-01-08").await["solved"]["seconds"].as_u64();
    assert!((540..=660).contains(&seconds.unwrap()), "{seconds:?}");
}

#[tokio::test]
async fn a_week_ends_on_sunday_night() {
    let (app, ada) = league_in("America/New_York", "2030-01-13T23:50:00-05:00").await;
    let score = async |board: &str| {
        let rows = ada.read(&format!("/api/leaderboard?board={board}")).await["rows"].take();
        rows.as_array().unwrap().iter().find(|row| row["you"] == true).unwrap()["score"].clone()
    };
    ada.earn_points().await;
    assert_eq!(score("week").await, 10);

    app.set_clock("2030-01-14T00:00:00-05:00").await;
    assert_eq!([score("week").await, score("all").await], [0, 10]);
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn the_day_on_which_clocks_go_back_has_one_bonus_in_its_25_hours() {
    let (app, ada) = league_in("Europe/Oslo", "2030-10-27T00:00:00+02:00").await;
    let first = ada.call("POST", "/api/daily-bonus").await.ok();

    app.set_clock("2030-10-27T23:50:00+01:00").await;
    app.forget_dedup_records().await;
    assert_eq!(ada.call("POST", "/api/daily-bonus").await.ok(), first);
    ada.earn_points().await;
    assert_eq!(ada.read("/api/history?from=2030-10-27&to=2030-10-27").await["total"], 2);
}

#[tokio::test]
async fn after_a_clock_has_been_a_year_ahead_entries_and_streaks_are_right_again() {
    let (app, ada) = league_in("UTC", "2030-03-01T12:00:00Z").await;
    let bob = app.player("Bob").await;
    ada.earn_points().await;
    app.set_clock("2031-03-01T12:00:00Z").await;
    ada.earn_points().await;
    app.set_clock("2030-03-01T13:00:00Z").await;
    ada.earn_points().await;
    bob.earn_points().await;
    app.set_clock("2030-03-02T12:00:00Z").await;
    ada.earn_points().await;

    let dates = async |player: &Player, query: &str| {
        let entries = player.read(&format!("/api/history?{query}")).await["entries"].take();
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| text(&entry["at"])[..10].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(dates(&ada, "").await, ["2030-03-02", "2030-03-01", "2031-03-01", "2030-03-01"]);
    assert_eq!(dates(&ada, "from=2030-03-02&to=2030-03-02").await, ["2030-03-02"]);
    assert_eq!(dates(&bob, "").await, ["2030-03-01"]);
    assert_eq!(ada.read("/api/me").await["streak"], 2);
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn an_instance_whose_own_clock_is_a_year_ahead_dates_nothing_by_it() {
    // To the instance, Redis is a year behind.
    let last_year = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(365 * 24);
    let date = &last_year.to_string()[..10];
    let (_app, ada) = league_in("UTC", &format!("{date}T12:00:00Z")).await;
    ada.earn_points().await;

    assert_eq!(today(&ada).await, date);
    assert!(text(&ada.read("/api/history").await["entries"][0]["at"]).starts_with(date));
}

#[tokio::test]
async fn time_zones_do_not_depend_on_the_system() {
    let zones = tempfile::TempDir::new().unwrap();
    std::fs::copy("/usr/share/zoneinfo/UTC", zones.path().join("UTC")).unwrap();
    let app =
        TestApp::with().env("TZDIR", zones.path().to_str().unwrap()).env("TZ", "US/Pacific").start().await;
    let host = app.host().await;
    app.set_clock("2030-01-09T07:00:00Z").await;

    let league = host.read("/api/host/league").await;
    assert_eq!(
        (&league["settings"]["time_zone"], today(&host).await),
        (&json!("US/Pacific"), json!("2030-01-08"))
    );
    for name in ["Factory", "localtime"] {
        assert!(!league["time_zones"].as_array().unwrap().contains(&json!(name)));
        let settings = json!({ "name": "A", "time_zone": name, "gifts": true, "version": 0 });
        host.put("/api/host/league", settings).await.refused(422, "invalid_value");
    }
}
