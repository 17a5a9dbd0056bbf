//! Claims, the daily bonus and streaks.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::support::*;

/// Moves the league to a zone in which midnight is an hour or more away, and returns one that is a day ahead.
async fn settle_before_tomorrow(host: &Player) -> &'static str {
    let (today, tomorrow) = match utc_hour() {
        10 => ("Etc/GMT+12", "Etc/GMT-12"),
        _ => ("Etc/GMT+11", "Etc/GMT-13"),
    };
    host.set_league("time_zone", today).await;
    tomorrow
}

async fn today(player: &Player) -> Date {
    text(&player.read("/api/puzzles").await["date"]).parse().unwrap()
}

#[tokio::test]
async fn fifty_simultaneous_claims_over_two_instances_pay_once() {
    let app = TestApp::with().instances(2).start().await;
    let ada = app.player("Ada").await;
    let (claim, key) = (ada.claim(&ada.earn_reward().await), new_key());

    let replies = all((0..50).map(|index| match index % 3 {
        0 => claim.on(index % 2),
        1 => claim.on(index % 2).key(&key),
        _ => claim.on(index % 2).new_key(),
    }))
    .await;

    assert!(replies.iter().all(|reply| reply.ok() == replies[0].ok()));
    assert_eq!((ada.balance().await, &ada.read("/api/history").await["total"]), (10, &json!(1)));
    assert_eq!(ada.read("/api/rewards").await["total"], 0);
}

#[tokio::test]
async fn claiming_all_pays_each_once_however_it_races_with_single_claims() {
    let app = TestApp::with().instances(2).start().await;
    let ada = app.player("Ada").await;
    let (first, second) = (ada.earn_reward().await, ada.earn_reward().await);
    let bonus = ada.read("/api/rewards").await["bonus"]["date"].clone();
    let rewards = json!([first["id"], second["id"], second["id"], "no-such-reward"]);
    let claim_all = ada.post("/api/rewards/claims", json!({ "rewards": rewards, "bonus": bonus }));
    let calls = [claim_all.on(0), claim_all.on(1), ada.claim(&second).on(1)];

    let replies = all(calls.into_iter().map(|call| call.new_key())).await;

    let paid = replies[0].ok();
    assert_eq!((&paid["points"], &paid), (&json!(25), &replies[1].ok()));
    assert_eq!(paid["receipts"][2], replies[2].ok()["receipt"]);
    assert_eq!((ada.balance().await, &ada.read("/api/history").await["total"]), (25, &json!(3)));
}

#[tokio::test]
async fn claiming_all_refuses_bad_input_before_it_pays_anything() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.player("Ada").await, app.player("Bob").await);
    let id = ada.earn_reward().await["id"].clone();
    let path = "/api/rewards/claims";

    ada.post(path, json!({ "rewards": vec![&id; 101] })).await.refused(422, "invalid_value");
    ada.post(path, json!({ "rewards": [id], "bonus": "soon" })).await.refused(400, "bad_request");
    bob.post(path, json!({ "rewards": [id], "bonus": "2020-01-01" })).await.refused(404, "not_found");
    assert_eq!((ada.balance().await, bob.balance().await), (0, 0));
}

#[tokio::test]
async fn a_late_claim_gets_the_first_receipt() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let reward = ada.earn_reward().await;
    assert_eq!(ada.balance().await, 0);
    let first = ada.claim(&reward).await.ok();
    ada.earn_points().await;

    assert_eq!(ada.claim(&reward).new_key().await.ok(), first);
    assert_eq!(ada.balance().await, 20);
}

#[tokio::test]
async fn the_bonus_pays_once_a_league_day_and_a_retry_after_midnight_is_still_yesterdays() {
    let app = TestApp::with().instances(2).start().await;
    let (host, ada, bob) = (app.host().await, app.player("Ada").await, app.player("Bob").await);
    let tomorrow = settle_before_tomorrow(&host).await;
    let date = today(&ada).await;
    let bonus =
        |player: &Player, date: Date| player.post("/api/daily-bonus", json!({ "date": date })).new_key();

    let first = ada.call("POST", "/api/daily-bonus").await.ok();
    let again = bonus(&ada, date).on(1).await;
    assert!(again.replayed() && again.ok() == first);
    bonus(&ada, date + 1.day()).await.refused(422, "wrong_date");
    bonus(&ada, date - 1.day()).await.refused(422, "wrong_date");
    ada.post("/api/daily-bonus", json!({ "date": "soon" })).await.refused(400, "bad_request");
    assert_eq!(
        bob.read("/api/rewards").await["bonus"],
        json!({ "date": date, "points": 5, "claimed": false })
    );

    host.set_league("time_zone", tomorrow).await;
    assert_eq!(bonus(&ada, date).await.ok(), first);
    assert_eq!(ada.call("POST", "/api/daily-bonus").await.ok()["balance"], 10);
    assert_eq!(bonus(&bob, date).await.ok()["balance"], 5);
    assert_eq!(bob.read("/api/rewards").await["bonus"]["claimed"], false);
}

#[tokio::test]
async fn a_streak_grows_with_the_leagues_date_and_raises_rewards() {
    let app = TestApp::start().await;
    let (host, ada, bob, cy) =
        tokio::join!(app.host(), app.player("Ada"), app.player("Bob"), app.player("Cy"));
    let tomorrow = settle_before_tomorrow(&host).await;
    let yesterday = (today(&ada).await - 1.day()).to_string();
    for (player, days) in [(&ada, "1"), (&bob, "5"), (&cy, "9")] {
        let user = format!("solveonce:user:{}", player.id);
        app.query::<()>(&["HSET", &user, "streak", days, "streak_date", &yesterday]).await;
    }
    let solve = async |player: &Player| {
        let points = player.earn_reward().await["points"].take();
        json!([player.read("/api/me").await["streak"], points])
    };

    assert_eq!(
        [solve(&ada).await, solve(&ada).await, solve(&bob).await],
        [json!([2, 10]), json!([2, 10]), json!([6, 11])]
    );
    host.set_league("time_zone", tomorrow).await;
    assert_eq!(
        [solve(&ada).await, solve(&bob).await, solve(&cy).await],
        [json!([3, 11]), json!([7, 12]), json!([1, 10])]
    );
}

#[tokio::test]
async fn a_claim_takes_two_round_trips_beyond_the_dedup_layers() {
    let dedup = Redis::start().await;
    let app = TestApp::with().env("DEDUP_REDIS_URL", &dedup.url()).start().await;
    let ada = app.player("Ada").await;
    // The first claim also loads its script.
    ada.earn_points().await;
    let requests_read = async || {
        app.query::<redis::InfoDict>(&["INFO", "stats"]).await.get::<u64>("total_reads_processed").unwrap()
    };

    // The app's upkeep asks Redis things at moments of its own, which can only add to a count.
    let (mut for_asking, mut with_a_claim) = (u64::MAX, u64::MAX);
    for _ in 0..8 {
        let reward = ada.earn_reward().await;
        let (start, before) = (requests_read().await, requests_read().await);
        ada.claim(&reward).await.ok();
        for_asking = for_asking.min(before - start);
        with_a_claim = with_a_claim.min(requests_read().await - before);
    }

    assert_eq!(with_a_claim - for_asking, 2);
}
