//! Getting a class in, and what a host controls about its players.

use crate::support::*;

fn make_cards(host: &Player, names: Value) -> Call {
    host.post("/api/auth/class-list", json!({ "names": names }))
}

fn show_as(player: &Player, name: &str) -> Call {
    player.put("/api/me", json!({ "display_name": name })).new_key()
}

#[tokio::test]
async fn a_class_list_sent_again_gives_the_same_cards_until_a_pupil_has_their_own_password() {
    let app = TestApp::with().instances(2).start().await;
    let (host, _) = tokio::join!(app.host(), app.player("Taken"));
    let list = make_cards(&host, json!(["Ada L", "Zoë", "taken", " ", "ada l"]));

    let copies = all([list.on(0), list.on(1)]).await;
    let cards = copies[0].ok();
    assert_eq!(copies[1].ok()["players"], cards["players"]);
    assert_eq!(column(&cards["players"], "name"), json!(["Ada L", "Zoë"]));
    assert_eq!(column(&cards["refused"], "code"), json!(["name_taken", "invalid_name", "name_taken"]));
    assert_eq!(app.dedup_records().await, [""; 0]);

    app.run(&["backup", &app.file("backup")]).await.ok();
    let copy = TestApp::start().await;
    assert_eq!(
        copy.run(&["restore", &app.file("backup")]).await.ok(),
        "Restored 4 players and 0 ledger entries.\n"
    );
    assert_eq!(list.from(&copy.sign_in("Host").await).await.ok()["players"], cards["players"]);

    let (ada, phrase) = (app.visitor(), text(&cards["players"][0]["password"]));
    ada.log_in("Ada L", phrase).await.ok();
    ada.post("/api/auth/password", json!({ "current": phrase, "password": PASSWORD })).await.ok();
    assert_eq!(list.await.ok()["players"], json!([cards["players"][1]]));
    make_cards(&host, json!(vec!["Sam"; 501])).await.refused(422, "invalid_value");
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_preview_says_what_would_happen_and_changes_nothing() {
    let app = TestApp::start().await;
    let host = app.host().await;
    make_cards(&host, json!(["Ada Lovelace"])).await.ok();
    let pasted = json!({ "text": "First name\tLast name\n\nAda\tLovelace\nBo\tLi\nHost\t\n" });

    assert_eq!(
        host.post("/api/auth/class-list/preview", pasted).await.ok()["names"],
        json!([
            { "name": "Ada Lovelace", "has_card": true, "refusal": null },
            { "name": "Bo Li", "has_card": false, "refusal": null },
            { "name": "Host", "has_card": false, "refusal": "name_taken" },
        ])
    );
    assert_eq!(
        column(&host.read("/api/host/players").await["players"], "name"),
        json!(["Ada Lovelace", "Host"])
    );
}

#[tokio::test]
async fn a_name_that_was_taken_away_or_locked_cannot_be_put_back() {
    let app = TestApp::start().await;
    let (host, ada, bob) = tokio::join!(app.host(), app.player("Rude"), app.player("Bob"));
    host.moderate(&ada, json!({ "name": "Ada" })).await.ok();
    show_as(&ada, "RUDE").await.refused(422, "name_locked");
    show_as(&ada, "Ada L").await.ok();

    host.moderate(&ada, json!({ "name_locked": true })).await.ok();
    show_as(&ada, "Ruder").await.refused(422, "name_locked");
    show_as(&bob, "Bobby").await.ok();

    host.call("PATCH", "/api/host/league")
        .json(json!({ "names_locked": true, "flow_hidden": true }))
        .await
        .ok();
    show_as(&bob, "Rob").await.refused(422, "name_locked");
    show_as(&host, "Teacher").await.ok();
    assert_eq!((bob.get("/flow").await.redirect(), host.get("/flow").await.status), ("/play", 200));
}

#[tokio::test]
async fn a_league_always_keeps_a_host() {
    let app = TestApp::start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    all([host.befriend(&ada), ada.befriend(&host)]).await;
    let leave = host.post("/api/auth/delete-account", json!({ "password": PASSWORD }));

    leave.clone().await.refused(422, "last_host");
    host.moderate(&host, json!({ "host": false })).await.refused(422, "last_host");
    assert_eq!(column(&ada.read("/api/friends").await["friends"], "name"), json!(["Host"]));

    host.moderate(&ada, json!({ "host": true })).await.ok();
    ada.moderate(&host, json!({ "host": false })).await.ok();
    host.get("/api/host/league").await.refused(403, "host_only");
    leave.await.ok();
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn the_host_finds_players_by_either_name_without_accents_and_sorts_them() {
    let app = TestApp::start().await;
    let (host, zoe, bob) = tokio::join!(app.host(), app.player("Zoë Møller"), app.player("bob7"));
    show_as(&bob, "Émile the Great").await.ok();
    zoe.earn_points().await;
    bob.earn_reward().await;
    make_cards(&host, json!(["Never Came"])).await.ok();
    let names = async |query: &str| {
        column(&host.read(&format!("/api/host/players?{query}")).await["players"], "name")
    };

    for (search, found) in
        [("zoe", "Zoë Møller"), ("MOLL", "Zoë Møller"), ("emile", "bob7"), ("great", "bob7")]
    {
        assert_eq!(names(&format!("search={search}")).await, json!([found]), "{search}");
    }
    for (sort, first) in
        [("name", "bob7"), ("score", "Zoë Møller"), ("unclaimed", "bob7"), ("last_seen", "Never Came")]
    {
        assert_eq!(names(&format!("sort={sort}")).await[0], first, "{sort}");
    }
    let listed = host.read("/api/host/players?search=bob").await["players"][0].take();
    assert_eq!(
        (&listed["unclaimed"], &listed["last_seen"]),
        (&json!(10), &bob.read("/api/puzzles").await["date"])
    );
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_typed_name_means_a_friend_before_a_stranger_and_an_at_sign_means_the_sign_in_name() {
    let app = TestApp::start().await;
    let (ada, friend, _) = tokio::join!(app.player("Ada"), app.player("sam.k"), app.player("Sam"));
    show_as(&friend, "Sam").await.ok();
    all([ada.befriend(&friend), friend.befriend(&ada)]).await;
    let meant = async |typed: &str| ada.read(&format!("/api/players?typed={typed}")).await;

    assert_eq!(meant("sam").await, json!({ "name": "sam.k", "display_name": "Sam", "friend": true }));
    assert_eq!(meant("@Sam").await, json!({ "name": "Sam", "display_name": "Sam", "friend": false }));
    assert_eq!(meant("Sam+@sam.k").await["name"], "sam.k");
    assert_eq!(
        column(&ada.read("/api/players/suggestions?typed=sa").await["players"], "name"),
        json!(["sam.k", "Sam"])
    );

    let other = app.player("zed").await;
    show_as(&other, "The Wizard").await.ok();
    assert_eq!(ada.post("/api/friends/requests", json!({ "to": "the wizard" })).await.ok()["name"], "zed");
    show_as(&friend, "The Wizard").await.ok();
    app.player("Cy")
        .await
        .post("/api/friends/requests", json!({ "to": "The Wizard" }))
        .await
        .refused(422, "shared_name");
}

#[tokio::test]
async fn a_reset_link_says_whose_it_is_and_only_the_newest_of_a_player_in_good_standing_works() {
    let app = TestApp::start().await;
    let (host, ada) = tokio::join!(app.host(), app.player("Ada"));
    let make_link = || host.post("/api/auth/reset-link", json!({ "player": ada.id }));
    let new_token = async || text(&make_link().await.ok()["url"]).split_once("token=").unwrap().1.to_owned();
    let page = async |token: &str| app.visitor().get(&format!("/reset?token={token}")).await.body;
    let reset = |token: &str| {
        app.visitor()
            .post("/api/auth/reset-password", json!({ "token": token, "password": "a new password" }))
    };

    let (old, new) = (new_token().await, new_token().await);
    assert!(page(&new).await.contains("This link is for") && page(&old).await.contains("has been replaced"));
    reset(&old).await.refused(422, "link_expired");

    host.moderate(&ada, json!({ "banned": true })).await.ok();
    make_link().await.refused(422, "invalid_value");
    reset(&new).await.refused(403, "banned");
    assert!(ada.get("/").await.body.contains("The host has suspended this account."));
    host.moderate(&ada, json!({ "banned": false })).await.ok();
    app.sign_in("Ada").await;
}
