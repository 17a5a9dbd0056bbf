//! The second private Redis, which keeps the dedup records out of the league's log.

use super::*;

async fn count(player: &Player, key: &str) -> Value {
    player.post("/api/flow/counter", json!({ "by": 1 })).key(key).await.ok()
}

fn dedup_is_running(app: &TestApp) -> bool {
    fs::File::open(app.data_dir().join("dedup/redis.log")).unwrap().try_lock().is_err()
}

#[tokio::test]
async fn dedup_records_outlast_a_crash_without_a_write_to_the_leagues_log() {
    let (mut app, ada) = league(without_backups()).await;
    let first = count(&ada, "count_1_a").await;

    app.kill(0);
    until("the orphaned Redis has stopped", async || !dedup_is_running(&app)).await;
    app.launch(0).await;

    assert_eq!(count(&ada, "count_1_a").await, first);
    assert_ne!(count(&ada, "count_1_b").await, first);
    let log = fs::read(log_file(&app, "incr")).unwrap();
    assert!(!String::from_utf8_lossy(&log).contains("dedup:"));
    app.stop(0).await.ok();
    assert!(!dedup_is_running(&app));
}

#[tokio::test]
async fn damaged_dedup_records_are_dropped_and_a_claim_still_pays_once() {
    let (mut app, ada) = league(without_backups()).await;
    let reward = ada.earn_reward().await;
    let paid = ada.claim(&reward).await.ok();
    app.stop(0).await.ok();
    for file in files_in(&app.data_dir().join("dedup/appendonlydir")) {
        fs::write(file, "damaged").unwrap();
    }

    app.launch(0).await;

    assert_eq!(app.dedup_records().await, Vec::<String>::new());
    assert_eq!((ada.claim(&reward).await.ok(), ada.balance().await), (paid, 40));
}

#[tokio::test]
async fn the_redis_for_dedup_records_is_started_again_after_it_dies_or_loses_its_folder() {
    let (app, _) = league(without_backups()).await;
    let pid = async || {
        let info: redis::InfoDict = app.query_dedup(&["INFO", "server"]).await;
        info.get::<String>("process_id").unwrap()
    };
    let socket = app.data_dir().join("dedup/redis.sock");
    let is_listening = async || std::os::unix::net::UnixStream::connect(&socket).is_ok();

    let first = pid().await;
    signal(&first, "KILL");
    until("its end is noticed", async || app.logs().contains("dedup records stopped")).await;
    until("it is back after the kill", is_listening).await;
    let second = pid().await;
    fs::rename(app.data_dir().join("dedup"), app.file("trash")).unwrap();
    until("it is back in a new folder", is_listening).await;

    assert!(first != second && second != pid().await);
}
