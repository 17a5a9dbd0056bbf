//! A Redis of the host's own that comes back empty or older, or takes no writes.

use super::*;

async fn assert_refused(app: &TestApp, player: &Player, cause: &str) {
    for call in [player.get("/readyz"), player.get("/api/me"), player.log_in("Ada", PASSWORD)] {
        call.await.refused(503, "unavailable");
    }
    let newcomer = json!({ "name": "Eve", "password": PASSWORD });
    player.post("/api/auth/register", newcomer).await.refused(503, "unavailable");
    assert!(app.logs().contains(cause) && app.logs().contains("solveonce recover"), "{}", app.logs());
}

#[tokio::test]
async fn one_that_comes_back_empty_gets_no_new_league() {
    let mut app = TestApp::start().await;
    let ada = app.player("Ada").await;
    ada.earn_points().await;
    app.run(&["backup", &app.file("backup")]).await.ok();

    app.redis().restart().await;
    assert_refused(&app, &ada, "without the league").await;
    assert_eq!(app.query::<u64>(&["DBSIZE"]).await, 0);

    app.run(&["restore", &app.file("backup")]).await.ok();
    assert_eq!(app.sign_in("Ada").await.balance().await, 10);
}

#[tokio::test]
async fn one_that_comes_back_older_is_closed_for_every_instance_until_it_is_recovered() {
    let mut app = TestApp::with().instances(2).start().await;
    let ada = app.player("Ada").await;
    ada.earn_points().await;
    app.query::<()>(&["SAVE"]).await;
    ada.earn_points().await;

    app.redis().restart().await;
    until("the instance that knows nothing refuses", async || ada.on(1).get("/readyz").await.status == 503)
        .await;
    assert_refused(&app, &ada, "older league").await;
    assert!(app.run(&[]).await.stderr.contains("solveonce: Redis came back with an older league"));

    assert!(app.run(&["recover"]).await.ok().starts_with("Recovered 1 player and 1 ledger entry"));
    assert_eq!(app.sign_in("Ada").await.on(1).balance().await, 10);
    app.query::<()>(&["SAVE"]).await;
    app.redis().restart().await;
    app.visitor().get("/readyz").await.ok();
}

#[tokio::test]
async fn any_lost_change_is_noticed_and_the_newer_data_reopens_the_league() {
    let mut app = TestApp::start().await;
    let file = app.redis().folder().join("dump.rdb");
    let (host, ada, bob) = tokio::join!(app.host(), app.player("Ada"), app.player("Bob"));
    let puzzle = ada.next_puzzle().await;
    let changes = [
        app.visitor().post("/api/auth/register", json!({ "name": "Cy", "password": PASSWORD })),
        ada.submit(&puzzle, &ada.solution(&puzzle).await),
        ada.befriend(&bob),
        host.post(solveonce::api::auth::JOIN_CODE, json!({ "code": "owls" })),
    ];
    let save = async |app: &TestApp| {
        app.query::<()>(&["SAVE"]).await;
        fs::read(&file).unwrap()
    };

    for change in changes {
        let older = save(&app).await;
        change.await.ok();
        let newer = save(&app).await;

        fs::write(&file, older).unwrap();
        app.redis().restart().await;
        assert_refused(&app, &ada, "older league").await;

        fs::write(&file, newer).unwrap();
        app.redis().restart().await;
        assert_eq!(bob.balance().await, 0);
    }
}

#[tokio::test]
async fn one_that_takes_no_writes_is_not_ready() {
    let app = TestApp::with().redis_config(DURABLE).start();
    let (app, primary) = tokio::join!(app, Redis::with_config("requirepass unknown"));
    let (visitor, port) = (app.visitor(), primary.port().to_string());
    for (fault, cure) in [
        (&["CONFIG", "SET", "maxmemory", "1"][..], &["CONFIG", "SET", "maxmemory", "0"][..]),
        (&["REPLICAOF", "127.0.0.1", &port], &["REPLICAOF", "NO", "ONE"]),
    ] {
        app.query::<()>(fault).await;
        visitor.get("/readyz").await.refused(503, "unavailable");
        app.run(&[]).await.refused("this Redis takes no writes");
        app.query::<()>(cure).await;
        visitor.get("/readyz").await.ok();
    }
}

#[tokio::test]
async fn a_user_who_may_not_run_info_is_told_how_to_allow_it() {
    let mut app =
        TestApp::with().redis_config("user league on >secret ~* &* +@all -@dangerous").prepare().await;
    let url = format!("redis://league:secret@{}", app.redis().address());
    app.set_env("REDIS_URL", &url);

    let refusal = app.run(&[]).await;
    refusal.refused("does not let this user run INFO");

    let command: Vec<&str> = refusal.stderr.split('`').nth(1).unwrap().split(' ').collect();
    app.query::<()>(&command).await;
    app.launch(0).await;
    app.player("Ada").await.earn_points().await;
}
