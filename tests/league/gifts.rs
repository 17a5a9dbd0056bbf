//! Gifts: the payment transaction.

use crate::support::*;

/// Ada has ten points, Bob none.
async fn ada_and_bob(app: &TestApp) -> (Player, Player) {
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    ada.earn_points().await;
    (ada, bob)
}

/// Leaves only the ledger to remember a key.
async fn outlive_the_dedup_layer(app: &mut TestApp) {
    app.stop(0).await.ok();
    app.forget_dedup_records().await;
    app.launch(0).await;
}

#[tokio::test]
async fn a_gift_moves_balance_and_not_rank() {
    let app = TestApp::start().await;
    let (ada, bob) = ada_and_bob(&app).await;

    assert_eq!(ada.read("/api/players?name=+BOB").await["name"], "Bob");
    assert_eq!(ada.give("bob", 4).await.ok()["balance"], 6);
    assert_eq!(ada.give("bob", 4).await.ok()["balance"], 2);

    assert_eq!(bob.balance().await, 8);
    assert_eq!(column(&bob.read("/api/leaderboard").await["rows"], "score"), json!([10, 0]));
    assert_eq!(column(&bob.read("/api/history").await["entries"], "note"), json!(["Ada", "Ada"]));
}

#[tokio::test]
async fn a_gift_that_breaks_a_rule_moves_nothing() {
    let app = TestApp::start().await;
    let (ada, _) = ada_and_bob(&app).await;

    for amount in [json!(0), json!(-1), json!(1.5), json!(1e30), json!(u64::MAX)] {
        ada.give("Bob", amount).await.refused(422, "invalid_amount");
    }
    for amount in [11, i64::MAX] {
        ada.give("Bob", amount).await.refused(422, "insufficient_balance");
    }
    ada.give("Bob", "1").await.refused(400, "bad_request");
    ada.give("ADA", 1).await.refused(422, "yourself");
    ada.give("Nobody", 1).await.refused(422, "unknown_player");
    ada.post("/api/transfers", json!({ "to": "Bob", "amount": 1 })).await.refused(400, "key_required");
    assert_eq!(ada.balance().await, 10);
}

#[tokio::test]
async fn simultaneous_gifts_never_overdraw() {
    let app = TestApp::with().instances(2).start().await;
    let (ada, bob) = ada_and_bob(&app).await;

    let replies = all((0..20).map(|index| ada.give("Bob", 3).on(index % 2))).await;

    assert_eq!(replies.iter().filter(|reply| reply.status == 200).count(), 3);
    assert_eq!((ada.balance().await, bob.balance().await), (1, 9));
}

#[tokio::test]
async fn a_key_keeps_its_outcome_after_its_record_is_gone_whatever_has_changed() {
    let mut app = TestApp::start().await;
    let (host, (ada, bob)) = tokio::join!(app.host(), ada_and_bob(&app));
    let key = new_key();
    let (sent, too_much) = (ada.give("Bob", 4).key(&key), ada.give("Bob", 12));
    let receipt = sent.clone().await.ok();
    too_much.clone().await.refused(422, "insufficient_balance");
    ada.give("Bob", 5).key(&key).await.refused(409, "key_reused");

    ada.earn_points().await;
    outlive_the_dedup_layer(&mut app).await;
    too_much.await.refused(422, "insufficient_balance");
    host.set_league("gifts", false).await;
    ada.give("Bob", 1).await.refused(422, "gifts_off");
    assert_eq!(sent.await.ok(), receipt);

    outlive_the_dedup_layer(&mut app).await;
    ada.give("Bob", 5).key(&key).await.refused(409, "key_reused");
    assert_eq!((ada.balance().await, bob.balance().await), (16, 4));
}

#[tokio::test]
async fn a_corrections_key_cannot_be_used_again_for_another_player_or_a_gift() {
    let mut app = TestApp::start().await;
    let (host, (ada, bob)) = tokio::join!(app.host(), ada_and_bob(&app));
    host.earn_points().await;
    let key = new_key();
    let receipt = host.correct(&ada, 5).key(&key).await.ok();

    for other in [host.correct(&bob, 5), host.give("Ada", 5)] {
        outlive_the_dedup_layer(&mut app).await;
        other.key(&key).await.refused(409, "key_reused");
    }
    outlive_the_dedup_layer(&mut app).await;
    assert_eq!(host.correct(&ada, 5).key(&key).await.ok(), receipt);
    assert_eq!((ada.balance().await, bob.balance().await), (15, 0));
}
