//! What one player can do to the others, and to the server's memory, under the default limits.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use solveonce::puzzle::Generated;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::instance::{Instance, Player, measure};
use crate::{MIDDLE, SMALL, percentile, seed};

const FLOOD_CONNECTIONS: usize = 200;
const FLOOD_TIME: Duration = Duration::from_secs(6);
const UPLOADS: usize = 1000;
const SOLVES: u64 = 1500;

pub async fn report(binary: &Path) {
    let league = Instance::restore_with_limit_factor(binary, MIDDLE, 1).await;
    println!(
        "\n| One player floods on {FLOOD_CONNECTIONS} connections with | Its requests a second | Another's median ms | p99 ms |"
    );
    println!("|---|---|---|---|");
    let sign_in = json!({ "name": seed::name(2), "password": seed::PASSWORD });
    flood(&league, "History, 1,000 entries a page", 0, "GET /api/history?limit=1000", Value::Null).await;
    flood(&league, "Expert puzzles", 1, "GET /api/puzzles/next?kind=sudoku&difficulty=expert", Value::Null)
        .await;
    flood(&league, "Correct sign-ins", 2, "POST /api/auth/login", sign_in).await;
    flood(&league, "Pages", 3, "GET /leaderboard", Value::Null).await;

    println!("\n| Memory | |\n|---|---|");
    println!("| The app's peak with {UPLOADS} unfinished uploads | {} MB |", uploads(&league).await);
    println!(
        "| Redis, for the gifts that one player can make at once | {} KB |",
        gifts(&league).await / 1000
    );
    drop(league);
    let league = Instance::restore(binary, SMALL).await;
    // Redis allocates some memory once for each command and script that it runs, so the first solves do not count.
    solves(&league, 0, "binary&difficulty=easy").await;
    for (player, sort) in [(1, "binary&difficulty=easy"), (2, "sudoku&difficulty=medium")] {
        let kind = sort.split('&').next().unwrap();
        println!(
            "| Redis, for each solved and claimed {kind} | {} bytes |",
            solves(&league, player, sort).await
        );
    }
}

/// The other player's requests must all succeed, so a 503 ends the benchmark.
async fn flood(league: &Instance, title: &str, player: usize, request: &'static str, body: Value) {
    let (flooder, other) = (Arc::new(league.sign_in(player).await), league.sign_in(100 + player).await);
    let (end, sent) = (Instant::now() + FLOOD_TIME, Arc::new(AtomicU64::new(0)));
    let mut connections = JoinSet::new();
    for _ in 0..FLOOD_CONNECTIONS {
        let (flooder, body, sent) = (flooder.clone(), body.clone(), sent.clone());
        connections.spawn(async move {
            while Instant::now() < end {
                skip_if_puzzle(&flooder, &flooder.attempt(request, body.clone()).await.2).await;
                sent.fetch_add(1, Ordering::Relaxed);
            }
        });
    }

    let mut times = Vec::new();
    while Instant::now() < end {
        let (time, puzzle) = other.get("/api/puzzles/next?kind=binary").await;
        let skip = format!("POST /api/puzzles/{}/skip", puzzle["id"].as_str().unwrap());
        times.extend([time, other.send(&skip, json!({})).await.0]);
        for path in ["/api/me", "/api/history", "/api/leaderboard"] {
            times.push(other.get(path).await.0);
        }
        tokio::time::sleep(Duration::from_millis(80)).await;
    }
    connections.join_all().await;
    let rate = sent.load(Ordering::Relaxed) / FLOOD_TIME.as_secs();
    println!("| {title} | {rate} | {:.1} | {:.1} |", percentile(&mut times, 50), percentile(&mut times, 99));
}

/// An open puzzle is not generated again, so a flooder has to skip each.
async fn skip_if_puzzle(player: &Player, answer: &Value) {
    if let (Some(id), true) = (answer["id"].as_str(), answer["givens"].is_string()) {
        player.attempt(&format!("POST /api/puzzles/{id}/skip"), json!({})).await;
    }
}

/// Half of them announce a megabyte and send nearly all of it. The rest stay just below the size that counts as large.
async fn uploads(league: &Instance) -> u64 {
    let upload = async {
        let mut open = Vec::new();
        for length in [1 << 20, 32 << 10].into_iter().cycle().take(UPLOADS) {
            let head =
                format!("POST /api/auth/login HTTP/1.1\r\nhost: league\r\ncontent-length: {length}\r\n\r\n");
            let mut connection = TcpStream::connect(league.url.trim_start_matches("http://")).await.unwrap();
            // The app hangs up on those that it has no room for.
            connection.write_all((head + &" ".repeat(length - 1)).as_bytes()).await.ok();
            open.push(connection);
        }
        tokio::time::sleep(Duration::from_secs(2)).await;
    };
    measure(league.process.id(), upload).await.1
}

async fn gifts(league: &Instance) -> u64 {
    let (giver, before) = (league.sign_in(0).await, league.lasting_bytes());
    let gift = json!({ "to": seed::name(5), "amount": 1 });
    loop {
        match giver.attempt("POST /api/transfers", gift.clone()).await.2["code"].as_str() {
            Some("daily_limit") => return league.lasting_bytes() - before,
            Some("rate_limited") => tokio::time::sleep(Duration::from_millis(50)).await,
            other => assert_eq!(other, None),
        }
    }
}

async fn solves(league: &Instance, number: usize, sort: &str) -> u64 {
    let (player, before) = (league.sign_in(number).await, league.lasting_bytes());
    for _ in 0..SOLVES {
        let (_, puzzle) = player.get(&format!("/api/puzzles/next?kind={sort}")).await;
        let id = puzzle["id"].as_str().unwrap();
        let record = league.redis(&["HGET", &format!("solveonce:plays:{}", seed::user_id(number)), id]);
        let record: Value = serde_json::from_str(&record).unwrap();
        let solution = Generated::unpack(record["puzzle"].as_str().unwrap()).unwrap().solution;
        crate::crowd::submit_and_claim(&player, id, &solution).await;
    }
    (league.lasting_bytes() - before) / SOLVES
}
