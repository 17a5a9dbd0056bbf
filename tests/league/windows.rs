//! The dedup layer as this app sets it up.

use crate::support::*;

#[tokio::test]
async fn each_write_is_replayed_on_another_instance_for_its_window() {
    let app = TestApp::with().instances(2).start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    let (reward, puzzle) = (ada.earn_reward().await, ada.next_puzzle().await);

    for (call, window) in [
        (ada.submit(&puzzle, &ada.solution(&puzzle).await), 300),
        (ada.claim(&reward), 600),
        (ada.befriend(&bob), 3600),
        (ada.put("/api/me", json!({ "display_name": "A" })), 60),
        (ada.give("Bob", 1), 86_400),
        (ada.call("POST", "/api/daily-bonus"), 86_400),
    ] {
        app.forget_dedup_records().await;
        let (first, second) = (call.clone().await, call.on(1).header("x-request-id", "second").await);

        assert!(!first.replayed() && second.replayed());
        assert_eq!((second.ok(), second.header("x-request-id")), (first.ok(), "second"));
        let [record] = &app.dedup_records().await[..] else { panic!("one write makes one record") };
        let ttl: i64 = app.query(&["TTL", record]).await;
        assert!((window - 20..=window).contains(&ttl), "{ttl} s is not {window} s");
    }
}

#[tokio::test]
async fn reads_and_secrets_leave_no_record() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let password = ada.post("/api/auth/password", json!({ "current": PASSWORD, "password": PASSWORD }));

    for call in
        [ada.get("/api/me"), ada.log_in("Ada", PASSWORD), ada.call("POST", "/api/auth/refresh"), password]
    {
        call.key("not even valid").await.ok();
    }
    assert_eq!(app.dedup_records().await, [""; 0]);
}

#[tokio::test]
async fn a_key_is_its_players_own_across_all_routes() {
    let app = TestApp::start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    let key = new_key();
    let record = format!("/api/requests/{key}");
    let rename = |player: &Player| player.put("/api/me", json!({ "display_name": "A" }));

    let first = rename(&ada).header("x-idempotency-key", &key).await;
    assert!(rename(&ada).key(&format!("\"{key}\"")).await.replayed());
    ada.befriend(&bob).key(&key).await.refused(409, "key_reused");
    // The second would do for the layer's default rule, but the API keeps to its two forms.
    for malformed in ["nonsense", "sixteen-or-more-characters"] {
        let reply = rename(&ada).key(malformed).await;
        assert!(reply.body.contains("a UUID or {operation}_{timestamp}_{randomId}"), "{}", reply.body);
        reply.refused(400, "invalid_key");
        ada.get(&format!("/api/requests/{malformed}")).await.refused(400, "invalid_key");
    }

    let found = ada.read(&record).await;
    assert_eq!((text(&found["state"]), text(&found["response"]["body"])), ("completed", &*first.body));
    assert_eq!(bob.read(&record).await, json!({ "state": "unknown" }));
    assert_eq!(rename(&bob).key(&key).await.ok()["name"], "Bob");
}
