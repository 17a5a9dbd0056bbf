//! A round from its countdown to its prizes.

use super::*;

#[tokio::test]
async fn no_grid_leaves_the_server_before_the_start() {
    let (app, host) = league().await;
    let (round, ada) = (TestRound::set(&host, plan()).await, app.player("Ada").await);

    let reply = ada.get(&round.path).await;
    let detail = reply.ok();
    assert_eq!((&detail["state"], &detail["when"]), (&json!("scheduled"), &json!("Starts at 12:00")));
    assert_eq!(detail["starts_at"], "2030-03-04T12:00:00+00:00");
    assert!((1..=600_000).contains(&detail["left_ms"].as_u64().unwrap()));
    assert_eq!(reply.header("x-changes-in"), detail["left_ms"].to_string());

    let puzzle = format!("/api/puzzles/{}", text(&detail["puzzles"][0]["id"]));
    let grid = json!({ "grid": ".".repeat(36), "answer": "0".repeat(36) });
    for player in [&ada, &host] {
        player.get(&puzzle).await.refused(404, "not_found");
        player.post(&format!("{puzzle}/hints"), grid.clone()).await.refused(404, "not_found");
        player.post(&format!("{puzzle}/submissions"), grid.clone()).await.refused(404, "not_found");
    }

    app.set_clock(START).await;
    assert_eq!(column(&ada.read("/api/rounds").await["rounds"], "state"), json!(["open"]));
    assert_eq!(ada.read(&puzzle).await["round"]["id"], round.id);
    for other_number in ["0", "01", "3", "x"] {
        ada.get(&format!("/api/puzzles/round-{}-{other_number}", round.id)).await.refused(404, "not_found");
    }
}

#[tokio::test]
async fn a_neighbours_answer_is_wrong_for_every_kind() {
    let (app, host) = league().await;
    let puzzles = ["binary", "sudoku", "nonogram"].map(|kind| json!({ "kind": kind, "difficulty": "easy" }));
    let round = TestRound::set(&host, plan_with("puzzles", json!(puzzles))).await;
    let (ada, bo) = tokio::join!(app.player("Ada"), app.player("Bo"));
    app.set_clock(START).await;

    for index in 0..puzzles.len() {
        let (_, bos) = (round.open(&ada, index).await, round.open(&bo, index).await);
        let copied = bo.submit(&bos, &round.solution(&app, &ada, index).await).await;
        assert!(
            copied.json()["correct"] == false || copied.json()["code"] == "malformed_answer",
            "{copied:?}"
        );
        assert_eq!(round.open(&bo, index).await["givens"], bos["givens"]);
        assert_eq!(round.solve(&app, &bo, index).await["correct"], true);
    }
}

#[tokio::test]
async fn points_rank_before_time_and_a_tie_shares_its_rank_and_prize() {
    let (app, host) = league().await;
    let round = TestRound::set(&host, plan()).await;
    let players = join_all(["Ada", "Bo", "Cy", "Dee", "Eve"].map(|name| app.player(name))).await;
    let [ada, bo, cy, dee, eve] = &players[..] else { unreachable!() };
    round.solve_after(&app, ada, 0, 9).await;
    round.solve_after(&app, ada, 1, 8).await;
    round.solve_at_once(&app, bo, 0).await;
    round.solve_at_once(&app, cy, 1).await;
    round.solve_after(&app, dee, 0, 3).await;
    round.open(eve, 0).await;

    let standings = eve.read(&round.path).await["standings"].take();
    assert_eq!(column(&standings, "rank"), json!([1, 2, 2, 4]));
    assert_eq!(column(&standings, "solved"), json!([2, 1, 1, 1]));
    assert!((17 * 60 - 30..18 * 60).contains(&standings[0]["seconds"].as_u64().unwrap()), "{standings}");
    assert_eq!(standings[3]["name"], "Dee");

    // A cut never goes through a tie.
    let top = ada.read(&format!("{}?top=2", round.path)).await;
    assert_eq!((column(&top["standings"], "rank"), &top["ranked"]), (json!([1, 2, 2]), &json!(4)));

    assert_eq!(prizes(ada).await, [] as [Value; 0]);
    app.set_clock(END).await;
    let won = join_all(players.iter().map(prizes)).await;
    let points: Vec<Value> = won.iter().map(|prizes| column(&json!(prizes), "points")).collect();
    assert_eq!(json!(points), json!([[30], [20], [20], [], []]));
    assert_eq!(won[1][0]["note"], "2nd place in Friday Cup");

    ada.claim(&won[0][0]).await.ok();
    assert_eq!(ada.read("/api/me").await["score"], 30);
    assert_eq!(ada.read("/api/history").await["entries"][0]["note"], "1st place in Friday Cup");
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_player_below_the_top_is_shown_among_their_ranked_neighbours() {
    let (app, host) = league().await;
    let round = TestRound::set(&host, plan()).await;
    let players =
        join_all(["Al", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy"].map(|name| app.player(name)))
            .await;
    for (player, minutes) in players.iter().zip(1..) {
        round.solve_after(&app, player, 0, 2 * minutes).await;
    }
    let [al, bo, _, di, ed, ..] = &players[..] else { unreachable!() };
    let seen_by =
        async |player: &Player| lines(&player.read(&format!("{}?top=1", round.path)).await["standings"]);

    assert_eq!(seen_by(al).await, ["1 Al 10"]);
    assert_eq!(seen_by(bo).await, ["1 Al 10", "2 Bo 10", "3 Cy 10", "4 Di 10"]);
    assert_eq!(seen_by(ed).await, ["1 Al 10", "3 Cy 10", "4 Di 10", "5 Ed 10", "6 Flo 10", "7 Gus 10"]);
    assert_eq!(seen_by(&players[8]).await, ["1 Al 10", "7 Gus 10", "8 Hal 10", "9 Ivy 10"]);
    host.moderate(di, json!({ "banned": true })).await.ok();
    assert_eq!(seen_by(ed).await, ["1 Al 10", "2 Bo 10", "3 Cy 10", "4 Ed 10", "5 Flo 10", "6 Gus 10"]);
}

#[tokio::test]
async fn a_late_answer_pays_and_says_so_and_nothing_changes_the_final_standings() {
    let (app, host) = league().await;
    let round = TestRound::set(&host, plan()).await;
    let (ada, bo, cy) = tokio::join!(app.player("Ada"), app.player("Bo"), app.player("Cy"));
    round.solve_after(&app, &cy, 0, 1).await;
    round.solve_after(&app, &ada, 0, 5).await;
    assert_eq!(round.solve(&app, &ada, 0).await["late"], false);
    host.moderate(&cy, json!({ "banned": true })).await.ok();
    assert_eq!(round.standings(&bo).await, ["1 Ada 10"]);
    round.open(&bo, 0).await;

    // These are the first requests after the end, so nobody has looked at the round yet.
    app.set_clock(END).await;
    host.moderate(&cy, json!({ "banned": false })).await.ok();
    host.moderate(&ada, json!({ "banned": true })).await.ok();

    let verdict = round.solve(&app, &bo, 0).await;
    assert_eq!((&verdict["late"], &verdict["reward"]["points"]), (&json!(true), &json!(10)));
    bo.claim(&verdict["reward"]).await.ok();
    assert_eq!(round.open(&bo, 0).await["round"]["late"], true);
    assert_eq!(column(&bo.read(&round.path).await["puzzles"], "stage"), json!(["late", "not_started"]));

    app.set_clock(START).await;
    assert_eq!(round.solve(&app, &bo, 1).await["late"], true);
    assert_eq!(round.standings(&bo).await, ["1 Ada 10"]);
    assert!(prizes(&app.sign_in("Cy").await).await.is_empty() && prizes(&bo).await.is_empty());
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn hints_cost_points_in_the_standings_or_are_refused() {
    let (app, host) = league().await;
    let with = TestRound::set(&host, plan()).await;
    let without = TestRound::set(&host, plan_with("hints", json!(false))).await;
    let ada = app.player("Ada").await;
    app.set_clock(START).await;
    let hint = |puzzle: Value| {
        ada.post(&format!("/api/puzzles/{}/hints", text(&puzzle["id"])), json!({ "grid": puzzle["givens"] }))
    };

    hint(without.open(&ada, 0).await).await.refused(422, "hints_off");
    hint(with.open(&ada, 0).await).await.ok();
    for round in [&with, &without] {
        round.solve(&app, &ada, 0).await;
    }
    assert_eq!([with.standings(&ada).await, without.standings(&ada).await], [["1 Ada 9"], ["1 Ada 10"]]);
}

#[tokio::test]
async fn a_round_that_ends_while_no_instance_runs_pays_once_one_is_back() {
    let (mut app, host) = league().await;
    let (round, ada) = (TestRound::set(&host, plan()).await, app.player("Ada").await);
    round.solve_after(&app, &ada, 0, 1).await;

    app.kill(0);
    app.set_clock("2030-03-11T12:00:00Z").await;
    app.launch(0).await;

    let won = join_all([&ada; 8].map(prizes)).await;
    assert!(won.iter().all(|prizes| column(&json!(prizes), "points") == json!([30])), "{won:?}");
    ada.claim(&won[0][0]).await.ok();
    assert_eq!(ada.read(&round.path).await["when"], "Ended on Mon 4 Mar at 12:20");
    assert!(prizes(&ada).await.is_empty());
    assert_eq!(ada.read("/api/rounds?current=true").await["rounds"], json!([]));
}

#[tokio::test]
async fn rounds_and_their_times_survive_a_backup_and_restore() {
    let (app, host) = league().await;
    let (closed, open) = (TestRound::set(&host, plan()).await, TestRound::set(&host, plan()).await);
    let (ada, bo, cy) = tokio::join!(app.player("Ada"), app.player("Bo"), app.player("Cy"));
    for round in [&closed, &open] {
        round.solve_after(&app, &ada, 0, 2).await;
        round.solve_after(&app, &bo, 0, 4).await;
        round.solve_after(&app, &cy, 0, 1).await;
        round.act(&host, "strikes", json!({ "player": cy.id, "struck": true })).await.ok();
    }
    let unfinished = open.open(&bo, 1).await;
    closed.act(&host, "end", json!({})).await.ok();
    ada.claim(&prizes(&ada).await[0]).await.ok();
    let standings = async |ada: &Player| {
        [ada.read(&closed.path).await["standings"].take(), ada.read(&open.path).await["standings"].take()]
    };
    let before = standings(&ada).await;

    let file = app.file("league.backup");
    app.run(&["backup", &file]).await.ok();
    let copy = TestApp::start().await;
    copy.run(&["restore", &file]).await.ok();
    copy.run(&["check"]).await.ok();
    copy.set_clock("2030-03-04T12:15:00Z").await;

    let (ada, bo) = tokio::join!(copy.sign_in("Ada"), copy.sign_in("Bo"));
    assert_eq!(standings(&ada).await, before);
    assert_eq!(open.open(&bo, 1).await["givens"], unfinished["givens"]);
    assert_eq!(open.solve(&copy, &bo, 1).await["late"], false);
    copy.set_clock(END).await;
    let (adas, bos) = (json!(prizes(&ada).await), json!(prizes(&bo).await));
    assert_eq!([column(&adas, "points"), column(&bos, "points")], [json!([20]), json!([30, 20])]);
    copy.run(&["check"]).await.ok();

    copy.query::<()>(&["ZADD", &format!("solveonce:round-order:{}", open.id), "0", &bo.id]).await;
    assert!(!copy.run(&["check"]).await.status.success());
}
