//! The backups that a host gets without asking, and what `backup` will not overwrite.

use super::*;

#[tokio::test]
async fn the_private_redis_is_backed_up_unasked_and_the_host_sees_when() {
    let app = TestApp::with().private_redis("data").start().await;
    let host = app.host().await;
    let storage = async || host.read("/api/host/league").await["storage"].take();
    until("there is a backup", async || storage().await["backed_up_at"].is_string()).await;

    let file = &files_in(&app.data_dir().join("backups"))[0];
    let copy = TestApp::with().prepare().await;
    assert!(copy.run(&["restore", file.to_str().unwrap()]).await.ok().contains("1 player"));

    let earlier = std::time::SystemTime::now() - std::time::Duration::from_hours(3);
    fs::File::options().write(true).open(file).unwrap().set_modified(earlier).unwrap();
    assert!(text(&storage().await["backup"]).contains("was made 3 hours ago"));
}

#[tokio::test]
async fn old_backups_are_thinned_out_and_no_other_file_is_touched() {
    let (mut app, _) = league(without_backups()).await;
    let folder = PathBuf::from(app.file("elsewhere"));
    fs::create_dir(&folder).unwrap();
    let days = (1..=31).map(|day| format!("daily-2021-03-{day:02}.backup"));
    let others = ["daily-20210301.backup", "daily-2999-01-01.backup", "notes.txt"];
    days.chain(others.map(String::from)).for_each(|name| fs::write(folder.join(name), "").unwrap());
    app.set_env("BACKUP_DIR", folder.to_str().unwrap());
    app.set_env("DAILY_BACKUPS", "true");

    let today = restart_for_a_daily_backup(&mut app, &folder).await;
    until("the oldest has gone", async || !folder.join("daily-2021-03-01.backup").exists()).await;

    let kept_days = [14, 21, 26, 27, 28, 29, 30, 31].map(|day| format!("daily-2021-03-{day}.backup"));
    let mut expected = vec![today];
    expected.extend(kept_days.into_iter().chain(others.map(String::from)).map(|name| folder.join(name)));
    expected.sort();
    assert_eq!(files_in(&folder), expected);
}

#[tokio::test]
async fn backups_elsewhere_outlive_the_data_folder_and_keep_a_new_league_from_starting() {
    let (mut app, _) = league(TestApp::with()).await;
    let folder = PathBuf::from(app.file("other disk"));
    app.set_env("BACKUP_DIR", folder.to_str().unwrap());
    restart_for_a_daily_backup(&mut app, &folder).await;
    app.stop(0).await.ok();
    fs::remove_dir_all(app.data_dir()).unwrap();

    let refusal = app.run(&[]).await;
    refusal.refused("the league is gone");
    follow_advice(&refusal.stderr);

    app.launch(0).await;
    assert_eq!(app.sign_in("Ada").await.balance().await, 30);
}

#[tokio::test]
async fn a_backup_that_fails_is_shown_to_the_host() {
    let mut app = TestApp::with().prepare().await;
    fs::write(app.file("a file"), "").unwrap();
    app.set_env("BACKUP_DIR", &app.file("a file"));
    app.launch(0).await;
    let host = app.host().await;

    let troubles = async || host.read("/api/host/league").await["storage"]["troubles"].to_string();
    until("the host is told", async || troubles().await.contains("the daily backup failed")).await;
}

#[tokio::test]
async fn backup_replaces_only_a_backup() {
    let app = TestApp::start().await;
    let (notes, backup) = (app.file("notes.csv"), app.file("league.backup"));
    fs::write(&notes, "name,prize\n").unwrap();

    app.run(&["backup", &notes]).await.refused("is not a SolveOnce backup, so choose another name");
    assert_eq!(fs::read_to_string(notes).unwrap(), "name,prize\n");
    app.run(&["backup", &backup]).await.ok();
    app.run(&["backup", &backup]).await.ok();
}
