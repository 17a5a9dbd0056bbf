//! A thousand open pages: what they cost while idle, and how soon they hear of a change.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::crowd::PLAYERS;
use crate::instance::{Instance, Player, measure};
use crate::{percentile, seed};

/// Long enough to take in a heartbeat.
const IDLE: Duration = Duration::from_secs(25);
const BOARD_CHANGES: usize = 10;
/// Longer than the server merges events for, so that each change is an event of its own.
const BOARD_PAUSE: Duration = Duration::from_millis(1100);
const CORRECTION_PAUSE: Duration = Duration::from_millis(5);

/// An event, as one page heard it.
struct Heard {
    page: usize,
    topic: String,
    at: Instant,
}

pub async fn report(league: &Instance, players: &[Arc<Player>]) {
    let host = league.sign_in(0).await;
    let without_pages = idle(league).await;
    let (sender, mut heard) = mpsc::unbounded_channel();
    let mut pages = JoinSet::new();
    for (page, player) in players.iter().enumerate() {
        pages.spawn(listen(page, player.open("/api/events").await, sender.clone()));
    }

    let with_pages = idle(league).await;
    println!("\n| Idle for {} s | Redis commands | The app's MB |\n|---|---|---|", IDLE.as_secs());
    for (title, (commands, memory)) in
        [("No page", without_pages), (&format!("{PLAYERS} open pages"), with_pages)]
    {
        println!("| {title} | {commands} | {memory} |");
    }
    println!("\n| From the write until {PLAYERS} open pages hear | Median ms | p99 ms |\n|---|---|---|");

    let mut times = vec![];
    for _ in 0..BOARD_CHANGES {
        let started = correct(&host, 0).await;
        times.extend(next(&mut heard, "players").await.iter().map(|event| event.at - started));
        tokio::time::sleep(BOARD_PAUSE).await;
    }
    print_row("A score changes, which every page hears", &mut times);

    // Each of these also changes the board, so every page is hearing of that meanwhile.
    let mut started = vec![];
    for page in 0..PLAYERS {
        started.push(correct(&host, page + 1).await);
        tokio::time::sleep(CORRECTION_PAUSE).await;
    }
    let events = next(&mut heard, "account").await;
    let mut times: Vec<_> = events.iter().map(|event| event.at - started[event.page]).collect();
    print_row("Each player's own balance changes, on a busy board", &mut times);
}

/// Does nothing for a while. Returns the commands that Redis ran meanwhile, and the app's memory in MB.
async fn idle(league: &Instance) -> (u64, u64) {
    let before = redis_commands(league);
    let (_, memory) = measure(league.process.id(), tokio::time::sleep(IDLE)).await;
    // The second count includes the command that asked for the first.
    (redis_commands(league) - before - 1, memory)
}

fn print_row(title: &str, times: &mut [Duration]) {
    println!("| {title} | {:.1} | {:.1} |", percentile(times, 50), percentile(times, 99));
}

/// Gives a player a point, and returns when the request was sent.
async fn correct(host: &Player, player: usize) -> Instant {
    let started = Instant::now();
    let request = format!("POST /api/host/players/{}/corrections", seed::user_id(player));
    host.send(&request, json!({ "points": 1, "reason": "Benchmark" })).await;
    started
}

async fn listen(page: usize, mut stream: reqwest::Response, heard: mpsc::UnboundedSender<Heard>) {
    while let Some(chunk) = stream.chunk().await.unwrap() {
        for topic in str::from_utf8(&chunk).unwrap().lines().filter_map(|line| line.strip_prefix("data: ")) {
            _ = heard.send(Heard { page, topic: topic.to_owned(), at: Instant::now() });
        }
    }
    panic!("the stream of page {page} has ended");
}

/// One event about `topic` for each page.
async fn next(heard: &mut mpsc::UnboundedReceiver<Heard>, topic: &str) -> Vec<Heard> {
    let mut events = vec![];
    let collect = async {
        while events.len() < PLAYERS {
            events.extend(heard.recv().await.filter(|event| event.topic == topic));
        }
    };
    tokio::time::timeout(Duration::from_secs(30), collect).await.expect("a page never heard");
    events
}

/// How many commands the league's Redis has run.
fn redis_commands(league: &Instance) -> u64 {
    let info = league.redis(&["INFO", "stats"]);
    info.lines().find_map(|line| line.strip_prefix("total_commands_processed:")).unwrap().parse().unwrap()
}
