//! Data that release 0.1.0 stored opens in every later one. Never change the fixtures; add new ones.
//!
//! Both hold the same league: a backup of it, and its Redis keys as one command per line.

use std::fs;

use crate::support::*;

async fn assert_it_is_the_league_of_format_1(app: &TestApp) {
    assert_eq!(app.run(&["check"]).await.ok(), "All is in order: 4 players and 9 ledger entries.\n");
    let (host, ada, bob) = tokio::join!(app.sign_in("Host"), app.sign_in("ada"), app.sign_in("Zoë 李"));
    app.visitor().log_in("Cy", PASSWORD).await.refused(403, "banned");
    assert_eq!((bob.name.as_str(), &ada.read("/api/me").await["display_name"]), ("Bob", &json!("Ada L.")));

    assert!(ada.read("/api/dailies").await["practice_left"].is_null());
    assert_eq!(column(&ada.read("/api/me/times").await["rows"], "kind")[0], "binary");

    let league = host.read("/api/host/league").await;
    assert_eq!(
        league["settings"],
        json!({ "name": "Class 7B", "time_zone": "Europe/Oslo", "gifts": true, "version": 1 })
    );
    let taken = json!({ "name": "Dee", "password": PASSWORD, "join_code": league["join_code"] });
    app.visitor().post("/api/auth/register", taken).await.refused(422, "name_taken");
    assert_eq!(league["join_code"], "owls");
    assert_eq!(
        host.get("/host/standings.csv").await.body,
        "\u{feff}rank,name,display_name,score,balance\r\n1,Ada,Ada L.,45,43\r\n2,Bob,Bob,10,14\r\n3,Host,Host,0,0\r\n"
    );

    let history = ada.read("/api/history").await["entries"].take();
    assert_eq!(column(&history, "points"), json!([2, 30, -4, 5, 10]));
    assert_eq!(
        column(&history, "note"),
        json!(["A former player", "A prize", "Bob", "2027-01-02", "Easy Binary"])
    );
    assert_eq!(
        column(&ada.read("/api/friends").await["friends"], "standing"),
        json!(["friends", "received"])
    );

    assert_eq!(ada.give("Zoë 李", 4).key("gift_1_sent").await.ok()["receipt"]["id"], history[2]["id"]);
    ada.give("Host", 12).key("gift_1_refused").await.refused(422, "insufficient_balance");
    assert_eq!(
        host.correct(&ada, 30).key("correction_1_prize").await.ok()["receipt"]["id"],
        history[1]["id"]
    );
    assert_eq!(ada.post("/api/daily-bonus", json!({ "date": "2027-01-02" })).await.ok()["balance"], 15);

    let unclaimed = ada.read("/api/rewards").await["rewards"].take();
    assert_eq!(column(&unclaimed, "note"), json!(["Easy Sudoku"]));
    assert_eq!(ada.claim(&unclaimed[0]).await.ok()["receipt"]["sequence"], 10);
    let open = ada.read("/api/puzzles/next?kind=nonogram").await;
    assert_eq!((&open["hints"], &open["attempts"]), (&json!(1), &json!(1)));
    assert_eq!(ada.solve(&open).await["points"], 9);
    assert_eq!(bob.read("/api/puzzles/daily-binary-2027-01-02").await["date"], "2027-01-02");
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_backup_of_format_1_is_restored() {
    let mut app = TestApp::with().prepare().await;
    app.run(&["restore", "tests/league/fixtures/format-1.backup"]).await.ok();
    app.launch(0).await;
    assert_it_is_the_league_of_format_1(&app).await;
}

async fn redis_of_format_1() -> TestApp {
    let app = TestApp::with().redis_config("appendonly yes").prepare().await;
    for line in fs::read_to_string("tests/league/fixtures/format-1.redis.jsonl").unwrap().lines() {
        let words: Vec<String> = serde_json::from_str(line).unwrap();
        app.query::<()>(&words.iter().map(String::as_str).collect::<Vec<_>>()).await;
    }
    app
}

#[tokio::test]
async fn a_redis_of_format_1_is_served() {
    let mut app = redis_of_format_1().await;
    app.launch(0).await;
    assert_it_is_the_league_of_format_1(&app).await;
}

#[tokio::test]
async fn processes_that_start_together_migrate_once_after_a_backup_of_the_old_data() {
    let app = redis_of_format_1().await;
    for ran in join_all([(); 3].map(|()| app.run(&["check"]))).await {
        assert_eq!(ran.ok(), "All is in order: 4 players and 9 ledger entries.\n");
    }

    let backup = app.data_dir().join("backups/before-format-2-fe01e3e2.backup");
    let mut copy = TestApp::with().prepare().await;
    copy.run(&["restore", backup.to_str().unwrap()]).await.ok();
    copy.launch(0).await;
    assert_it_is_the_league_of_format_1(&copy).await;
}

#[tokio::test]
async fn a_migration_that_is_cut_short_at_any_point_is_finished_by_the_next_start() {
    // Redis refuses one of these commands, which stops the migration there.
    let finish_after = async |refused: &str| {
        let mut app = redis_of_format_1().await;
        app.query::<()>(&["ACL", "SETUSER", "default", &format!("-{refused}")]).await;
        app.run(&["check"]).await.refused("");
        assert!(app.query::<bool>(&["HEXISTS", "solveonce:league", "migration"]).await, "{refused}");

        app.query::<()>(&["ACL", "SETUSER", "default", "+@all"]).await;
        app.launch(0).await;
        assert_it_is_the_league_of_format_1(&app).await;
    };
    join_all(["xadd", "rename", "zadd", "rpush", "hdel"].map(finish_after)).await;
}

#[tokio::test]
async fn without_room_for_its_backup_a_migration_changes_nothing() {
    let app = redis_of_format_1().await;
    let before = app.snapshot().await;
    app.run(&["--backup-dir", "/dev/null/backups"]).await.refused("an upgrade needs a backup first");
    app.run(&["backup", &app.file("as-it-is")]).await.ok();
    assert_eq!(app.snapshot().await, before);
}

#[tokio::test]
async fn twins_of_format_1_each_keep_their_account() {
    let mut app = redis_of_format_1().await;
    let ada = "solveonce:user:555fd8fe3a8340c1a9ed1deb4d850397";
    let password: String = app.query(&["HGET", ada, "password"]).await;
    let twins = [("1", "o'brien"), ("2", "o’brien"), ("3", "\u{2800}")];
    for (id, name) in twins {
        let (user, had) = (
            format!("solveonce:user:{id}"),
            format!("had:{}", &blake3::hash(name.as_bytes()).to_hex()[..32]),
        );
        let names = ["name", name, "display_name", name, "folded", name];
        app.query::<()>(&[&["HSET", &user, &had, "true", "password", &password], &names[..]].concat()).await;
    }
    app.launch(0).await;

    for (id, name) in twins {
        assert_eq!(app.sign_in(name).await.id, id);
    }
    let third = json!({ "name": "O`Brien", "password": PASSWORD, "join_code": "owls" });
    app.visitor().post("/api/auth/register", third).await.refused(422, "name_taken");
}
