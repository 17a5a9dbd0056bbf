//! Friend requests and friendships.

use crate::support::*;

async fn standings(player: &Player) -> Value {
    column(&player.read("/api/friends").await["friends"], "standing")
}

fn answer(player: &Player, request: &Value, action: &str) -> Call {
    player.call("POST", &format!("/api/friends/requests/{}/{action}", text(&request["id"])))
}

fn cancel(player: &Player, request: &Value) -> Call {
    player.call("DELETE", &format!("/api/friends/requests/{}", text(&request["id"])))
}

#[tokio::test]
async fn a_request_is_accepted_by_its_recipient_alone_and_either_friend_can_end_it() {
    let app = TestApp::start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    let request = ada.befriend(&bob).await.ok();
    assert_eq!((standings(&ada).await, standings(&bob).await), (json!(["sent"]), json!(["received"])));

    answer(&ada, &request, "accept").await.refused(404, "not_found");
    answer(&bob, &request, "accept").await.ok();
    cancel(&ada, &request).await.refused(422, "already_friends");
    assert_eq!((standings(&ada).await, standings(&bob).await), (json!(["friends"]), json!(["friends"])));

    ada.call("DELETE", &format!("/api/friends/{}", text(&request["id"]))).await.ok();
    assert_eq!((standings(&ada).await, standings(&bob).await), (json!([]), json!([])));
}

#[tokio::test]
async fn a_declined_or_cancelled_request_can_be_made_again_and_a_late_retry_leaves_the_new_one() {
    let app = TestApp::with().instances(2).start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    let first = ada.befriend(&bob).await.ok();
    assert!(ada.befriend(&bob).on(1).await.replayed());

    answer(&bob, &first, "decline").await.ok();
    let second = ada.befriend(&bob).on(1).await.ok();
    cancel(&ada, &second).await.ok();
    let third = ada.befriend(&bob).await.ok();
    assert!(first["id"] != second["id"] && second["id"] != third["id"]);

    answer(&bob, &first, "decline").new_key().await.ok();
    cancel(&ada, &second).new_key().await.ok();
    answer(&bob, &second, "accept").await.refused(404, "not_found");
    assert_eq!(standings(&bob).await, json!(["received"]));
}

#[tokio::test]
async fn crossing_requests_make_one_friendship() {
    let app = TestApp::with().instances(2).start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));

    let replies =
        all((0..5).flat_map(|_| [ada.befriend(&bob).new_key(), bob.befriend(&ada).on(1).new_key()])).await;

    assert!(replies.iter().all(|reply| reply.ok()["id"] == replies[0].ok()["id"]));
    assert_eq!((standings(&ada).await, standings(&bob).await), (json!(["friends"]), json!(["friends"])));
}

#[tokio::test]
async fn a_request_needs_another_player_with_room_for_it() {
    let app = TestApp::start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    ada.befriend(&ada).await.refused(422, "yourself");
    ada.post("/api/friends/requests", json!({ "to": "Cy" })).await.refused(422, "unknown_player");
    ada.befriend(&app.player("Cy").await).await.ok();

    let fill = "for id = 1, 500 do redis.call('HSET', KEYS[1], id, id) end";
    app.query::<()>(&["EVAL", fill, "1", &format!("solveonce:friends:{}", bob.id)]).await;
    ada.befriend(&bob).await.refused(422, "too_many_friends");
}

#[tokio::test]
async fn the_menu_counts_the_requests_that_await_an_answer() {
    let app = TestApp::start().await;
    let (ada, bob, cy) = tokio::join!(app.player("Ada"), app.player("Bob"), app.player("Cy"));
    let waiting = async |player: &Player| {
        app.run(&["check"]).await.ok();
        player.read("/api/me/menu").await["friend_requests"].clone()
    };
    let from_bob = bob.befriend(&ada).await.ok();
    let from_cy = cy.befriend(&ada).await.ok();
    assert_eq!((waiting(&ada).await, waiting(&bob).await), (json!(2), json!(0)));

    answer(&ada, &from_bob, "accept").await.ok();
    assert_eq!(waiting(&ada).await, 1);
    cancel(&cy, &from_cy).await.ok();
    assert_eq!(waiting(&ada).await, 0);

    cy.befriend(&ada).await.ok();
    assert_eq!(waiting(&ada).await, 1);
    cy.post("/api/auth/delete-account", json!({ "password": PASSWORD })).await.ok();
    assert_eq!(waiting(&ada).await, 0);
}

#[tokio::test]
async fn a_player_who_is_looked_up_is_a_friend_once_the_request_is_accepted() {
    let app = TestApp::start().await;
    let (ada, bob) = tokio::join!(app.player("Ada"), app.player("Bob"));
    let from_both_sides = async || {
        [ada.read("/api/players?name=Bob").await, bob.read("/api/players?name=Ada").await]
            .map(|found| found["friend"] == true)
    };
    let request = ada.befriend(&bob).await.ok();
    assert_eq!(from_both_sides().await, [false, false]);
    answer(&bob, &request, "accept").await.ok();
    assert_eq!(from_both_sides().await, [true, true]);
}
