//! A round of a thousand players, who wait with their pages open and all start in the same second.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use solveonce::puzzle::Puzzle;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::crowd::PLAYERS;
use crate::instance::{Instance, Player};
use crate::{percentile, seed};

/// Long enough for everyone to arrive.
const COUNTDOWN: Duration = Duration::from_secs(10);
/// The answers arrive evenly over this time, which is far busier than people could make it.
const ANSWERING: Duration = Duration::from_secs(20);

/// What one player measured.
struct Played {
    name: String,
    /// From the round's start until their grid had arrived.
    grid: Duration,
    answered_at: Instant,
    /// How long the verdict took.
    verdict: Duration,
}

pub async fn report(league: &Instance, players: &[Arc<Player>]) {
    let host = league.sign_in(0).await;
    // The first players' connections have sat idle while the others signed in.
    for player in players {
        player.open("/healthz").await.bytes().await.unwrap();
    }
    let start = Instant::now() + COUNTDOWN;
    let plan = json!({
        "title": "Benchmark", "puzzles": [{ "kind": "binary", "difficulty": "easy" }],
        "starts_at": (jiff::Timestamp::now() + COUNTDOWN).to_string(), "minutes": 20, "prizes": [30, 20, 10],
    });
    let (_, created) = host.send("POST /api/host/rounds", plan).await;
    let id = created["id"].as_str().unwrap();

    let (end, has_ended) = watch::channel(false);
    let path = format!("/api/rounds/{id}?top=50");
    let play = |(number, player): (usize, &Arc<Player>)| {
        play(number, player.clone(), path.clone(), start, has_ended.clone())
    };
    let playing: JoinSet<_> = (1..).zip(players).map(play).collect();
    let shown_at = watch_screen(&host, id).await;
    end.send_replace(true);
    let played = playing.join_all().await;
    let (settling, _) = host.send(&format!("POST /api/host/rounds/{id}/end"), json!({})).await;

    println!("\n| A round of {PLAYERS} players | Median ms | p99 ms |\n|---|---|---|");
    let print_row = |title: &str, time_of: &dyn Fn(&Played) -> Duration| {
        let mut times: Vec<Duration> = played.iter().map(time_of).collect();
        println!("| {title} | {:.1} | {:.1} |", percentile(&mut times, 50), percentile(&mut times, 99));
    };
    print_row("From the start until a player has the round and then the grid", &|played| played.grid);
    print_row("From sending an answer until its verdict", &|played| played.verdict);
    print_row("From sending an answer until the screen has it", &|played| {
        shown_at[&played.name] - played.answered_at
    });
    println!("\nEnding the round and granting its prizes: {} ms.", settling.as_millis());
}

/// Does what a player's pages do: waits, fetches the grid, answers, and then follows the standings.
async fn play(
    number: usize,
    player: Arc<Player>,
    path: String,
    start: Instant,
    mut has_ended: watch::Receiver<bool>,
) -> Played {
    let mut events = player.open("/api/events").await;
    let (_, mut round) = player.get(&path).await;
    assert_eq!(round["state"], "scheduled", "player {number} arrived after the start");
    while round["state"] == "scheduled" {
        sleep(Duration::from_millis(round["left_ms"].as_u64().unwrap())).await;
        round = player.get(&path).await.1;
    }
    let puzzle_path = format!("/api/puzzles/{}", round["puzzles"][0]["id"].as_str().unwrap());
    let (_, puzzle) = player.get(&puzzle_path).await;
    let grid = start.elapsed();

    let thinking = Duration::from_secs(3) + ANSWERING * number as u32 / PLAYERS as u32;
    tokio::time::sleep_until((start + thinking).into()).await;
    let answer = json!({ "answer": solve(puzzle) });
    let answered_at = Instant::now();
    let (verdict, said) = player.send(&format!("POST {puzzle_path}/submissions"), answer).await;
    assert_eq!((&said["correct"], &said["late"]), (&json!(true), &json!(false)));

    let follow_standings = async {
        loop {
            let (_, next_look) = look(&player, &path).await;
            _ = timeout(next_look, hear_of_standings(&mut events)).await;
        }
    };
    tokio::select! {
        () = follow_standings => (),
        _ = has_ended.wait_for(|&has_ended| has_ended) => (),
    }
    Played { name: seed::name(number), grid, answered_at, verdict }
}

/// Reads the screen whenever its page would, until every player has a rank. Returns when each first had one.
async fn watch_screen(host: &Player, id: &str) -> HashMap<String, Instant> {
    let mut events = host.open("/api/events").await;
    let mut shown_at = HashMap::new();
    let watch = async {
        while shown_at.len() < PLAYERS {
            let (body, next_look) = look(host, &format!("/api/rounds/{id}/screen")).await;
            let screen: Value = serde_json::from_str(&body).unwrap();
            let now = Instant::now();
            let rows = screen["players"].as_array().unwrap().iter();
            let ranked: HashSet<&str> =
                rows.filter(|row| !row["rank"].is_null()).filter_map(|row| row["name"].as_str()).collect();
            for name in ranked {
                shown_at.entry(name.to_owned()).or_insert(now);
            }
            _ = timeout(next_look, hear_of_standings(&mut events)).await;
        }
    };
    timeout(Duration::from_secs(120), watch).await.expect("an answer never reached the screen");
    shown_at
}

/// Returns an answer's body, and how soon a page would read again without being told to.
async fn look(player: &Player, path: &str) -> (String, Duration) {
    let response = player.open(path).await;
    let changes_in = response.headers()["x-changes-in"].to_str().unwrap().parse().unwrap();
    (response.text().await.unwrap(), Duration::from_millis(changes_in))
}

async fn hear_of_standings(events: &mut reqwest::Response) {
    loop {
        let chunk = events.chunk().await.unwrap().expect("the stream has ended");
        if str::from_utf8(&chunk).unwrap().contains("data: standings") {
            return;
        }
    }
}

/// Solves an easy Binary from its rules, by trying each cell both ways.
fn solve(puzzle: Value) -> String {
    let puzzle: Puzzle = serde_json::from_value(puzzle).unwrap();
    let mut grids = vec![puzzle.givens.clone()];
    loop {
        let grid = grids.pop().expect("the puzzle has a solution");
        if puzzle.faults(&puzzle.read_cells(&grid).unwrap()).is_empty() {
            if !grid.contains('.') {
                return grid;
            }
            grids.extend(["0", "1"].map(|digit| grid.replacen('.', digit, 1)));
        }
    }
}
