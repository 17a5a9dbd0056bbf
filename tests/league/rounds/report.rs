//! What the host and the projector are told.

use super::*;

#[tokio::test]
async fn the_host_sees_who_is_stuck_and_on_what() {
    let (app, host) = league().await;
    let round = TestRound::set(&host, plan()).await;
    let (ada, bo, _cy) = tokio::join!(app.player("Ada"), app.player("=Bo"), app.player("Cy"));
    round.solve_after(&app, &ada, 0, 2).await;

    let puzzle = round.open(&bo, 0).await;
    let (path, givens) = (format!("/api/puzzles/{}", text(&puzzle["id"])), text(&puzzle["givens"]));
    bo.post(&format!("{path}/hints"), json!({ "grid": givens })).await.ok();
    bo.submit(&puzzle, &givens.replace('.', "0")).await.ok();
    let empty = givens.matches('.').count();
    let progress = json!({ "grid": givens.replacen('.', "1", 3), "version": 1, "device": "phone" });
    bo.put(&format!("{path}/progress"), progress).await.ok();
    app.set_clock("2030-03-04T12:09:50Z").await;

    let report = host.read(&round.hosted).await;
    let players = &report["players"];
    assert_eq!(column(players, "name"), json!(["=Bo", "Ada", "Cy"]));
    assert_eq!(column(players, "arrived"), json!([true, true, false]));
    assert_eq!(column(&players[1]["work"], "stage"), json!(["solved", "not_started"]));
    let stuck = &players[0]["work"][0];
    assert_eq!((&stuck["stage"], stuck["seconds"].as_u64().unwrap() / 60), (&json!("working"), 7));
    assert_eq!(json!([stuck["percent"], stuck["hints"], stuck["wrong_answers"]]), json!([300 / empty, 1, 1]));
    let technique = text(&stuck["techniques"][0]);
    let needs = json!([{ "kind": "binary", "technique": technique, "hints": 1, "players": 1 }]);
    assert_eq!(report["techniques"], needs);

    round.solve(&app, &bo, 0).await;
    assert_eq!(host.read(&round.hosted).await["techniques"], needs);
    let csv = host.get(&format!("/host/round.csv?id={}", round.id)).await.body;
    let rows: Vec<&str> = csv.lines().collect();
    assert_eq!(rows.len(), 1 + 3 * 2);
    assert!(rows[1].starts_with("'=Bo,'=Bo,2,9,no,1,binary,easy,solved,"), "{csv}");
    assert!(rows[1].ends_with(&format!(",100,1,1,{technique},no")), "{csv}");
    assert_eq!(rows[6], "Cy,Cy,,0,no,2,binary,easy,not_started,,0,0,0,,no");
}

#[tokio::test]
async fn the_screen_lists_who_has_arrived_and_gives_only_a_host_the_invitation() {
    let (app, host) = league().await;
    let round = TestRound::set(&host, plan()).await;
    let (ada, bo, cy, _absent) =
        tokio::join!(app.player("Ada"), app.player("Bo"), app.player("Cy"), app.player("Dee"));
    host.post("/api/auth/join-code", json!({ "code": "owls" })).await.ok();
    ada.put("/api/me", json!({ "display_name": "Ada the Great" })).await.ok();
    cy.put("/api/me", json!({ "display_name": "Ada the Great" })).await.ok();
    bo.put("/api/me", json!({ "display_name": "Bobo" })).await.ok();
    for player in [&cy, &bo, &ada] {
        player.read(&round.path).await;
    }

    let path = format!("{}/screen", round.path);
    let screen = host.read(&path).await;
    assert_eq!(column(&screen["players"], "name"), json!(["Cy", "Bobo", "Ada"]));
    let link = text(&screen["invitation"]["link"]);
    assert!(link.ends_with(&format!("/?code=owls&next=%2Frounds%2F{}", round.id)), "{link}");
    assert!(!ada.get(&path).await.body.contains("owls"));

    round.solve_after(&app, &ada, 0, 1).await;
    host.moderate(&cy, json!({ "banned": true })).await.ok();
    let screen = host.read(&path).await;
    assert_eq!(column(&screen["players"], "rank"), json!([1, null]));
}
