//! Registering, signing in, passwords and deletion.

use crate::support::*;

fn register(app: &TestApp, name: &str, password: &str) -> Call {
    app.visitor().post("/api/auth/register", json!({ "name": name, "password": password }))
}

#[tokio::test]
async fn a_name_is_one_name_whatever_its_case_spaces_or_unicode_form() {
    let app = TestApp::start().await;
    let zoe = app.player("  Zoë, \"李\" ").await;
    assert_eq!(zoe.name, "Zoë, \"李\"");

    register(&app, "ZOE\u{308}, \"李\"", PASSWORD).await.refused(422, "name_taken");
    assert_eq!(app.sign_in(" zoë, \"李\"").await.id, zoe.id);
}

#[tokio::test]
async fn of_simultaneous_registrations_one_gets_the_name() {
    let app = TestApp::with().instances(2).start().await;
    let replies = all((0..6).map(|index| register(&app, "Ada", PASSWORD).on(index % 2))).await;
    assert_eq!(replies.iter().filter(|reply| reply.status == 200).count(), 1);
    assert_eq!(
        column(&app.sign_in("Ada").await.read("/api/leaderboard").await["rows"], "name"),
        json!(["Ada"])
    );
}

#[tokio::test]
async fn unfit_names_and_passwords_are_refused() {
    let app = TestApp::start().await;
    for name in ["", " ", "a\nb", "\u{200b}", &"a".repeat(41)] {
        register(&app, name, PASSWORD).await.refused(422, "invalid_name");
    }
    for password in ["", "seven c", &"a".repeat(257)] {
        register(&app, "Ada", password).await.refused(422, "invalid_password");
    }
    register(&app, &"李".repeat(40), &"李".repeat(256)).await.ok();
}

#[tokio::test]
async fn a_wrong_password_and_an_unknown_name_get_the_same_answer() {
    let app = TestApp::start().await;
    app.player("Ada").await;
    let wrong = app.visitor().log_in("Ada", "not her password").await;
    wrong.refused(401, "wrong_password");
    assert_eq!(app.visitor().log_in("Nobody", PASSWORD).await.body, wrong.body);
}

#[tokio::test]
async fn redis_holds_no_password_and_no_token() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    ada.earn_points().await;

    let all = format!("{:?}", app.snapshot().await);
    assert!(all.contains("$argon2id$") && !all.contains(PASSWORD));
    for purpose in ["access", "refresh", "device"] {
        assert!(!all.contains(&ada.cookie(purpose).unwrap()), "{purpose}");
    }
}

#[tokio::test]
async fn forms_lead_onward_but_never_to_another_site() {
    let app = TestApp::start().await;
    let form =
        |path, next| app.visitor().form(path, &[("name", "Ada"), ("password", PASSWORD), ("next", next)]);

    assert_eq!(form("/api/auth/register", "/history?kind=reward").await.redirect(), "/history?kind=reward");
    for next in ["", "//other.example", "https://other.example", "/\\other.example", "/a\r\nset-cookie: a=b"]
    {
        assert_eq!(form("/api/auth/login", next).await.redirect(), "/play", "{next}");
    }
}

#[tokio::test]
async fn a_refused_form_goes_back_with_all_but_its_password() {
    let app = TestApp::start().await;
    let form = |name| {
        app.visitor().form("/api/auth/login", &[("name", name), ("password", PASSWORD), ("next", "/friends")])
    };

    assert_eq!(form("A & B").await.redirect(), "/?error=wrong_password&name=A+%26+B&next=%2Ffriends");
    assert_eq!(form(&"a".repeat(100_000)).await.redirect(), "/?error=wrong_password");
}

#[tokio::test]
async fn a_password_change_ends_the_other_sign_ins() {
    let app = TestApp::start().await;
    let (laptop, phone) = (app.player("Ada").await, app.sign_in("Ada").await);
    let change = |current| {
        laptop.post("/api/auth/password", json!({ "current": current, "password": "battery staple" }))
    };

    change("a slip of the hand").await.refused(422, "not_confirmed");
    phone.read("/api/me").await;
    change(PASSWORD).await.ok();

    laptop.read("/api/me").await;
    phone.get("/api/me").await.refused(401, "session_expired");
    phone.call("POST", "/api/auth/refresh").await.refused(401, "session_expired");
    phone.log_in("Ada", PASSWORD).await.refused(401, "wrong_password");
    phone.log_in("Ada", "battery staple").await.ok();
}

#[tokio::test]
async fn a_reset_link_works_once_from_the_host_or_the_command_line() {
    let app = TestApp::start().await;
    let (host, ada) = (app.host().await, app.player("Ada").await);
    let reset = |link: &str, password: &str| {
        let token = link.trim().rsplit_once(&format!("{}/reset?token=", app.url())).unwrap().1;
        app.visitor().post("/api/auth/reset-password", json!({ "token": token, "password": password }))
    };

    let printed = app.run(&["reset-password", "ada"]).await.ok();
    reset(&printed, "short").await.refused(422, "invalid_password");
    assert_eq!(reset(&printed, "first new one").await.ok()["user"]["name"], "Ada");
    reset(&printed, "second new one").await.refused(422, "link_expired");
    ada.get("/api/me").await.refused(401, "session_expired");

    let link = host.post("/api/auth/reset-link", json!({ "player": ada.id })).await.ok();
    reset(text(&link["url"]), "third new one").await.ok();
    ada.log_in("Ada", "third new one").await.ok();
    app.run(&["reset-password", "Nobody"]).await.refused("no player is called \"Nobody\"");
}

#[tokio::test]
async fn a_deleted_account_leaves_a_whole_ledger_and_no_name() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.player("Ada Lovelace").await, app.player("Bob").await);
    ada.earn_points().await;
    ada.give("Bob", 4).await.ok();
    bob.befriend(&ada).await.ok();
    let phone = app.sign_in(&ada.name).await;

    ada.post("/api/auth/delete-account", json!({ "password": "a slip" })).await.refused(422, "not_confirmed");
    ada.post("/api/auth/delete-account", json!({ "password": PASSWORD })).await.ok();

    phone.get("/api/me").await.refused(401, "session_expired");
    phone.log_in(&ada.name, PASSWORD).await.refused(401, "wrong_password");
    register(&app, &ada.name, PASSWORD).await.refused(422, "name_taken");
    bob.give(&ada.name, 1).await.refused(422, "unknown_player");
    assert_eq!(bob.read("/api/friends").await["friends"], json!([]));
    assert_eq!(column(&bob.read("/api/leaderboard?board=week").await["rows"], "name"), json!(["Bob"]));
    assert_eq!(column(&bob.read("/api/history").await["entries"], "note"), json!(["A former player"]));
    assert!(app.run(&["check"]).await.ok().contains("1 player and 3 ledger entries"));
    app.forget_dedup_records().await;
    for (key, value) in app.snapshot().await {
        assert!(!value.to_lowercase().contains("lovelace"), "{key}");
    }
}

#[tokio::test]
async fn a_registration_can_be_repeated_only_with_its_key_and_its_password() {
    let app = TestApp::start().await;
    let with_key = |key, password| register(&app, "Ada", password).header("idempotency-key", key);

    let replies = all((0..3).map(|_| with_key("register_1_a", PASSWORD))).await;
    let ids: Vec<_> = replies.iter().map(|reply| reply.ok()["user"]["id"].clone()).collect();
    assert!(ids.iter().all(|id| *id == ids[0]));
    with_key("register_1_b", PASSWORD).await.refused(422, "name_taken");
    with_key("register_1_a", "another password").await.refused(422, "name_taken");
    app.visitor().log_in("Ada", PASSWORD).await.ok();
}

#[tokio::test]
async fn a_password_change_can_be_repeated_only_by_the_session_that_made_it() {
    let app = TestApp::start().await;
    let laptop = app.player("Ada").await;
    let change = |player: &Player, password| {
        player.post("/api/auth/password", json!({ "current": PASSWORD, "password": password }))
    };
    change(&laptop, "battery staple").await.ok();
    let phone = app.visitor();
    phone.log_in("Ada", "battery staple").await.ok();

    change(&laptop, "battery staple").await.ok();
    change(&laptop, "something else").await.refused(422, "not_confirmed");
    change(&phone, "battery staple").await.refused(422, "not_confirmed");
    phone.read("/api/me").await;
}
