//! How much of Redis's memory a league takes.

use crate::support::*;

#[tokio::test]
async fn only_the_latest_skipped_puzzles_are_kept_and_an_answer_to_one_still_pays() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let mut skipped = Vec::new();
    for _ in 0..22 {
        let puzzle = ada.next_puzzle().await;
        ada.call("POST", &format!("/api/puzzles/{}/skip", text(&puzzle["id"]))).await.ok();
        skipped.push(puzzle);
    }

    assert_eq!(app.query::<u64>(&["HLEN", &format!("solveonce:plays:{}", ada.id)]).await, 20);
    ada.get(&format!("/api/puzzles/{}", text(&skipped[1]["id"]))).await.refused(404, "not_found");
    assert_eq!(ada.solve(&skipped[2]).await["points"], 10);
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_deleted_account_leaves_only_its_ledger_entries_and_their_indexes() {
    let app = TestApp::start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    ada.earn_points().await;
    ada.earn_reward().await;
    ada.next_puzzle().await;
    all([ada.befriend(&bob), ada.give("Bob", 99)]).await;
    ada.post("/api/auth/delete-account", json!({ "password": PASSWORD })).await.ok();

    let keys: Vec<String> = app.query(&["KEYS", &format!("solveonce:*:{}", ada.id)]).await;
    let mut families: Vec<&str> = keys.iter().map(|key| key.split(':').nth(1).unwrap()).collect();
    families.sort_unstable();
    assert_eq!(families, ["account", "causes", "days", "user"]);
    app.run(&["check"]).await.ok();
}
