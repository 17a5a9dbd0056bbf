//! The display name and the chart.

use crate::support::*;

#[tokio::test]
async fn a_name_set_to_a_b_a_without_keys_ends_as_a_on_any_instances() {
    let app = TestApp::with().instances(3).start().await;
    let ada = app.player("Ada").await;

    for instances in [[0, 0, 0], [0, 1, 0], [0, 1, 2]] {
        for (instance, name) in instances.into_iter().zip(["A", "B", "A"]) {
            let set = ada.on(instance).put("/api/me", json!({ "display_name": name }));
            assert_eq!(set.clone().await.ok()["display_name"], name);
            assert!(set.on(1).await.replayed());
            assert_eq!(ada.read("/api/me").await["display_name"], name);
        }
    }
}

#[tokio::test]
async fn a_late_write_never_undoes_a_newer_one() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let set =
        |name, version| ada.put("/api/me", json!({ "display_name": name, "version": version })).new_key();

    set("A", 0).await.ok();
    set("B", 1).await.ok();
    set("A", 0).await.refused(422, "stale");
    set("B", 1).await.ok();
    set("", 2).await.refused(422, "invalid_name");
    assert_eq!(ada.read("/api/me").await["display_name"], "B");
}

#[tokio::test]
async fn the_chart_follows_the_score_and_not_the_balance() {
    let app = TestApp::start().await;
    let (ada, _) = tokio::join!(app.player("Ada"), app.player("Bob"));
    ada.earn_points().await;
    ada.give("Bob", 3).await.ok();

    assert_eq!(column(&ada.read("/api/me/chart").await["days"], "score"), json!([0, 0, 0, 0, 0, 0, 10]));
}

#[tokio::test]
async fn a_name_stays_text_in_a_page() {
    let app = TestApp::start().await;
    let (host, player) = tokio::join!(app.host(), app.player("</script><img src=x>"));
    host.set_league("name", "</title><img src=x>").await;
    player.earn_points().await;
    for page in ["/profile", "/leaderboard"] {
        let html = player.get(page).await.body;
        assert!(html.contains("&lt;img src=x&gt;") && !html.contains("<img src=x>"), "{html}");
    }
}
