//! A thousand players at once, each on a connection of their own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::task::JoinSet;

use crate::instance::{Instance, Player};
use crate::{percentile, seed};

pub const PLAYERS: usize = 1000;
pub const PUZZLES_EACH: usize = 45;
/// Of those, the ones that are played at a person's pace, or rather a hundred times that.
const PACED_PUZZLES: usize = 5;
const PACE_MS: u64 = 2000;

pub async fn sign_in(league: &Instance) -> Vec<Arc<Player>> {
    let mut players = vec![];
    for player in 1..=PLAYERS {
        players.push(Arc::new(league.sign_in(player).await));
    }
    players
}

pub async fn report(players: &[Arc<Player>]) {
    let solution: Arc<str> = seed::puzzle().solution.into();
    println!("\n| {PLAYERS} players | A second | Median ms | p99 ms |\n|---|---|---|---|");

    // The first round reopens the connections that sat idle while the others signed in.
    for title in [None, Some("`GET /healthz`, flat out")] {
        run(title, players, |_, player| async move {
            let mut times = vec![];
            for _ in 0..100 {
                times.push(player.get("/healthz").await.0);
            }
            times
        })
        .await;
    }
    let phases = [
        ("Submit and claim, flat out", PACED_PUZZLES..PUZZLES_EACH, 0),
        ("Submit and claim, each every 2 s", 0..PACED_PUZZLES, PACE_MS),
    ];
    for (title, puzzles, pace_ms) in phases {
        run(Some(title), players, |number, player| {
            let (solution, puzzles) = (solution.clone(), puzzles.clone());
            async move {
                let mut due = tokio::time::Instant::now()
                    + Duration::from_millis(pace_ms * number as u64 / PLAYERS as u64);
                let mut times = vec![];
                for index in puzzles {
                    tokio::time::sleep_until(due).await;
                    due += Duration::from_millis(pace_ms);
                    times.push(submit_and_claim(&player, &seed::open_puzzle(index), &solution).await);
                }
                times
            }
        })
        .await;
    }
}

pub async fn submit_and_claim(player: &Player, puzzle: &str, solution: &str) -> Duration {
    let (submitting, verdict) =
        player.send(&format!("POST /api/puzzles/{puzzle}/submissions"), json!({ "answer": solution })).await;
    let claim = format!("POST /api/rewards/{}/claim", verdict["reward"]["id"].as_str().unwrap());
    submitting + player.send(&claim, json!({})).await.0
}

async fn run<F>(title: Option<&str>, players: &[Arc<Player>], play: impl Fn(usize, Arc<Player>) -> F)
where
    F: Future<Output = Vec<Duration>> + Send + 'static,
{
    let started = Instant::now();
    let tasks: JoinSet<_> = (1..).zip(players).map(|(number, player)| play(number, player.clone())).collect();
    let mut times = tasks.join_all().await.concat();
    let rate = times.len() as f64 / started.elapsed().as_secs_f64();
    if let Some(title) = title {
        println!(
            "| {title} | {rate:.0} | {:.1} | {:.1} |",
            percentile(&mut times, 50),
            percentile(&mut times, 99)
        );
    }
}
