//! The shop.

use crate::support::*;

async fn list_prize(host: &Player, price: i64, stock: impl Into<Value>) -> String {
    let prize = json!({ "name": "A pencil", "price": price, "stock": stock.into() });
    text(&host.post("/api/host/prizes", prize).new_key().await.ok()["id"]).into()
}

fn buy(player: &Player, prize: &str) -> Call {
    player.call("POST", &format!("/api/prizes/{prize}/purchases")).new_key()
}

fn settle(host: &Player, purchase: &Value, how: &str) -> Call {
    host.call("POST", &format!("/api/host/purchases/{}/{how}", text(&purchase["id"]))).new_key()
}

async fn stock(player: &Player) -> Value {
    column(&player.read("/api/prizes").await["prizes"], "stock")
}

#[tokio::test]
async fn a_purchase_takes_from_the_balance_only_and_once_per_key_for_ever() {
    let app = TestApp::start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    ada.earn_points().await;
    let prize = list_prize(&host, 6, Value::Null).await;
    let (purchase, too_dear) = (buy(&ada, &prize), buy(&ada, &prize));

    let receipt = purchase.clone().await.ok();
    too_dear.clone().await.refused(422, "insufficient_balance");
    ada.call("POST", &format!("/api/prizes/{prize}/purchases")).await.refused(400, "key_required");
    let me = ada.read("/api/me").await;
    assert_eq!((&me["score"], &me["balance"], &receipt["balance"]), (&json!(10), &json!(4), &json!(4)));

    ada.earn_points().await;
    host.call("DELETE", &format!("/api/host/prizes/{prize}")).await.ok();
    app.forget_dedup_records().await;
    assert_eq!(purchase.await.ok(), receipt);
    too_dear.await.refused(422, "insufficient_balance");
    buy(&ada, &prize).await.refused(422, "sold_out");
    assert_eq!(column(&ada.read("/api/history?kind=purchase").await["entries"], "note"), json!(["A pencil"]));
}

#[tokio::test]
async fn a_purchase_is_handed_over_or_refunded_once_and_all_of_it_is_restored() {
    let app = TestApp::start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    ada.earn_points().await;
    let prize = list_prize(&host, 3, 3).await;
    all((0..3).map(|_| buy(&ada, &prize))).await;
    let bought = host.read("/api/host/purchases").await["purchases"].take();

    for reply in all((0..5).map(|_| settle(&host, &bought[0], "refund"))).await {
        reply.ok();
    }
    settle(&host, &bought[0], "hand-over").await.refused(422, "already_settled");
    settle(&host, &bought[1], "hand-over").await.ok();
    settle(&host, &bought[1], "refund").await.refused(422, "already_settled");
    let shop = ada.read("/api/prizes").await;
    assert_eq!(column(&shop["purchases"], "state"), json!(["refunded", "handed_over", "waiting"]));
    assert_eq!((ada.balance().await, stock(&ada).await), (4, json!([1])));

    app.run(&["backup", &app.file("backup")]).await.ok();
    let copy = TestApp::start().await;
    copy.run(&["restore", &app.file("backup")]).await.ok();
    assert_eq!(copy.sign_in("Ada").await.read("/api/prizes").await, shop);
    settle(&copy.sign_in("Host").await, &bought[0], "refund").await.ok();
    assert_eq!(copy.sign_in("Ada").await.balance().await, 4);
    copy.run(&["check"]).await.ok();
    copy.query::<()>(&["DEL", &format!("solveonce:sales:refunded:{prize}")]).await;
    assert!(copy.run(&["check"]).await.stderr.contains("sales:refunded"));

    let (refunded_sequence, _) = text(&bought[0]["id"]).split_once('-').unwrap();
    app.query::<()>(&["HSET", "solveonce:handed-over", refunded_sequence, "1"]).await;
    app.query::<()>(&[
        "HSET",
        "solveonce:prizes",
        &prize,
        r#"{"name":"Pen","price":3,"total":1,"version":0}"#,
    ])
    .await;
    let problems = app.run(&["check"]).await.stderr;
    assert!(
        problems.contains("both handed over and refunded") && problems.contains("than there were"),
        "{problems}"
    );
}

#[tokio::test]
async fn a_change_to_a_prize_charges_nobody_a_price_unseen_and_brings_back_nothing_sold() {
    let app = TestApp::start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    ada.earn_points().await;
    let add = host.post("/api/host/prizes", json!({ "name": "A pencil", "price": 2, "stock": 5 })).new_key();
    let prize = text(&add.clone().await.ok()["id"]).to_owned();
    buy(&ada, &prize).await.ok();

    let details = json!({ "name": "A pen", "price": 3, "stock": 5, "stock_seen": 5, "version": 0 });
    let change = host.put(&format!("/api/host/prizes/{prize}"), details);
    change.clone().new_key().await.ok();
    change.new_key().await.refused(422, "stale");
    buy(&ada, &prize).json(json!({ "price": 2 })).await.refused(422, "price_changed");
    app.forget_dedup_records().await;
    assert_eq!(add.await.ok()["id"], prize);
    assert_eq!((ada.balance().await, stock(&ada).await), (8, json!([4])));

    for bad in [json!({ "name": " ", "price": 1 }), json!({ "name": "Free", "price": 0 })] {
        host.post("/api/host/prizes", bad).new_key().await.refused(422, "invalid_value");
    }
}

#[tokio::test]
async fn the_hosts_list_has_the_newest_settled_purchases_and_every_waiting_one_however_old() {
    let app = TestApp::with().env("LIMIT_FACTOR", "10").start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    host.correct(&ada, 220).await.ok();
    let prize = list_prize(&host, 1, Value::Null).await;
    all((0..220).map(|_| buy(&ada, &prize))).await;
    let listed = async || host.read("/api/host/purchases").await["purchases"].take();
    let bought = listed().await;
    let bought = bought.as_array().unwrap();
    assert_eq!(bought.len(), 220);

    let settling = bought[..219].iter().zip(["hand-over", "refund"].into_iter().cycle());
    all(settling.map(|(purchase, how)| settle(&host, purchase, how))).await;
    let ids = |purchases: &[Value]| column(&json!(purchases), "id");
    assert_eq!(column(&listed().await, "id"), ids(&[&bought[..50], &bought[219..]].concat()));
    settle(&host, &bought[219], "hand-over").await.ok();
    assert_eq!(column(&listed().await, "id"), ids(&bought[..50]));
}

#[tokio::test]
async fn a_stock_of_three_sells_three_to_fifty_buyers_through_kills_and_without_the_dedup_layer() {
    let mut dedup = Redis::start().await;
    let setup = TestApp::with().instances(2).redis_config(DURABLE).env("DEDUP_REDIS_URL", &dedup.url());
    let mut app = setup.start().await;
    let host = app.host().await;
    let names: Vec<String> = (0..50).map(|number| format!("Buyer {number}")).collect();
    let buyers = join_all(names.iter().map(|name| app.player(name))).await;
    all(buyers.iter().map(|buyer| host.correct(buyer, 10))).await;
    let prize = list_prize(&host, 10, 3).await;
    dedup.kill();

    let purchases = join_all(buyers.iter().map(|buyer| {
        let purchase = buy(buyer, &prize);
        join_all([0, 1, 0].map(|instance| purchase.on(instance).settle(2)))
    }));
    let havoc = async {
        until("one is sold", async || app.query(&["EXISTS", "solveonce:sales:made:all"]).await).await;
        app.kill(0);
        app.redis().restart().await;
        app.launch(0).await;
        app.kill(1);
        app.launch(1).await;
    };
    let (replies, ()) = tokio::join!(purchases, havoc);

    let mut sold = 0;
    for (buyer, copies) in buyers.iter().zip(replies) {
        assert!(copies.iter().all(|copy| copy.json() == copies[0].json()));
        if copies[0].status == 200 {
            sold += 1;
        } else {
            copies[0].refused(422, "sold_out");
        }
        assert_eq!(buyer.balance().await, if copies[0].status == 200 { 0 } else { 10 });
    }
    assert_eq!((sold, stock(&host).await), (3, json!([0])));
    app.run(&["check"]).await.ok();
}
