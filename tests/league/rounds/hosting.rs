//! Setting a round, changing it, and striking a player.

use super::*;

#[tokio::test]
async fn a_key_sets_one_round_even_without_its_dedup_record() {
    let (app, host) = league().await;
    host.post("/api/host/rounds", plan()).await.refused(400, "key_required");

    let create = host.post("/api/host/rounds", plan()).new_key();
    let first = create.clone().await.ok();
    app.forget_dedup_records().await;
    assert_eq!(create.await.ok(), first);
    assert_eq!(column(&host.read("/api/rounds").await["rounds"], "id"), json!([first["id"]]));
}

#[tokio::test]
async fn a_plan_that_breaks_a_rule_is_refused_and_sets_nothing() {
    let (_app, host) = league().await;
    let too_many = vec![plan()["puzzles"][0].clone(); 21];
    for (field, value) in [
        ("title", json!(" ")),
        ("title", json!("x".repeat(81))),
        ("title", json!("Two\nlines")),
        ("puzzles", json!([])),
        ("puzzles", json!(too_many)),
        ("prizes", json!([-1])),
        ("prizes", json!([i64::MAX])),
        ("starts_at", json!("tomorrow")),
        ("starts_at", json!(END)),
        ("starts_at", json!("-009999-01-03T00:00:00Z")),
        ("ends_at", json!("9999-12-30T00:00:00Z")),
        ("ends_at", json!(null)),
        ("minutes", json!(20)),
    ] {
        host.post("/api/host/rounds", plan_with(field, value)).new_key().await.refused(422, "invalid_value");
    }
    let mut over = plan_with("starts_at", json!("2030-03-04T10:00:00Z"));
    over["ends_at"] = json!("2030-03-04T11:00:00Z");
    host.post("/api/host/rounds", over).new_key().await.refused(422, "invalid_value");
    assert_eq!(host.read("/api/rounds").await["rounds"], json!([]));
}

#[tokio::test]
async fn a_time_without_an_offset_is_the_leagues_and_no_start_means_now() {
    let (_app, host) = league().await;
    host.set_league("time_zone", "Asia/Tokyo").await;
    let puzzles = plan()["puzzles"].take();
    let homework =
        json!({ "title": "Homework", "puzzles": puzzles, "starts_at": "2030-03-08T09:00", "minutes": 10080 });
    TestRound::set(&host, homework).await;
    TestRound::set(&host, json!({ "title": "Now", "puzzles": puzzles, "minutes": 20 })).await;

    let rounds = host.read("/api/rounds").await["rounds"].take();
    assert_eq!(column(&rounds, "state"), json!(["open", "scheduled"]));
    assert_eq!(rounds[1]["ends_at"], "2030-03-15T09:00:00+09:00");
    assert_eq!(column(&host.read("/api/rounds?current=true").await["rounds"], "title"), json!(["Now"]));
}

#[tokio::test]
async fn a_round_is_edited_or_deleted_until_it_starts() {
    let (app, host) = league().await;
    let (kept, deleted) = (TestRound::set(&host, plan()).await, TestRound::set(&host, plan()).await);
    let ada = app.player("Ada").await;
    ada.read(&deleted.path).await;

    let mut edited = plan_with("puzzles", json!([{ "kind": "sudoku", "difficulty": "easy" }]));
    edited["version"] = json!(0);
    host.put(&kept.hosted, edited.clone()).new_key().await.ok();
    host.put(&kept.hosted, edited).new_key().await.refused(422, "stale");
    for _ in 0..2 {
        host.call("DELETE", &deleted.hosted).new_key().await.ok();
    }
    ada.get(&deleted.path).await.refused(404, "not_found");
    assert!(app.query::<Vec<String>>(&["KEYS", &format!("solveonce:round*{}", deleted.id)]).await.is_empty());

    kept.act(&host, "end", json!({})).await.refused(422, "invalid_value");
    kept.act(&host, "start", json!({})).await.ok();
    assert_eq!(kept.open(&ada, 0).await["kind"], "sudoku");
    assert!((1_140_000..=1_200_000).contains(&ada.read(&kept.path).await["left_ms"].as_u64().unwrap()));
    host.put(&kept.hosted, plan()).new_key().await.refused(422, "round_started");
    host.call("DELETE", &kept.hosted).new_key().await.refused(422, "round_started");
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn an_open_round_is_extended_or_ended_and_a_closed_one_stays_closed() {
    let (app, host) = league().await;
    let (round, ada) = (TestRound::set(&host, plan()).await, app.player("Ada").await);
    let extend = |time: &str| round.act(&host, "extend", json!({ "ends_at": time }));
    app.set_clock(START).await;
    extend("2030-03-04T12:30:00Z").await.ok();
    extend("2030-03-04T12:30:00Z").await.ok();
    extend("2030-03-04T12:25:00Z").await.refused(422, "invalid_value");

    app.set_clock(END).await;
    assert_eq!(round.solve(&app, &ada, 0).await["late"], false);
    assert!(prizes(&ada).await.is_empty());
    for _ in 0..2 {
        round.act(&host, "end", json!({})).await.ok();
    }
    extend("2030-03-04T13:00:00Z").await.refused(422, "round_over");
    assert_eq!(round.solve(&app, &ada, 1).await["late"], true);
    assert_eq!(prizes(&ada).await.len(), 1);
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_struck_player_has_no_rank_or_prize_and_can_be_put_back_until_the_end() {
    let (app, host) = league().await;
    let round = TestRound::set(&host, plan()).await;
    let (ada, bot) = tokio::join!(app.player("Ada"), app.player("Bot"));
    let strike = |struck: bool| round.act(&host, "strikes", json!({ "player": bot.id, "struck": struck }));
    round.solve_after(&app, &ada, 0, 2).await;
    round.solve_at_once(&app, &bot, 0).await;
    let report = host.read(&round.hosted).await;
    assert_eq!(json!([0, 1].map(|row| &report["players"][row]["work"][0]["too_fast"])), json!([false, true]));

    strike(true).await.ok();
    round.solve(&app, &bot, 1).await;
    assert_eq!(round.standings(&ada).await, ["1 Ada 10"]);
    assert_eq!(bot.read(&round.path).await["struck"], true);
    strike(false).await.ok();
    assert_eq!(round.standings(&ada).await, ["1 Bot 20", "2 Ada 10"]);
    strike(true).await.ok();

    app.set_clock(END).await;
    strike(false).await.refused(422, "round_over");
    assert!(prizes(&bot).await.is_empty());
    assert_eq!(prizes(&ada).await[0]["points"], 30);
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_deleted_account_leaves_an_open_round_and_keeps_its_place_in_a_closed_one() {
    let (app, host) = league().await;
    let round = TestRound::set(&host, plan()).await;
    let (ada, bo) = tokio::join!(app.player("Ada"), app.player("Bo"));
    round.solve_after(&app, &ada, 0, 1).await;
    round.solve_after(&app, &bo, 0, 3).await;

    ada.post("/api/auth/delete-account", json!({ "password": PASSWORD })).await.ok();
    app.set_clock(END).await;
    bo.post("/api/auth/delete-account", json!({ "password": PASSWORD })).await.ok();
    assert_eq!(round.standings(&host).await, ["1 A former player 10"]);
    assert!(app.query::<Vec<String>>(&["KEYS", "solveonce:rewards:*"]).await.is_empty());
    app.run(&["check"]).await.ok();
}
