//! Saving an unfinished grid, and skipping one.

use crate::support::*;

/// The puzzle's grid with a digit in its first empty cell.
fn with_digit(puzzle: &Value, digit: &str) -> String {
    text(&puzzle["givens"]).replacen('.', digit, 1)
}

fn path(puzzle: &Value) -> String {
    format!("/api/puzzles/{}", text(&puzzle["id"]))
}

fn save(player: &Player, puzzle: &Value, grid: &str, version: u64) -> Call {
    player.put(
        &format!("{}/progress", path(puzzle)),
        json!({ "grid": grid, "version": version, "device": "phone" }),
    )
}

fn skip(player: &Player, puzzle: &Value, body: Value) -> Call {
    player.post(&format!("{}/skip", path(puzzle)), body).new_key()
}

async fn open_ids(player: &Player) -> Value {
    column(&player.read("/api/puzzles").await["open"], "id")
}

#[tokio::test]
async fn a_saved_grid_is_its_players_alone_and_leaves_no_dedup_record() {
    let app = TestApp::start().await;
    let (ada, bo) = (app.player("Ada").await, app.player("Bo").await);
    let daily = ada.read("/api/puzzles/daily?kind=sudoku").await;
    let grid = with_digit(&daily, "5") + " 0 6";
    save(&ada, &daily, &grid, 1).new_key().await.ok();

    assert_eq!(ada.read(&path(&daily)).await["progress"]["grid"], grid);
    assert_eq!(bo.read(&path(&daily)).await["progress"]["grid"], "");
    assert_eq!(app.dedup_records().await, [""; 0]);

    let own = ada.next_puzzle().await;
    save(&bo, &own, text(&own["givens"]), 1).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_save_that_is_no_grid_of_the_puzzle_is_refused_and_loses_nothing() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    let grid = with_digit(&puzzle, "1");
    save(&ada, &puzzle, &grid, 1).await.ok();

    let progress = format!("{}/progress", path(&puzzle));
    for bad in
        ["", "11", &with_digit(&puzzle, "7"), &format!("{grid} x"), &(grid.clone() + &" 1".repeat(500))]
    {
        save(&ada, &puzzle, bad, 2).await.refused(422, "malformed_answer");
    }
    ada.put(&progress, json!({ "grid": grid, "undo_grid": "x" })).await.refused(422, "malformed_answer");
    ada.put(&progress, json!({ "grid": grid, "device": "x".repeat(33) })).await.refused(422, "invalid_value");
    assert_eq!(ada.read(&path(&puzzle)).await["progress"]["grid"], grid);

    let padded = format!("{grid} {}", "0".repeat(5000));
    let held = save(&ada, &puzzle, &padded, u64::MAX).await.ok();
    assert_eq!(held["grid"], grid);
    assert!(held["version"].as_i64().unwrap() < jiff::Timestamp::now().as_millisecond() + 120_000);
}

#[tokio::test]
async fn of_saves_that_race_across_instances_the_highest_version_stays() {
    let app = TestApp::with().instances(2).start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    let grid = |version: u64| format!("{} {version}", text(&puzzle["givens"]));
    let saves = (1..=8).map(|version| save(&ada.on(version as usize % 2), &puzzle, &grid(version), version));
    for reply in all(saves).await {
        reply.ok();
    }
    assert_eq!(ada.read(&path(&puzzle)).await["progress"]["grid"], grid(8));
}

#[tokio::test]
async fn a_solve_drops_the_grid_and_a_late_save_does_not_bring_it_back() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let daily = ada.read("/api/puzzles/daily?kind=binary").await;
    save(&ada, &daily, &with_digit(&daily, "1"), 1).await.ok();
    assert_eq!(open_ids(&ada).await, json!([daily["id"]]));
    app.run(&["check"]).await.ok();

    ada.solve(&daily).await;
    save(&ada, &daily, &with_digit(&daily, "0"), 2).await.ok();
    assert_eq!(ada.read(&path(&daily)).await["progress"]["grid"], "");
    assert_eq!(open_ids(&ada).await, json!([]));
}

#[tokio::test]
async fn a_skip_is_refused_if_there_is_a_newer_grid_than_it_names() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    save(&ada, &puzzle, &with_digit(&puzzle, "1"), 20).await.ok();
    skip(&ada, &puzzle, json!({ "version": 10 })).await.refused(422, "stale");
    assert_eq!(ada.next_puzzle().await["id"], puzzle["id"]);

    skip(&ada, &puzzle, json!({ "version": 20 })).await.ok();
    assert_eq!(open_ids(&ada).await, json!([]));
}

#[tokio::test]
async fn a_skip_without_a_version_drops_whatever_was_played() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    save(&ada, &puzzle, &with_digit(&puzzle, "1"), 20).await.ok();
    ada.call("POST", &format!("{}/skip", path(&puzzle))).await.ok();
    assert_ne!(ada.next_puzzle().await["id"], puzzle["id"]);
}

#[tokio::test]
async fn only_a_move_made_after_a_skip_brings_the_puzzle_back() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    let grid = with_digit(&puzzle, "1");
    skip(&ada, &puzzle, json!({ "version": 20 })).await.ok();
    let next = ada.next_puzzle().await;
    save(&ada, &puzzle, &grid, 20).await.ok();
    assert_eq!(ada.read(&path(&puzzle)).await["skipped"], true);

    save(&ada, &puzzle, &grid, 30).await.ok();
    let revived = ada.read(&path(&puzzle)).await;
    assert_eq!((&revived["skipped"], &revived["progress"]["grid"]), (&json!(false), &json!(grid)));
    assert_eq!(open_ids(&ada).await, json!([next["id"], puzzle["id"]]));
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_puzzle_that_is_played_on_after_a_skip_is_the_open_one_again_if_no_other_is() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    skip(&ada, &puzzle, json!({ "version": 0 })).await.ok();
    save(&ada, &puzzle, &with_digit(&puzzle, "1"), 10).await.ok();
    assert_eq!(ada.next_puzzle().await["id"], puzzle["id"]);
    assert_eq!(open_ids(&ada).await, json!([puzzle["id"]]));
    app.run(&["check"]).await.ok();
}
