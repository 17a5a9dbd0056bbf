//! A player's history, and `solveonce check`.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::support::*;

/// Ada's entries are 1, 2, 3 and 5.
async fn league_with_history() -> (TestApp, Player) {
    let app = TestApp::start().await;
    let (ada, _) = tokio::join!(app.player("Ada"), app.player("Bob"));
    ada.earn_points().await;
    ada.call("POST", "/api/daily-bonus").await.ok();
    ada.give("Bob", 3).await.ok();
    ada.earn_points().await;
    (app, ada)
}

#[tokio::test]
async fn history_is_paged_from_the_newest_and_new_entries_do_not_shift_it() {
    let (_app, ada) = league_with_history().await;

    let first = ada.read("/api/history?cursor=&limit=3").await;
    ada.earn_points().await;
    let second = ada.read(&format!("/api/history?limit=3&cursor={}", text(&first["next"]))).await;

    assert_eq!(column(&first["entries"], "kind"), json!(["reward", "gift_sent", "daily_bonus"]));
    assert_eq!(column(&first["entries"], "points"), json!([10, -3, 5]));
    assert_eq!(column(&first["entries"], "balance"), json!([22, 12, 15]));
    assert_eq!((column(&second["entries"], "note"), &second["next"]), (json!(["Easy Binary"]), &Value::Null));
}

#[tokio::test]
async fn history_is_filtered_by_kind_and_date() {
    let (_app, ada) = league_with_history().await;
    let today: Date = text(&ada.read("/api/puzzles").await["date"]).parse().unwrap();

    for (query, sequences) in [
        ("kind=&from=&to=&cursor=&limit=".into(), vec![5, 3, 2, 1]),
        ("kind=reward".into(), vec![5, 1]),
        (format!("kind=gift_sent&from={today}&to={today}"), vec![3]),
        (format!("from={}", today + 1.day()), vec![]),
        (format!("to={}", today - 1.day()), vec![]),
        ("from=0001-01-01&to=9999-12-31&limit=99999999".into(), vec![5, 3, 2, 1]),
        ("from=9999-12-31".into(), vec![]),
    ] {
        let page = ada.read(&format!("/api/history?{query}")).await;
        assert_eq!(column(&page["entries"], "sequence"), json!(sequences), "{query}");
        assert_eq!(page["total"], sequences.len(), "{query}");
    }
    for query in ["kind=luck", "from=yesterday", "cursor=1", "limit=-1"] {
        ada.get(&format!("/api/history?{query}")).await.refused(400, "bad_request");
    }
}

#[tokio::test]
async fn check_finds_whatever_does_not_follow_from_the_ledger() {
    let (app, ada) = league_with_history().await;
    assert_eq!(app.run(&["check"]).await.ok(), "All is in order: 2 players and 5 ledger entries.\n");
    let account = format!("solveonce:account:{}", ada.id);
    let entries: Vec<(String, Vec<String>)> = app.query(&["XRANGE", "solveonce:ledger", "-", "+"]).await;
    let (gift, claim) = (&entries[3], &entries[4]);
    let mut repeat = vec!["XADD", "solveonce:ledger", "0-6"];
    repeat.extend(claim.1.iter().map(String::as_str));

    for (tampering, finding) in [
        (vec!["HINCRBY", &account, "balance", "1"], "has balance 23, but the ledger gives 22"),
        (vec!["HINCRBY", &account, "score:all", "1"], "has score 26, but the ledger gives 25"),
        (vec!["ZINCRBY", "solveonce:board:all", "2", &ada.id], "has all-time standing 27"),
        (repeat, "entry 6 pays a second time"),
        (vec!["HSET", &account, "balance", "plenty"], &format!("the player {} cannot be read", ada.id)),
        (vec!["XDEL", "solveonce:ledger", &gift.0], "gifts sent and received differ by 3"),
        (vec!["XADD", "solveonce:ledger", "0-7", "id", "{", "balance", "0"], "ledger entry"),
    ] {
        app.query::<()>(&tampering).await;
        let ran = app.run(&["check"]).await;
        assert!(!ran.status.success() && ran.stderr.contains(finding), "{finding:?} in {ran:?}");
    }
}

#[tokio::test]
async fn check_misses_the_loss_of_no_index() {
    let (app, ada) = league_with_history().await;
    ada.befriend(&app.sign_in("Bob").await).await.ok();
    ada.earn_reward().await;
    ada.call("POST", &format!("/api/puzzles/{}/skip", text(&ada.next_puzzle().await["id"]))).await.ok();
    ada.next_puzzle().await;
    let host = app.host().await;
    host.moderate(&host, json!({ "ranked": false })).await.ok();

    let of_ada = ["account", "causes", "days", "friends", "open", "skipped", "unclaimed"]
        .map(|key| format!("{key}:{}", ada.id));
    let others = ["names", "lookalikes", "directory", "unranked", "board:week:*", "history:*:gift_sent"]
        .map(String::from);
    for pattern in of_ada.into_iter().chain(others) {
        let [key] = app.query::<[String; 1]>(&["KEYS", &format!("solveonce:{pattern}")]).await;
        app.query::<()>(&["RENAME", &key, "elsewhere"]).await;
        assert!(!app.run(&["check"]).await.status.success(), "{key} is not checked");
        app.query::<()>(&["RENAME", "elsewhere", &key]).await;
    }
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn check_finds_a_paid_reward_that_is_listed_again_and_a_key_that_is_not_declared() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let reward = ada.earn_reward().await;
    ada.claim(&reward).await.ok();
    app.query::<()>(&["ZADD", &format!("solveonce:unclaimed:{}", ada.id), "1", text(&reward["id"])]).await;
    app.query::<()>(&["SET", "solveonce:medals", "1"]).await;

    let report = app.run(&["check"]).await.stderr;
    assert!(report.contains(&format!("should not have {}", reward["id"])), "{report}");
    assert!(report.contains("\"solveonce:medals\" is not a key that SolveOnce declares"), "{report}");
}

#[tokio::test]
async fn a_record_that_cannot_be_read_is_an_error_and_not_a_default() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    app.query::<()>(&["HSET", &format!("solveonce:user:{}", ada.id), "banned", "yes"]).await;
    ada.get("/api/me").await.refused(500, "internal");
    assert!(app.logs().contains("the stored field `banned` is not valid"));
}
