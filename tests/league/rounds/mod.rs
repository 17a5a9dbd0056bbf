//! Rounds, and what their tests share.

mod hosting;
mod playing;
mod report;
mod storm;

use solveonce::puzzle::Generated;

use crate::support::*;

const BEFORE: &str = "2030-03-04T11:50:00Z";
const START: &str = "2030-03-04T12:00:00Z";
const END: &str = "2030-03-04T12:20:00Z";

/// Twenty minutes with two easy Binaries and three prizes.
fn plan() -> Value {
    let easy = json!({ "kind": "binary", "difficulty": "easy" });
    json!({
        "title": "Friday Cup", "puzzles": [easy, easy], "starts_at": START, "ends_at": END,
        "hints": true, "prizes": [30, 20, 10],
    })
}

fn plan_with(field: &str, value: Value) -> Value {
    let mut plan = plan();
    plan[field] = value;
    plan
}

/// A league in UTC whose clock stands shortly before the round, and its host.
async fn league() -> (TestApp, Player) {
    let app = TestApp::with().env("TZ", "UTC").start().await;
    app.set_clock(BEFORE).await;
    let host = app.host().await;
    (app, host)
}

struct TestRound {
    id: String,
    /// Its path in the API.
    path: String,
    /// Its path for hosts.
    hosted: String,
}

impl TestRound {
    async fn set(host: &Player, plan: Value) -> Self {
        let id = text(&host.post("/api/host/rounds", plan).new_key().await.ok()["id"]).to_owned();
        Self { path: format!("/api/rounds/{id}"), hosted: format!("/api/host/rounds/{id}"), id }
    }

    /// One of the host's actions, such as `end`.
    fn act(&self, host: &Player, action: &str, body: Value) -> Call {
        host.post(&format!("{}/{action}", self.hosted), body).new_key()
    }

    /// Fetches a puzzle's grid, which starts the player's time.
    async fn open(&self, player: &Player, index: usize) -> Value {
        let round = player.read(&self.path).await;
        player.read(&format!("/api/puzzles/{}", text(&round["puzzles"][index]["id"]))).await
    }

    /// Looks the solution of a player's variant up in Redis.
    async fn solution(&self, app: &TestApp, player: &Player, index: usize) -> String {
        let read = async |key: &str, field: &str| {
            serde_json::from_str::<Value>(&app.query::<String>(&["HGET", key, field]).await).unwrap()
        };
        let record = read("solveonce:rounds", &self.id).await;
        let entry = read(&format!("solveonce:round-entries:{}", self.id), &player.id).await;
        let made = Generated::unpack(text(&record["puzzles"][index])).unwrap();
        made.variant(entry["seat"].as_u64().unwrap() as usize).solution
    }

    /// Opens a puzzle if need be, and returns the verdict on its solution.
    async fn solve(&self, app: &TestApp, player: &Player, index: usize) -> Value {
        let puzzle = self.open(player, index).await;
        player.submit(&puzzle, &self.solution(app, player, index).await).await.ok()
    }

    /// Solves a puzzle after `minutes`, and however many seconds the machine needs.
    async fn solve_after(&self, app: &TestApp, player: &Player, index: usize, minutes: u32) {
        app.set_clock(START).await;
        self.open(player, index).await;
        app.set_clock(&format!("2030-03-04T12:{minutes:02}:00Z")).await;
        self.solve(app, player, index).await;
    }

    /// Solves a puzzle in no time. The clock is set back meanwhile, so that this holds on a slow machine too.
    async fn solve_at_once(&self, app: &TestApp, player: &Player, index: usize) {
        app.set_clock("2030-03-04T12:10:00Z").await;
        self.open(player, index).await;
        app.set_clock(START).await;
        self.solve(app, player, index).await;
    }

    /// The standings as `rank name points`.
    async fn standings(&self, player: &Player) -> Vec<String> {
        lines(&player.read(&self.path).await["standings"])
    }
}

fn lines(standings: &Value) -> Vec<String> {
    let line = |row: &Value| format!("{} {} {}", row["rank"], text(&row["name"]), row["points"]);
    standings.as_array().unwrap().iter().map(line).collect()
}

/// A player's unclaimed prizes.
async fn prizes(player: &Player) -> Vec<Value> {
    let mut rewards = player.read("/api/rewards").await["rewards"].as_array().unwrap().clone();
    rewards.retain(|reward| text(&reward["note"]).contains(" place in "));
    rewards
}
