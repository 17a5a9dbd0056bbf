//! Becoming a host, and all that a host can do.

use crate::support::*;

fn host_token(app: &TestApp) -> Option<String> {
    Some(app.stdout().split_once(&format!("{}/host?token=", app.url()))?.1.lines().next()?.to_owned())
}

#[tokio::test]
async fn the_host_link_is_printed_at_every_start_until_it_is_used() {
    let mut app = TestApp::start().await;
    let (first, ada) = (app.player("First").await, app.player("Ada").await);
    let use_link =
        |player: &Player, token: &str| player.post("/api/auth/become-host", json!({ "token": token }));
    let earlier = host_token(&app).unwrap();
    app.stop(0).await.ok();
    app.launch(0).await;
    let token = host_token(&app).unwrap();

    use_link(&first, "a guess").await.refused(422, "link_expired");
    use_link(&ada, &token).await.ok();
    use_link(&ada, &token).await.ok();
    use_link(&first, &token).await.refused(422, "link_expired");
    use_link(&first, &earlier).await.refused(422, "link_expired");

    assert_eq!(column(&ada.read("/api/host/players").await["players"], "host"), json!([true, false]));
    app.stop(0).await.ok();
    app.launch(0).await;
    assert_eq!(host_token(&app), None);
}

#[tokio::test]
async fn the_address_command_offers_the_host_role_until_it_is_taken() {
    let app = TestApp::start().await;
    let printed = app.run(&["address"]).await.ok();
    let (_, token) = printed.split_once(&format!("{}/host?token=", app.url())).unwrap();

    app.player("Ada").await.post("/api/auth/become-host", json!({ "token": token.trim() })).await.ok();

    assert_eq!(app.run(&["address"]).await.ok(), format!("SolveOnce is at {}\n", app.url()));
}

#[tokio::test]
async fn a_league_open_to_the_network_warns_of_plain_http() {
    let app = TestApp::with().env("BIND", "0.0.0.0").start().await;
    assert!(app.stdout().contains("Plain HTTP is unencrypted") && !app.stdout().contains("http://0.0.0.0"));

    let league = app.host().await.get("/api/host/league").header("host", "teacher.local:3000").await.ok();
    assert_eq!(
        league["invitation"],
        format!("http://teacher.local:3000/?code={}", text(&league["join_code"]))
    );
    assert!(text(&league["qr_code"]["path"]).starts_with("M0 0h7v1h-7z"));
}

#[tokio::test]
async fn settings_are_checked_and_a_stale_change_is_refused() {
    let app = TestApp::start().await;
    let host = app.host().await;
    let set = |name, zone, version| {
        host.put(
            "/api/host/league",
            json!({ "name": name, "time_zone": zone, "gifts": true, "version": version }),
        )
    };

    set("", "UTC", 0).await.refused(422, "invalid_name");
    set("Class 7B", "Mars/Olympus", 0).await.refused(422, "invalid_value");
    set("Class 7B", " asia/kolkata", 0).await.ok();
    set("Class 7C", "UTC", 0).await.refused(422, "stale");

    assert_eq!(host.read("/api/host/league").await["settings"]["time_zone"], "Asia/Kolkata");
    assert!(app.visitor().get("/").await.body.contains("Class 7B"));
    host.earn_points().await;
    assert!(text(&host.read("/api/history").await["entries"][0]["at"]).ends_with("+05:30"));
}

#[tokio::test]
async fn a_join_code_is_needed_to_register_and_is_shown_only_to_hosts() {
    let app = TestApp::start().await;
    let host = app.host().await;
    let register = |code| {
        app.visitor()
            .post("/api/auth/register", json!({ "name": "Ada", "password": PASSWORD, "join_code": code }))
    };
    host.post("/api/auth/join-code", json!({ "code": "a".repeat(41) })).await.refused(422, "invalid_value");
    host.post("/api/auth/join-code", json!({ "code": "Owls & Larks" })).await.ok();

    register("").await.refused(422, "wrong_join_code");
    register("Owls").await.refused(422, "wrong_join_code");
    register(" owls & larks").await.ok();
    assert!(!app.visitor().get("/").await.body.contains("Larks"));
    assert_eq!(host.read("/api/host/league").await["invitation"], app.url() + "/?code=Owls+%26+Larks");

    host.post("/api/auth/join-code", json!({ "code": "" })).await.ok();
    app.player("Bob").await;
}

#[tokio::test]
async fn a_renamed_player_keeps_their_old_name_from_others() {
    let app = TestApp::start().await;
    let (host, ada, bob) = tokio::join!(app.host(), app.player("Rude"), app.player("Bob"));

    host.moderate(&ada, json!({ "name": "Ada" })).await.ok();
    host.moderate(&bob, json!({ "name": "rude" })).await.refused(422, "name_taken");
    host.moderate(&ada, json!({ "name": "Eve", "version": 0 })).await.refused(422, "stale");

    assert_eq!(ada.read("/api/me").await["display_name"], "Ada");
    assert_eq!((app.sign_in("Ada").await.id, app.sign_in("Rude").await.id), (ada.id.clone(), ada.id));
    assert_eq!(
        column(&host.read("/api/host/players").await["players"], "name"),
        json!(["Ada", "Bob", "Host"])
    );
}

#[tokio::test]
async fn a_ban_holds_at_once_on_every_instance_and_can_be_lifted() {
    let app = TestApp::with().instances(2).start().await;
    let (host, ada) = (app.host().await, app.player("Ada").await.on(1));
    let claim = ada.claim(&ada.earn_reward().await);
    claim.clone().await.ok();
    let ban = |banned| host.moderate(&ada, json!({ "banned": banned }));
    let weekly = async || column(&host.read("/api/leaderboard?board=week").await["rows"], "score");

    for _ in 0..2 {
        ban(true).await.ok();
        claim.clone().await.refused(401, "session_expired");
        ada.log_in("Ada", PASSWORD).await.refused(403, "banned");
        host.befriend(&ada).await.refused(422, "unknown_player");
        assert_eq!(weekly().await, json!([0]));

        ban(false).await.ok();
        ada.get("/api/me").await.refused(401, "session_expired");
        assert_eq!(ada.log_in("Ada", PASSWORD).await.ok()["user"]["balance"], 10);
        assert_eq!(weekly().await, json!([10, 0]));
    }
    host.moderate(&host, json!({ "banned": true })).await.refused(422, "yourself");
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_correction_needs_a_reason_and_never_leaves_less_than_nothing() {
    let app = TestApp::start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    ada.earn_points().await;

    for points in [0, 1_000_001, i64::MIN] {
        host.correct(&ada, points).await.refused(422, "invalid_value");
    }
    host.correct(&ada, 1).json(json!({ "points": 1, "reason": " " })).await.refused(422, "invalid_value");
    host.correct(&ada, -11).await.refused(422, "insufficient_balance");
    assert_eq!(host.correct(&ada, -4).await.ok()["balance"], 6);

    assert_eq!(ada.read("/api/me").await["score"], 6);
    assert_eq!(
        column(&ada.read("/api/history?kind=correction").await["entries"], "note"),
        json!(["A prize"])
    );
}

#[tokio::test]
async fn the_standings_and_the_ledger_export_as_safe_csv() {
    let app = TestApp::start().await;
    let (host, formula, zoe) = tokio::join!(app.host(), app.player("=1+1"), app.player("Zoë, \"李\""));
    host.correct(&formula, 20).await.ok();
    zoe.earn_points().await;
    formula.give(&zoe.name, 3).await.ok();

    let standings = host.get("/host/standings.csv").await;
    assert!(standings.header("content-disposition").starts_with("attachment; filename="));
    assert_eq!(
        standings.body,
        "\u{feff}rank,name,display_name,score,balance\r\n1,'=1+1,'=1+1,20,17\r\n\
         2,\"Zoë, \"\"李\"\"\",\"Zoë, \"\"李\"\"\",10,13\r\n3,Host,Host,0,0\r\n"
    );

    let ledger = host.get("/host/ledger.csv").await.body;
    let rows = csv::Reader::from_reader(ledger.as_bytes()).into_records().map(Result::unwrap);
    let rows: Vec<_> = rows.map(|row| [0, 2, 3, 4, 5, 6].map(|column| &row[column]).join("|")).collect();
    assert_eq!(
        rows,
        [
            "1|'=1+1|correction|20|20|A prize",
            "2|Zoë, \"李\"|reward|10|10|Easy Binary",
            "3|'=1+1|gift_sent|-3|17|Zoë, \"李\"",
            "4|Zoë, \"李\"|gift_received|3|13|'=1+1",
        ]
    );
}
