//! Issuing puzzles, answers, hints and skips.

use crate::support::*;

fn path(puzzle: &Value, action: &str) -> String {
    format!("/api/puzzles/{}{action}", text(&puzzle["id"]))
}

/// A Binary's solution with its `nth` open cell turned over.
fn mistaken(puzzle: &Value, solution: &str, nth: usize) -> String {
    let (cell, _) = text(&puzzle["givens"]).match_indices('.').nth(nth).unwrap();
    let mut answer = solution.to_owned();
    answer.replace_range(cell..=cell, if &solution[cell..=cell] == "0" { "1" } else { "0" });
    answer
}

#[tokio::test]
async fn every_kind_pays_by_difficulty_and_keeps_its_solution_until_it_is_solved() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;

    for (kind, difficulty, points) in [
        ("nonogram", "easy", 10),
        ("sudoku", "medium", 25),
        ("binary", "hard", 50),
        ("binary", "expert", 100),
    ] {
        let issued = ada.get(&format!("/api/puzzles/next?kind={kind}&difficulty={difficulty}")).await;
        let (puzzle, solution) = (issued.ok(), ada.solution(&issued.ok()).await);
        assert_eq!((text(&puzzle["kind"]), text(&puzzle["difficulty"])), (kind, difficulty));
        assert_eq!(puzzle["rows"].is_array() && puzzle["columns"].is_array(), kind == "nonogram");

        let page = ada.get(&format!("/puzzles/{}", text(&puzzle["id"])));
        let unfinished = ada.submit(&puzzle, text(&puzzle["givens"]));
        for reply in
            all([page, unfinished, ada.get("/api/puzzles"), ada.get("/play")]).await.iter().chain([&issued])
        {
            assert!(reply.status < 500 && !reply.body.contains(&solution), "{}", reply.body);
        }
        assert_eq!(ada.solve(&puzzle).await["points"], points);
        assert_eq!(ada.read(&path(&puzzle, "")).await["solved"]["answer"], solution);
    }
    ada.get("/api/puzzles/next?kind=chess").await.refused(400, "bad_request");
}

#[tokio::test]
async fn the_open_puzzle_stays_until_it_is_skipped_and_a_late_skip_leaves_the_next() {
    let app = TestApp::with().instances(2).start().await;
    let ada = app.player("Ada").await;
    let issued = all((0..6).map(|index| ada.on(index % 2).get("/api/puzzles/next?kind=&difficulty="))).await;
    let first = ada.next_puzzle().await;
    assert!(issued.iter().all(|reply| reply.ok() == first));
    assert_eq!(ada.get("/puzzles/next").await.redirect(), format!("/puzzles/{}", text(&first["id"])));

    ada.call("POST", &path(&first, "/skip")).await.ok();
    let second = ada.next_puzzle().await;
    ada.call("POST", &path(&first, "/skip")).new_key().await.ok();

    assert_ne!(second["id"], first["id"]);
    assert_eq!(column(&ada.read("/api/puzzles").await["open"], "id"), json!([second["id"]]));
}

#[tokio::test]
async fn the_same_answer_is_one_attempt_and_a_puzzle_has_one_reward() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    let solution = ada.solution(&puzzle).await;
    let submit = async |answer: &str| ada.submit(&puzzle, answer).new_key().await.ok();

    for (nth, attempts) in [(0, 1), (0, 1), (1, 2), (0, 2)] {
        let verdict = submit(&mistaken(&puzzle, &solution, nth)).await;
        assert_eq!((&verdict["correct"], &verdict["attempts"]), (&json!(false), &json!(attempts)));
        assert!(verdict["reward"].is_null() && verdict["fault"]["cells"][0].is_u64());
    }
    let solved = submit(&solution).await;
    assert_eq!((&solved["correct"], &solved["attempts"]), (&json!(true), &json!(3)));
    assert_eq!(submit(&solution).await, solved);
    assert_eq!(ada.read("/api/rewards").await["rewards"], json!([solved["reward"]]));
}

#[tokio::test]
async fn a_malformed_answer_says_what_is_wrong_and_is_no_attempt() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    let givens = text(&puzzle["givens"]);

    for (answer, words) in
        [("01", "but has 2"), (givens, "still empty"), (&givens.replace('.', "é"), "not a digit")]
    {
        let reply = ada.submit(&puzzle, answer).await;
        reply.refused(422, "malformed_answer");
        assert!(reply.body.contains(words), "{}", reply.body);
    }
    assert_eq!(ada.next_puzzle().await["attempts"], 0);
}

#[tokio::test]
async fn each_hint_lowers_the_reward_once_however_often_it_is_sent() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.next_puzzle().await;
    let solution = ada.solution(&puzzle).await;
    let hint = |grid: &str| ada.post(&path(&puzzle, "/hints"), json!({ "grid": grid })).new_key();

    let mut grid = text(&puzzle["givens"]).to_owned();
    let replies = all((0..4).map(|_| hint(&grid))).await;
    for reply in &replies {
        assert_eq!((&reply.ok()["hints"], &reply.ok()["points"]), (&json!(1), &json!(9)));
    }
    // Until the grid follows that hint, the next one would be the same again.
    for cell in replies[0].ok()["hint"]["cells"].as_array().unwrap() {
        let cell = cell.as_u64().unwrap() as usize;
        grid.replace_range(cell..=cell, &solution[cell..=cell]);
    }
    let wrong = grid.find('.').unwrap();
    grid.replace_range(wrong..=wrong, if &solution[wrong..=wrong] == "0" { "1" } else { "0" });
    assert_eq!(hint(&grid).await.ok()["hint"]["cells"], json!([wrong]));
    assert_eq!(hint(&solution).await.ok()["hints"], 2);

    assert_eq!(ada.solve(&puzzle).await["points"], 8);
    hint(&solution).await.refused(422, "already_solved");
}

#[tokio::test]
async fn a_half_followed_hint_stays_free_and_its_technique_outlasts_the_solve() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let puzzle = ada.read("/api/puzzles/next?kind=nonogram&difficulty=expert").await;
    let hint =
        async |grid: &str| ada.post(&path(&puzzle, "/hints"), json!({ "grid": grid })).new_key().await.ok();
    assert_eq!((&puzzle["hint"], &puzzle["hint_price"]), (&Value::Null, &json!(10)));

    let mut grid = text(&puzzle["givens"]).to_owned();
    let first = hint(&grid).await["hint"].clone();
    assert_eq!(ada.read(&path(&puzzle, "")).await["hint"], first);
    for cell in first["cells"].as_array().unwrap() {
        assert_eq!(hint(&format!("{grid}\n")).await["points"], 90);
        let cell = cell.as_u64().unwrap() as usize;
        grid.replace_range(cell..=cell, "1");
    }

    assert_eq!(ada.solve(&puzzle).await["points"], 90);
    let counts = json!([{ "technique": "overlap", "title": "Overlap", "hints": 1 }]);
    assert_eq!(ada.read("/api/me/techniques").await["techniques"], counts);
}

#[tokio::test]
async fn no_picture_comes_twice_until_all_of_its_level_have_come() {
    let app = TestApp::with().env("LIMIT_FACTOR", "100").start().await;
    let ada = app.player("Ada").await;
    let count = solveonce::puzzle::Picture::all_at(solveonce::puzzle::Difficulty::Expert).len();
    let mut titles = std::collections::HashSet::new();
    for met in 1..=count + 1 {
        let issued = ada.get("/api/puzzles/next?kind=nonogram&difficulty=expert").await;
        ada.solve(&issued.ok()).await;
        let title = text(&ada.read(&path(&issued.ok(), "")).await["solved"]["picture"]).to_owned();
        assert!(!issued.body.contains(&title), "the title came with the puzzle");
        titles.insert(title);
        assert_eq!(titles.len(), met.min(count));
    }
}

#[tokio::test]
async fn a_new_player_is_offered_each_lesson_until_it_is_solved() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let offered = async || column(&ada.read("/api/puzzles").await["lessons"], "id");
    assert_eq!(offered().await, json!(["first-binary", "first-sudoku", "first-nonogram"]));

    let lesson = ada.read("/api/puzzles/first-sudoku").await;
    assert_eq!(ada.solve(&lesson).await["points"], 10);
    assert_eq!(offered().await, json!(["first-binary", "first-nonogram"]));
}

#[tokio::test]
async fn a_solved_daily_leads_to_an_unsolved_one_while_there_is_any() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let mut id = ada.read("/api/puzzles/daily?kind=sudoku").await["id"].clone();
    for kind in ["sudoku", "nonogram", "binary"] {
        let daily = ada.read(&format!("/api/puzzles/{}", text(&id))).await;
        assert_eq!(daily["kind"], kind);
        ada.solve(&daily).await;
        id = ada.read(&path(&daily, "")).await["solved"]["next_daily"].clone();
    }
    assert!(id.is_null());
}

#[tokio::test]
async fn the_daily_puzzle_is_the_same_for_everyone_on_every_instance() {
    let app = TestApp::with().instances(2).start().await;
    let (ada, bob) = (app.player("Ada").await, app.player("Bob").await.on(1));
    let daily = async |player: &Player| player.read("/api/puzzles/daily?kind=binary").await;

    let (hers, his) = tokio::join!(daily(&ada), daily(&bob));
    assert_eq!((&hers["id"], &hers["givens"]), (&his["id"], &his["givens"]));
    ada.solve(&hers).await;

    assert_eq!(daily(&bob).await, his);
    assert_eq!(column(&ada.read("/api/puzzles").await["dailies"], "solved"), json!([true, false, false]));
    bob.get("/api/puzzles/daily-binary-2999-01-01").await.refused(404, "not_found");
}
