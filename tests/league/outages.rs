//! The league's Redis down, frozen or full.

use crate::support::*;

/// Pages and API say "try again", and nothing says "signed out".
async fn assert_unavailable(ada: &Player) {
    let logging_out = ada.get("/play").header("cookie", &ada.cookie_header().replace("_device", "_ended"));
    let pages = [ada.get("/play"), ada.get("/").header("cookie", ""), logging_out];
    let api = [
        ada.get("/api/me"),
        ada.get("/readyz"),
        ada.call("POST", "/api/auth/refresh"),
        ada.log_in("Ada", PASSWORD),
    ];
    let (pages, api) = tokio::join!(all(pages), all(api));

    for reply in pages.iter().chain(&api) {
        assert_eq!((reply.status, reply.header("retry-after")), (503, "1"), "{}", reply.body);
        assert_eq!(reply.cookies(), [""; 0]);
    }
    pages.iter().for_each(|page| assert!(page.body.contains("<h1>Back in a moment"), "{}", page.body));
    api.iter().for_each(|reply| reply.refused(503, "unavailable"));
    ada.get("/healthz").await.ok();
}

#[tokio::test]
async fn while_redis_is_down_or_frozen_the_answer_is_503_and_nobody_is_signed_out() {
    let mut app = TestApp::with().redis_config(DURABLE).start().await;
    let ada = app.player("Ada").await;
    ada.earn_points().await;

    app.redis().kill();
    assert_unavailable(&ada).await;
    app.redis().restart().await;
    assert_eq!(ada.balance().await, 10);

    app.redis().freeze();
    assert_unavailable(&ada).await;
    app.redis().thaw();
    assert_eq!(ada.balance().await, 10);

    app.redis().restart().await;
    assert_eq!(ada.earn_points().await["balance"], 20);
}

#[tokio::test]
async fn a_claim_that_reaches_redis_after_its_request_has_failed_pays_once() {
    let mut app = TestApp::with().prepare().await;
    let (league, dedup) = (Proxy::start(app.redis().port()).await, Proxy::start(app.redis().port()).await);
    app.set_env("REDIS_URL", &league.redis_url());
    app.set_env("DEDUP_REDIS_URL", &dedup.redis_url());
    app.launch(0).await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    let claim = ada.claim(&ada.earn_reward().await).new_key();
    bob.earn_points().await;

    // The dedup layer's lock comes between the authentication and the payment.
    dedup.hold_requests();
    let sent = dedup.bytes_sent();
    let hold_the_payment = async {
        until("the lock is asked for", async || dedup.bytes_sent() > sent + 100).await;
        league.hold_requests();
        dedup.heal();
    };
    let (first, ()) = tokio::join!(claim.clone(), hold_the_payment);
    first.refused(503, "unavailable");
    league.heal();

    until("the late payment lands", async || ada.balance().await == 10).await;
    assert_eq!(claim.await.ok()["balance"], 10);
    assert_eq!(ada.balance().await, 10);
}

#[tokio::test]
async fn a_full_redis_refuses_a_gift_whole() {
    let app = TestApp::start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    ada.earn_points().await;
    let gift = ada.give("Bob", 4);

    app.query::<()>(&["CONFIG", "SET", "maxmemory", "1"]).await;
    gift.clone().await.refused(503, "unavailable");
    assert_eq!((ada.balance().await, bob.balance().await), (10, 0));

    app.query::<()>(&["CONFIG", "SET", "maxmemory", "0"]).await;
    assert_eq!(gift.await.ok()["balance"], 6);
}
