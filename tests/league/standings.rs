//! Leaderboards.

use crate::support::*;

async fn board(player: &Player, board: &str) -> Vec<(u64, String, i64)> {
    let rows = player.read(&format!("/api/leaderboard?board={board}")).await["rows"].take();
    let row = |row: &Value| serde_json::from_value(json!([row["rank"], row["name"], row["score"]])).unwrap();
    rows.as_array().unwrap().iter().map(row).collect()
}

fn row(rank: u64, name: &str, score: i64) -> (u64, String, i64) {
    (rank, name.into(), score)
}

#[tokio::test]
async fn ties_share_a_rank_on_every_board() {
    let app = TestApp::start().await;
    let (host, ada, bob, cy) =
        tokio::join!(app.host(), app.player("Ada"), app.player("Bob"), app.player("Cy"));
    assert_eq!(board(&ada, "week").await, [row(1, "Ada", 0)]);
    for (player, points) in [(&ada, 20), (&bob, 20), (&cy, 30)] {
        host.correct(player, points).await.ok();
    }
    all([ada.befriend(&bob), bob.befriend(&ada), ada.befriend(&cy)]).await;

    let everyone = [row(1, "Cy", 30), row(2, "Ada", 20), row(2, "Bob", 20), row(4, "Host", 0)];
    assert_eq!(board(&ada, "all").await, everyone);
    assert_eq!(board(&ada, "week").await, everyone[..3]);
    assert_eq!(board(&host, "week").await, everyone);
    assert_eq!(board(&ada, "friends").await, [row(1, "Ada", 20), row(1, "Bob", 20)]);
}

#[tokio::test]
async fn a_player_below_the_top_fifty_still_sees_their_row_and_a_host_pages_through_all() {
    let app = TestApp::start().await;
    let host = app.host().await;
    let names: Vec<String> = (0..52).map(|number| format!("Player {number:02}")).collect();
    let players = join_all(names.iter().map(|name| app.player(name))).await;
    all(players.iter().map(|player| host.correct(player, 7))).await;

    let rows = board(&host, "all").await;
    assert_eq!((rows.len(), &rows[50]), (51, &row(53, "Host", 0)));
    let standings = host.read("/api/leaderboard").await;
    assert_eq!((&standings["total"], &standings["tied"]), (&json!(53), &json!(2)));
    assert_eq!(column(&standings["neighbours"], "rank"), json!([1, 1, 53]));

    let first = host.read("/api/host/players?search=PLAY").await;
    let second = host.read(&format!("/api/host/players?search=PLAY&cursor={}", text(&first["next"]))).await;
    assert_eq!(column(&first["players"], "name"), json!(names[..50]));
    assert_eq!((column(&second["players"], "name"), &second["next"]), (json!(names[50..]), &Value::Null));
}
