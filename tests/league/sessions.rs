//! Tokens, cookies, idle time, logout, and who gets which page.

use crate::support::*;

fn refresh(player: &Player) -> Call {
    player.call("POST", "/api/auth/refresh")
}

fn seconds_left(reply: &Reply) -> u64 {
    reply.header("x-session-expires-in").parse().unwrap()
}

/// Does to every access token what its fifteen minutes would.
async fn expire_access_tokens(app: &TestApp) {
    for key in app.query::<Vec<String>>(&["KEYS", "solveonce:access:*"]).await {
        assert!((1..=900).contains(&app.query::<i64>(&["TTL", &key]).await));
        app.query::<()>(&["DEL", &key]).await;
    }
}

#[tokio::test]
async fn cookies_are_hidden_from_scripts_and_other_sites() {
    let app = TestApp::start().await;
    app.player("Ada").await;

    for remember in [false, true] {
        let credentials = json!({ "name": "Ada", "password": PASSWORD, "remember": remember });
        let browser = app.visitor();
        let cookies = browser.post("/api/auth/login", credentials).await.cookies();
        assert_eq!(cookies.len(), 3);
        for cookie in cookies {
            assert!(
                ["HttpOnly", "SameSite=Lax", "Path=/"].iter().all(|part| cookie.contains(part)),
                "{cookie}"
            );
            assert!(!cookie.contains("Secure"), "plain HTTP would lose {cookie}");
            let lasting = cookie.contains("_device=") || (remember && cookie.contains("_refresh="));
            assert_eq!(cookie.contains("Max-Age"), lasting, "{cookie}");
        }
        let idle = if remember { 30 * 24 * 3600 } else { 3600 };
        assert!((idle - 60..=idle).contains(&seconds_left(&browser.get("/api/me").await)));
    }
}

#[tokio::test]
async fn two_leagues_on_one_host_have_different_cookies() {
    let (one, other) = tokio::join!(TestApp::start(), TestApp::start());
    let name =
        async |app: &TestApp| app.player("Ada").await.cookie_header().split('=').next().unwrap().to_owned();
    assert_ne!(name(&one).await, name(&other).await);
}

#[tokio::test]
async fn a_bearer_token_works_on_every_instance_until_logout() {
    let app = TestApp::with().instances(2).start().await;
    app.player("Ada").await;
    let bearer = format!("Bearer {}", text(&app.visitor().log_in("Ada", PASSWORD).await.ok()["token"]));
    let call = |method, path| app.visitor().call(method, path).header("authorization", &bearer);

    assert_eq!(call("GET", "/api/me").on(1).await.ok()["name"], "Ada");
    assert_eq!(call("POST", "/api/auth/logout").await.status, 204);
    call("GET", "/api/me").on(1).await.refused(401, "session_expired");
}

#[tokio::test]
async fn an_expired_access_token_is_renewed_by_any_number_of_tabs() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    expire_access_tokens(&app).await;

    let expired = ada.get("/api/me").await;
    assert_eq!((expired.status, &expired.json()["message"]), (401, &json!("Session expired")));
    for renewed in all([refresh(&ada), refresh(&ada), refresh(&ada)]).await {
        let bearer = format!("Bearer {}", text(&renewed.ok()["token"]));
        app.visitor().get("/api/me").header("authorization", &bearer).await.ok();
    }
    ada.read("/api/me").await;
}

#[tokio::test]
async fn a_page_load_renews_the_access_token_unseen() {
    let app = TestApp::start().await;
    let ada = app.player("Ada Lovelace").await;
    expire_access_tokens(&app).await;

    let page = ada.get("/profile").await;
    assert!(page.status == 200 && page.body.contains("Ada Lovelace"));
    ada.read("/api/me").await;
}

#[tokio::test]
async fn only_a_players_own_activity_moves_the_deadline() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let session = format!("solveonce:session:{}", text(&ada.read("/api/auth/session").await["id"]));

    for call in [ada.get("/api/me"), refresh(&ada)] {
        app.query::<()>(&["EXPIRE", &session, "100"]).await;
        assert!(seconds_left(&call.clone().header("x-background", "true").await) <= 100);
        // The second run of a script reads the deadline that the first has set a moment earlier.
        let least = if twice::is_wanted() { 3599 } else { 3600 };
        assert!((least..=3600).contains(&seconds_left(&call.await)));
    }
}

#[tokio::test]
async fn an_idle_session_ends_for_good() {
    let app = TestApp::with().env("SESSION_IDLE_SECS", "1").start().await;
    let ada = app.player("Ada").await;

    until("the session has ended", async || {
        ada.get("/api/me").header("x-background", "true").await.status == 401
    })
    .await;
    refresh(&ada).await.refused(401, "session_expired");
}

#[tokio::test]
async fn logout_ends_that_session_and_no_other() {
    let app = TestApp::start().await;
    let (laptop, phone) = (app.player("Ada").await, app.sign_in("Ada").await);
    let copied = laptop.cookie_header();
    expire_access_tokens(&app).await;

    assert_eq!(laptop.form("/api/auth/logout", &[]).await.redirect(), "/");
    assert_eq!((laptop.cookie("access"), laptop.cookie("refresh")), (None, None));
    refresh(&laptop).header("cookie", &copied).await.refused(401, "session_expired");
    refresh(&phone).await.ok();
    assert_eq!(laptop.call("POST", "/api/auth/logout").await.status, 204);
}

#[tokio::test]
async fn logout_ends_the_session_of_a_bearer_token_and_that_of_the_cookies() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let copied = ada.cookie_header();
    let bearer = format!("Bearer {}", text(&app.visitor().log_in("Ada", PASSWORD).await.ok()["token"]));

    assert_eq!(ada.call("POST", "/api/auth/logout").header("authorization", &bearer).await.status, 204);
    refresh(&ada).header("cookie", &copied).await.refused(401, "session_expired");
    app.visitor().get("/api/me").header("authorization", &bearer).await.refused(401, "session_expired");
}

#[tokio::test]
async fn a_logout_noted_in_a_cookie_ends_its_session_and_no_newer_one() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let session = ada.read("/api/auth/session").await;
    let note_logout = || ada.set_cookie(text(&session["ended_cookie"]), text(&session["id"]));

    note_logout();
    assert_eq!(ada.get("/play").await.redirect(), "/?next=%2Fplay");
    assert_eq!(ada.cookie("ended"), None);
    refresh(&ada).await.refused(401, "session_expired");

    ada.log_in("Ada", PASSWORD).await.ok();
    note_logout();
    ada.read("/api/me").await;
}

#[tokio::test]
async fn a_write_made_for_another_player_does_not_run_or_use_up_its_key() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.player("Ada").await, app.player("Bob").await);
    let bonus = bob.post("/api/daily-bonus", json!({})).new_key();

    bonus.clone().header("x-expected-user", &ada.id).await.refused(401, "wrong_account");
    assert_eq!(bob.balance().await, 0);
    assert_eq!(bonus.header("x-expected-user", &bob.id).await.ok()["balance"], 5);
}

#[tokio::test]
async fn visitors_are_sent_to_sign_in_and_players_past_it() {
    let app = TestApp::start().await;
    let (visitor, ada) = (app.visitor(), app.player("Ada").await);

    assert_eq!(visitor.get("/history?kind=reward").await.redirect(), "/?next=%2Fhistory%3Fkind%3Dreward");
    assert_eq!(ada.get("/?next=%2Fhistory").await.redirect(), "/history");
    assert_eq!(ada.get("/?next=//other.example").await.redirect(), "/play");
    for browser in [visitor, ada] {
        let missing = browser.get("/no/such/page").await;
        assert!(missing.status == 404 && missing.header("content-type").starts_with("text/html"));
    }
}

#[tokio::test]
async fn the_warning_leaves_a_third_of_a_short_idle_time_in_peace() {
    let app = TestApp::with().env("SESSION_IDLE_SECS", "90").start().await;
    assert_eq!(app.player("Ada").await.read("/api/auth/session").await["warning_secs"], 60);
}

#[tokio::test]
async fn after_an_expiry_a_form_leads_only_the_same_player_back() {
    let app = TestApp::start().await;
    app.player("Bob").await;
    app.player("Ada").await;
    for (name, expected) in [("Ada", "/history"), ("Bob", "/play")] {
        let browser = app.sign_in("Ada").await;
        let session = format!("solveonce:session:{}", text(&browser.read("/api/auth/session").await["id"]));
        app.query::<()>(&["DEL", &session]).await;

        assert!(browser.get("/?next=%2Fhistory").await.body.contains("Your session has expired"));
        let fields = [("name", name), ("password", PASSWORD), ("next", "/history")];
        assert_eq!(browser.form("/api/auth/login", &fields).await.redirect(), expected);
    }
}
