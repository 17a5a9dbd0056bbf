//! Many players, duplicates and faults at once. Whatever happens, the ledger holds what was acknowledged.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use solveonce::puzzle::Puzzle;

use crate::support::*;

const INSTANCES: usize = 3;
const PLAYERS: usize = 5;

/// The points of each ledger entry that a reply has acknowledged, by receipt.
type Acknowledged = BTreeMap<String, i64>;

/// A player who sends everything several times at once, to any instances, until it is answered.
struct Stormer<'a> {
    player: &'a Player,
    rng: Rng,
    acknowledged: Acknowledged,
}

impl Stormer<'_> {
    /// Returns the one answer that all the copies got.
    async fn send(&mut self, call: Call, keys_may_differ: bool) -> Value {
        let copies = (0..3).map(|_| {
            let copy = call.on(self.rng.usize(..INSTANCES));
            if keys_may_differ && self.rng.bool() { copy.new_key() } else { copy }.settle(INSTANCES)
        });
        let replies = join_all(copies).await;
        for reply in &replies {
            assert!(reply.status == 200 || reply.json()["code"] == "insufficient_balance", "{reply:?}");
            assert_eq!(reply.json(), replies[0].json());
        }
        replies[0].json()
    }

    fn note(&mut self, answer: &Value, points: i64) {
        self.acknowledged.extend(answer["receipt"]["id"].as_str().map(|id| (id.to_owned(), points)));
    }

    async fn play_a_round(&mut self) {
        let puzzle = self.send(self.player.get("/api/puzzles/next"), false).await;
        let verdict = self.send(self.player.submit(&puzzle, &solve(&puzzle)), true).await;
        let paid = self.send(self.player.claim(&verdict["reward"]), true).await;
        self.note(&paid, verdict["reward"]["points"].as_i64().unwrap());

        let date = self.player.get("/api/puzzles").settle(INSTANCES).await.ok()["date"].take();
        let bonus = self.send(self.player.post("/api/daily-bonus", json!({ "date": date })), true).await;
        self.note(&bonus, 5);

        let (to, amount) = (format!("Player {}", self.rng.usize(..PLAYERS)), self.rng.i64(1..30));
        if to != self.player.name {
            let gift = self.send(self.player.give(&to, amount), false).await;
            self.note(&gift, -amount);
        }
    }
}

/// Solves an easy Binary from its rules, since Redis may be down: tries each cell both ways.
fn solve(puzzle: &Value) -> String {
    fn fill(puzzle: &Puzzle, cells: &mut [Option<u8>]) -> bool {
        let Some(open) = cells.iter().position(Option::is_none) else { return true };
        [Some(0), Some(1), None].into_iter().any(|digit| {
            cells[open] = digit;
            digit.is_some() && puzzle.faults(cells).is_empty() && fill(puzzle, cells)
        })
    }
    let puzzle: Puzzle = serde_json::from_value(puzzle.clone()).unwrap();
    let mut cells = puzzle.read_cells(&puzzle.givens).unwrap();
    assert!(fill(&puzzle, &mut cells));
    cells.iter().flatten().map(u8::to_string).collect()
}

async fn gather(app: &TestApp) -> Vec<Player> {
    let names: Vec<String> = (0..PLAYERS).map(|number| format!("Player {number}")).collect();
    join_all(names.iter().map(|name| app.player(name))).await
}

/// Has all the players play, each while `goes_on` holds for their count of rounds.
async fn storm(players: &[Player], seed: u64, goes_on: impl Fn(usize) -> bool) -> Acknowledged {
    let play = async |(player, seed)| {
        let mut stormer = Stormer { player, rng: Rng::with_seed(seed), acknowledged: Acknowledged::new() };
        for _ in (0..).take_while(|&round| goes_on(round)) {
            stormer.play_a_round().await;
        }
        stormer.acknowledged
    };
    join_all(players.iter().zip(seed..).map(play)).await.into_iter().flatten().collect()
}

async fn audit(app: &TestApp, players: &[Player], acknowledged: &Acknowledged) {
    let (mut recorded, mut balances, mut scores) = (Acknowledged::new(), 0, 0);
    for player in players {
        let history = player.read("/api/history?limit=1000").await;
        assert!(history["next"].is_null());
        for entry in history["entries"].as_array().unwrap() {
            assert!(entry["balance"].as_i64().unwrap() >= 0, "{entry}");
            if entry["kind"] != "gift_received" {
                assert_eq!(
                    recorded.insert(text(&entry["id"]).into(), entry["points"].as_i64().unwrap()),
                    None
                );
            }
        }
        assert_eq!(player.read("/api/rewards").await["total"], 0);
        balances += player.balance().await;
        scores += player.read("/api/me").await["score"].as_i64().unwrap();
    }
    let earned: i64 = acknowledged.values().filter(|&&points| points > 0).sum();
    assert_eq!((&recorded, balances, scores), (acknowledged, earned, earned));
    assert!(acknowledged.values().any(|&points| points < 0), "no gift went through");
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_storm_over_three_instances_pays_everything_once() {
    let app = TestApp::with().env("LIMIT_FACTOR", "100").instances(INSTANCES).start().await;
    let players = gather(&app).await;
    audit(&app, &players, &storm(&players, 100, |round| round < 6).await).await;
}

#[tokio::test]
async fn it_does_so_with_the_dedup_redis_switched_off() {
    let redis = Redis::start().await;
    let switch = Proxy::start(redis.port()).await;
    switch.refuse();
    let app = TestApp::with()
        .env("LIMIT_FACTOR", "100")
        .instances(INSTANCES)
        .env("DEDUP_REDIS_URL", &switch.redis_url())
        .start()
        .await;
    let players = gather(&app).await;

    audit(&app, &players, &storm(&players, 200, |round| round < 6).await).await;
    let write = players[0].put("/api/me", json!({ "display_name": "A" })).await;
    assert!(write.header("server-timing").contains("failed_open"));
}

#[tokio::test]
async fn it_does_so_while_instances_and_redis_are_killed_at_random() {
    let mut app =
        TestApp::with().env("LIMIT_FACTOR", "100").instances(INSTANCES).redis_config(DURABLE).start().await;
    let (players, calm) = (gather(&app).await, Cell::new(false));

    let havoc = async {
        let mut rng = Rng::with_seed(300);
        let mut victims: Vec<usize> = (0..=INSTANCES).cycle().take(16).collect();
        rng.shuffle(&mut victims);
        for victim in victims {
            tokio::time::sleep(Duration::from_millis(rng.u64(50..500))).await;
            if victim == INSTANCES {
                app.redis().restart().await;
            } else {
                app.kill(victim);
                app.launch(victim).await;
            }
        }
        calm.set(true);
    };
    let (acknowledged, ()) =
        tokio::join!(storm(&players, 300, |round| round < 3 || (round < 100 && !calm.get())), havoc);

    audit(&app, &players, &acknowledged).await;
}

#[tokio::test]
async fn every_backup_taken_during_a_storm_restores_to_a_sound_league() {
    let app = TestApp::with().env("LIMIT_FACTOR", "100").instances(INSTANCES).start().await;
    let (players, done) = (gather(&app).await, Cell::new(false));
    let files = ["first", "second", "third"].map(|name| app.file(name));

    let back_up = async {
        for (file, entries) in files.iter().zip([5, 25, 45]) {
            until("the ledger grows", async || {
                app.query::<u64>(&["XLEN", "solveonce:ledger"]).await >= entries
            })
            .await;
            app.run(&["backup", file]).await.ok();
            app.run(&["check"]).await.ok();
        }
        done.set(true);
    };
    tokio::join!(storm(&players, 400, |_| !done.get()), back_up);

    for file in &files {
        let copy = TestApp::start().await;
        copy.run(&["restore", file]).await.ok();
        copy.run(&["check"]).await.ok();
        let player = copy.sign_in("Player 0").await;
        for reward in player.read("/api/rewards").await["rewards"].as_array().unwrap() {
            player.claim(reward).await.ok();
        }
        player.earn_points().await;
        copy.run(&["check"]).await.ok();
    }
}
