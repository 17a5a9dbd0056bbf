//! Files that were damaged while the app was not running.

use super::*;

fn position(bytes: &[u8], part: &str) -> usize {
    bytes.windows(part.len()).rposition(|window| window == part.as_bytes()).unwrap()
}

/// Kills the app outright, so that it cannot note anything on its way out.
async fn crash(app: &mut TestApp) {
    app.kill(0);
    until("the orphaned Redis has stopped", async || !app.private_redis_is_running()).await;
}

#[tokio::test]
async fn a_log_that_is_cut_or_changed_anywhere_is_refused_untouched() {
    let (mut app, ada) = league(without_backups()).await;
    crash(&mut app).await;
    let log = log_file(&app, "incr");
    let whole = fs::read(&log).unwrap();
    let (last_claim, half) = (position(&whole, "XADD"), whole.len() / 2);
    let before_last_claim = position(&whole[..last_claim], "*1\r\n$5\r\nMULTI");
    let with = |at: usize, bytes: &[u8]| [&whole[..at], bytes, &whole[at + bytes.len()..]].concat();

    for (damaged, words) in [
        (vec![], "is cut short"),
        (whole[..half].to_vec(), "is cut short"),
        (whole[..before_last_claim].to_vec(), "is cut short"),
        (whole[..last_claim].to_vec(), "is cut short"),
        (with(before_last_claim, &vec![0; whole.len() - before_last_claim]), "has changed"),
        (with(half, &[0; 64]), "has changed"),
        (with(position(&whole, "Ada"), b"Eve"), "has changed"),
    ] {
        fs::write(&log, &damaged).unwrap();
        app.run(&[]).await.refused(words);
        app.run(&["check"]).await.refused(words);
        assert_eq!(fs::read(&log).unwrap(), damaged);
    }

    fs::write(&log, whole).unwrap();
    app.launch(0).await;
    assert_eq!(ada.balance().await, 30);
}

#[tokio::test]
async fn recover_goes_on_from_what_is_left_and_keeps_the_damaged_log() {
    let (mut app, ada) = league(without_backups()).await;
    app.stop(0).await.ok();
    let log = log_file(&app, "incr");
    edit(&log, |bytes| bytes.truncate(position(bytes, "XADD")));
    let damaged = fs::read(&log).unwrap();

    let said = follow_advice(&app.run(&[]).await.stderr);

    assert!(said.starts_with("Recovered 1 player and 2 ledger entries from what Redis had left"), "{said}");
    assert_eq!(fs::read(kept(&app, "damaged")[0].join(name_of(&log))).unwrap(), damaged);
    app.run(&["check"]).await.ok();
    app.launch(0).await;
    ada.get("/api/me").await.refused(401, "session_expired");
    assert_eq!(app.sign_in("Ada").await.balance().await, 20);
    assert_eq!(app.run(&["recover"]).await.ok(), "Nothing needs recovering.\n");
}

#[tokio::test]
async fn a_lost_manifest_is_refused_and_the_whole_league_is_recovered() {
    let (mut app, ada) = league(without_backups()).await;
    rewrite_log(async |words| app.query(words).await).await;
    ada.earn_points().await;
    app.stop(0).await.ok();

    // The first release kept no note of what was acknowledged.
    for lost in [vec![manifest(&app)], vec![manifest(&app), app.data_dir().join("acknowledged")]] {
        lost.iter().for_each(|file| fs::remove_file(file).unwrap());
        let refusal = app.run(&[]).await;
        refusal.refused("appendonly.aof.manifest is missing");
        follow_advice(&refusal.stderr);
        assert_eq!(app.run(&["check"]).await.ok(), "All is in order: 1 player and 4 ledger entries.\n");
    }
}

#[tokio::test]
async fn a_rewritten_log_is_checked_in_all_its_parts() {
    let (mut app, ada) = league(without_backups()).await;
    let older = PathBuf::from(app.file("older"));
    copy_files(&log_folder(&app), &older);
    rewrite_log(async |words| app.query(words).await).await;
    ada.earn_points().await;
    crash(&mut app).await;

    for file in [log_file(&app, "base"), log_file(&app, "incr"), manifest(&app)] {
        let whole = fs::read(&file).unwrap();
        fs::write(&file, "").unwrap();
        app.run(&[]).await.refused(&format!("{} is cut short", name_of(&file)));
        fs::remove_file(&file).unwrap();
        app.run(&[]).await.refused(&format!("{} is missing", name_of(&file)));
        fs::write(&file, whole).unwrap();
    }
    assert!(app.run(&["check"]).await.ok().contains("4 ledger entries"));

    fs::remove_dir_all(log_folder(&app)).unwrap();
    app.run(&[]).await.refused("is missing");
    copy_files(&older, &log_folder(&app));
    app.run(&[]).await.refused("the league's data is damaged");
}

#[tokio::test]
async fn a_torn_tail_is_repaired_unasked_and_kept() {
    let (mut app, ada) = league(without_backups()).await;
    crash(&mut app).await;
    let zeros = [0; 4096];
    let tails = [&zeros[..], &[b"*3\r\n$3\r\nSET\r\n$20\r\nsolv", &zeros[..]].concat(), b"stale\r\nblocks"];

    for (done, tail) in tails.into_iter().enumerate() {
        edit(&log_file(&app, "incr"), |bytes| bytes.extend(tail));
        assert!(app.run(&["backup", &app.file("backup")]).await.ok().contains("3 ledger entries"));
        assert_eq!(fs::read(&files_in(&kept(&app, "torn")[done])[0]).unwrap(), tail);
    }

    edit(&log_file(&app, "incr"), |bytes| bytes.extend(zeros));
    app.launch(0).await;
    assert_eq!(ada.balance().await, 30);
    assert!(app.logs().contains("torn write"), "{}", app.logs());
}

#[tokio::test]
async fn without_the_note_a_torn_tail_is_repaired_and_damage_further_in_is_refused() {
    let (mut app, _) = league(without_backups()).await;
    app.stop(0).await.ok();
    let (log, note) = (log_file(&app, "incr"), app.data_dir().join("acknowledged"));

    fs::remove_file(&note).unwrap();
    edit(&log, |bytes| bytes.extend([0; 4096]));
    assert!(app.run(&["check"]).await.ok().contains("3 ledger entries"));

    fs::remove_file(&note).unwrap();
    edit(&log, |bytes| bytes[200..1200].fill(0));
    app.run(&[]).await.refused("is unreadable after byte");
}

#[tokio::test]
async fn recover_takes_the_daily_backup_if_that_has_more() {
    let (mut app, _) = league(TestApp::with()).await;
    let backups = app.data_dir().join("backups");
    let backup = restart_for_a_daily_backup(&mut app, &backups).await;
    app.stop(0).await.ok();
    edit(&log_file(&app, "incr"), |bytes| bytes.truncate(bytes.len() / 2));

    let said = follow_advice(&app.run(&[]).await.stderr);

    assert!(said.contains("3 ledger entries") && said.contains(name_of(&backup)), "{said}");
    app.launch(0).await;
    assert_eq!(app.sign_in("Ada").await.balance().await, 30);
}

#[tokio::test]
async fn a_sound_backup_can_be_restored_over_a_damaged_log() {
    let (mut app, _) = league(without_backups()).await;
    let (backup, notes) = (app.file("backup"), app.file("notes"));
    app.run(&["backup", &backup]).await.ok();
    app.stop(0).await.ok();
    edit(&log_file(&app, "incr"), Vec::clear);

    fs::write(&notes, "Buy prizes").unwrap();
    app.run(&["restore", &notes]).await.refused("not a SolveOnce backup");
    app.run(&[]).await.refused("is cut short");

    assert!(app.run(&["restore", &backup]).await.ok().contains("The damaged log is kept in"));
    app.launch(0).await;
    assert_eq!(app.sign_in("Ada").await.balance().await, 30);
}

#[tokio::test]
async fn with_nothing_left_a_new_league_begins_only_after_recover() {
    let (mut app, _) = league(without_backups()).await;
    app.stop(0).await.ok();
    fs::remove_dir_all(log_folder(&app)).unwrap();

    let said = follow_advice(&app.run(&[]).await.stderr);

    assert!(said.starts_with("Nothing is left"), "{said}");
    app.launch(0).await;
    app.player("Ada").await;
}

#[tokio::test]
async fn a_copy_of_the_folder_opens() {
    let (mut app, _) = league(without_backups()).await;
    app.stop(0).await.ok();
    let copy = app.file("copy");
    assert!(Command::new("cp").arg("-R").arg(app.data_dir()).arg(&copy).status().unwrap().success());
    assert!(app.run(&["--data-dir", &copy, "check"]).await.ok().contains("3 ledger entries"));
}
