//! A data folder opens whichever Redis or Valkey is installed.

use super::*;

/// A folder as release 0.1.0 left it: format 1, in a log whose base is a snapshot.
async fn with_folder_of_the_first_release() -> TestApp {
    let mut redis = Redis::with_config(DURABLE).await;
    for line in fs::read_to_string("tests/league/fixtures/format-1.redis.jsonl").unwrap().lines() {
        let words: Vec<String> = serde_json::from_str(line).unwrap();
        redis.query::<()>(&words.iter().map(String::as_str).collect::<Vec<_>>()).await;
    }
    rewrite_log(async |words| redis.query(words).await).await;
    redis.kill();

    let app = without_backups().private_redis("data").prepare().await;
    copy_files(&redis.folder().join("appendonlydir"), &log_folder(&app));
    assert!(name_of(&log_file(&app, "base")).ends_with(".rdb"));
    app
}

#[tokio::test]
async fn a_folder_of_the_first_release_opens_and_becomes_plain_commands() {
    let mut app = with_folder_of_the_first_release().await;
    app.launch(0).await;
    assert_eq!(app.sign_in("Ada").await.balance().await, 43);
    app.stop(0).await.ok();

    assert!(fs::read(log_file(&app, "base")).unwrap().starts_with(b"*2\r\n$6\r\nSELECT"));
    assert_eq!(app.run(&["check"]).await.ok(), "All is in order: 4 players and 9 ledger entries.\n");
}

#[tokio::test]
async fn a_snapshot_from_another_redis_is_named_and_left_whole() {
    for signature in [b"REDIS0999", b"VALKEY999"] {
        let app = with_folder_of_the_first_release().await;
        let base = log_file(&app, "base");
        edit(&base, |bytes| bytes[..9].copy_from_slice(signature));
        let snapshot = fs::read(&base).unwrap();

        app.run(&[]).await.refused("was written by another Redis or Valkey");
        app.run(&["recover"]).await.refused("was written by another Redis or Valkey");

        app.run(&["restore", "tests/league/fixtures/format-1.backup"]).await.ok();
        assert_eq!(fs::read(kept(&app, "damaged")[0].join(name_of(&base))).unwrap(), snapshot);
    }
}

#[tokio::test]
async fn a_damaged_snapshot_is_refused() {
    let app = with_folder_of_the_first_release().await;
    edit(&log_file(&app, "base"), |bytes| bytes.truncate(bytes.len() / 2));
    app.run(&[]).await.refused("the league's data is damaged");
    edit(&log_file(&app, "base"), Vec::clear);
    app.run(&[]).await.refused("the league's data is damaged");
}

#[tokio::test]
async fn redis_starts_whatever_language_is_set() {
    let mut app = without_backups().private_redis("data").env("LANG", "xx_YY.UTF-8").prepare().await;
    // Redis 7.0 does not mind the language, so the wrapper objects as later versions do.
    wrap_redis(&mut app, "[ \"${LC_ALL:-$LANG}\" = C ] || exit 1");
    app.launch(0).await;
    app.player("Ada").await;
}
