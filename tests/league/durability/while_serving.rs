//! Files that are lost, and a disk that fills up, under a running app.

use super::*;

/// Tries a claim once. Returns the points that were acknowledged.
async fn try_claim(player: &Player, reward: &Value) -> i64 {
    let reply = player.claim(reward).await;
    if reply.status == 200 {
        return 10;
    }
    reply.refused(503, "unavailable");
    0
}

#[tokio::test]
async fn files_that_go_while_serving_stop_acknowledgements_until_they_are_written_again() {
    let (mut app, ada) = league(without_backups()).await;
    let faults: [fn(&TestApp); 5] = [
        |app| fs::remove_dir_all(app.data_dir()).unwrap(),
        |app| fs::rename(app.data_dir(), app.file("trash")).unwrap(),
        |app| fs::remove_file(manifest(app)).unwrap(),
        |app| fs::remove_file(log_file(app, "incr")).unwrap(),
        |app| fs::write(log_file(app, "base"), "").unwrap(),
    ];
    for (done, fault) in faults.into_iter().enumerate() {
        let reward = ada.earn_reward().await;
        fault(&app);

        // On a slow machine the league is back on the disk before the claim arrives.
        let rescues = || app.logs().matches("The whole league was written out again").count();
        let acknowledged = try_claim(&ada, &reward).await;
        assert!(acknowledged == 0 || rescues() > done, "{}", app.logs());
        until("the league is written out again", async || rescues() > done).await;
        ada.claim(&reward).settle(1).await.ok();
    }

    app.kill(0);
    app.launch(0).await;
    assert_eq!(ada.balance().await, 80);
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn if_redis_dies_with_its_folder_the_app_stops_and_begins_no_new_league() {
    let (mut app, _) = league(without_backups()).await;
    let redis = app.redis_pid().await;
    signal(&redis, "STOP");
    fs::remove_dir_all(app.data_dir()).unwrap();
    signal(&redis, "KILL");

    let ended = app.ended(0).await;
    let last_words = ended.stderr.lines().next_back().unwrap();
    assert!(!ended.status.success() && last_words.contains("is missing. Run `solveonce"), "{ended:?}");
    app.run(&[]).await.refused("is missing");
}

#[tokio::test]
async fn what_a_second_instance_acknowledges_is_guarded_too() {
    let (mut app, ada) = league(without_backups().instances(2).env("SHARE_PORT", "true")).await;
    let reward = ada.earn_reward().await;
    let length = fs::metadata(log_file(&app, "incr")).unwrap().len();
    app.signal(0, "STOP");
    ada.claim(&reward).on(1).await.ok();
    app.kill(1);
    app.kill(0);
    until("the orphaned Redis has stopped", async || !app.private_redis_is_running()).await;

    edit(&log_file(&app, "incr"), |bytes| bytes.truncate(length as usize));
    app.run(&[]).await.refused("is cut short");
}

/// A limit on the size of Redis's files stands in for the disk, since mounting a small one needs root.
#[tokio::test]
async fn a_disk_that_takes_no_more_is_named_and_loses_nothing() {
    let mut app = without_backups().private_redis("data").prepare().await;
    let room = app.file("room");
    wrap_redis(&mut app, &format!("[ -e '{room}' ] || {{ trap '' XFSZ; ulimit -f 40; }}"));
    app.launch(0).await;
    let host = app.host().await;

    let mut acknowledged = 0;
    let refused = loop {
        let correction = host.correct(&host, 1);
        match correction.clone().await.status {
            200 => acknowledged += 1,
            503 => break correction,
            status => panic!("{status}"),
        }
    };
    until("the cause is logged", async || app.logs().contains("is full or failing")).await;

    fs::write(room, "").unwrap();
    refused.settle(1).await.ok();
    until_ready(&host).await;
    assert_eq!(host.balance().await, acknowledged + 1);
    let troubles = host.read("/api/host/league").await["storage"]["troubles"].to_string();
    assert!(troubles.contains("is full or failing"), "{troubles}");
}

#[tokio::test]
async fn a_redis_that_keeps_failing_is_tried_ever_more_slowly_and_its_reason_is_logged_once() {
    let mut app = without_backups().private_redis("data").prepare().await;
    let (broken, attempts) = (app.file("broken"), app.file("attempts"));
    fs::create_dir(&attempts).unwrap();
    wrap_redis(
        &mut app,
        &format!("[ -e '{broken}' ] && {{ : >'{attempts}'/$$; echo Out of luck; exit 1; }}"),
    );
    app.launch(0).await;
    let ada = app.player("Ada").await;

    fs::write(&broken, "").unwrap();
    signal(&app.redis_pid().await, "KILL");
    until("three starts have failed", async || files_in(attempts.as_ref()).len() >= 3).await;
    ada.get("/readyz").await.refused(503, "unavailable");
    fs::remove_file(broken).unwrap();
    until_ready(&ada).await;

    let time_of = |file: &PathBuf| fs::metadata(file).unwrap().modified().unwrap();
    let mut times: Vec<_> = files_in(attempts.as_ref()).iter().map(time_of).collect();
    times.sort();
    assert!(times[2].duration_since(times[0]).unwrap().as_millis() >= 1400);
    let logs = app.logs();
    assert_eq!(
        logs.lines().filter(|line| line.contains("ERROR") && line.contains("Out of luck")).count(),
        1,
        "{logs}"
    );
}
