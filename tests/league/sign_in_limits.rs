//! Limits on guessing that lock out neither a classroom nor a stranger's victim.

use crate::support::*;

const SCHOOL: &str = "192.0.2.1";

async fn behind_a_proxy() -> TestApp {
    TestApp::with().env("TRUSTED_PROXIES", "127.0.0.1").start().await
}

fn guess(browser: &Player, address: &str, name: &str, password: &str) -> Call {
    browser.log_in(name, password).header("x-forwarded-for", address)
}

async fn guess_ten_times(app: &TestApp, address: &str, name: &str) {
    for reply in all((0..10).map(|_| guess(&app.visitor(), address, name, "a wrong guess"))).await {
        reply.refused(401, "wrong_password");
    }
}

#[tokio::test]
async fn a_stranger_is_stopped_and_the_player_is_not() {
    let app = behind_a_proxy().await;
    let ada = app.player("Ada").await;
    app.player("Bob").await;
    guess_ten_times(&app, SCHOOL, "Ada").await;

    let stopped = guess(&app.visitor(), SCHOOL, "Ada", PASSWORD).await;
    stopped.refused(429, "too_many_attempts");
    assert_eq!(stopped.header("retry-after"), "600");
    guess(&ada, SCHOOL, "Ada", PASSWORD).await.ok();
    guess(&app.visitor(), "192.0.2.2", "Ada", PASSWORD).await.ok();
    guess(&app.visitor(), SCHOOL, "Bob", PASSWORD).await.ok();
    for counter in app.query::<Vec<String>>(&["KEYS", "solveonce:failures:*"]).await {
        assert!((1..=600).contains(&app.query::<i64>(&["TTL", &counter]).await));
    }
}

#[tokio::test]
async fn many_addresses_get_one_guess_each_and_still_do_not_lock_the_player_out() {
    let app = behind_a_proxy().await;
    app.player("Ada").await;
    for network in 1..=5 {
        guess_ten_times(&app, &format!("2001:db8:{network}::1"), "Ada").await;
    }

    guess(&app.visitor(), "2001:db8:6::1", "Ada", "a wrong guess").await.refused(401, "wrong_password");
    guess(&app.visitor(), "2001:db8:6::2", "Ada", "a wrong guess").await.refused(429, "too_many_attempts");
    guess(&app.visitor(), SCHOOL, "Ada", PASSWORD).await.ok();
}

#[tokio::test]
async fn a_classroom_shares_an_address_and_a_thousand_slips() {
    let app = behind_a_proxy().await;
    let ada = app.player("Ada").await;
    let counter = format!("solveonce:failures:address:{SCHOOL}");
    app.query::<()>(&["SET", &counter, "999", "EX", "600"]).await;

    for reply in all((0..20).map(|_| guess(&app.visitor(), SCHOOL, "Ada", PASSWORD))).await {
        reply.ok();
    }
    guess(&app.visitor(), SCHOOL, "Nobody", PASSWORD).await.refused(401, "wrong_password");
    guess(&app.visitor(), SCHOOL, "Nobody", PASSWORD).await.refused(429, "too_many_attempts");
    guess(&ada, SCHOOL, "Ada", PASSWORD).await.ok();
}

#[tokio::test]
async fn a_players_own_browser_has_ten_guesses_too() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let delete = |password| ada.post("/api/auth/delete-account", json!({ "password": password }));
    all((0..10).map(|_| delete("a wrong guess"))).await;

    delete(PASSWORD).await.refused(429, "too_many_attempts");
    ada.log_in("Ada", PASSWORD).await.refused(429, "too_many_attempts");
}

#[tokio::test]
async fn only_a_named_proxy_can_say_where_a_guess_comes_from() {
    for (app, claimed) in [
        (TestApp::start().await, "192.0.2.2".into()),
        (behind_a_proxy().await, format!("192.0.2.2, {SCHOOL}")),
    ] {
        app.player("Ada").await;
        guess_ten_times(&app, SCHOOL, "Ada").await;
        guess(&app.visitor(), &claimed, "Ada", PASSWORD).await.refused(429, "too_many_attempts");
    }
}
