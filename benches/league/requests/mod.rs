//! Each route and page, one request at a time, taking turns between the two leagues.

mod term;

use std::time::Duration;

use serde_json::{Value, json};

use crate::instance::{Instance, Player};
use crate::{percentile, seed};

const ROUNDS: usize = 200;
/// Hashing passwords makes a newcomer's round slow.
const NEWCOMER_EVERY: usize = 10;

/// Not a friend of the host's, and not one of the last players, who delete their accounts.
const OTHER: usize = 30;

/// An `{id}` is that of a daily.
const READS: &[&str] = &[
    "/healthz",
    "/readyz",
    "/api/auth/session",
    "/api/me",
    "/api/me/chart",
    "/api/me/menu",
    "/api/me/times",
    "/api/me/techniques",
    "/api/dailies",
    "/api/dailies/archive",
    "/api/dailies/{id}/times",
    "/api/dailies/{id}/times?among=friends",
    "/api/puzzles",
    "/api/puzzles/daily?kind=binary",
    "/api/rewards",
    "/api/history",
    "/api/history?kind=reward&from=2020-01-01",
    "/api/leaderboard",
    "/api/leaderboard?board=week",
    "/api/leaderboard?board=friends",
    "/api/leaderboard?board=month",
    "/api/friends",
    "/api/players/suggestions?typed=player",
    "/api/prizes",
    "/api/host/purchases",
    "/api/rounds",
    "/api/players?name=player+7",
    "/api/requests/bench_1_0",
    "/api/flow/counter",
    "/api/host/league",
    "/api/host/players",
    "/reset?token=any",
    "/play",
    "/rewards",
    "/history",
    "/leaderboard",
    "/friends",
    "/profile",
    "/flow",
    "/dailies",
    "/dailies/{id}",
    "/shop",
    "/host",
    "/host/shop",
];

/// The times of each request, in the order in which they were first made.
#[derive(Default)]
struct Log(Vec<(String, Vec<Duration>)>);

impl Log {
    /// Sends `route`, with `id` in place of `{id}`, and without any remark after a comma.
    async fn send(&mut self, player: &Player, route: &str, id: &str, body: Value) -> Value {
        let request = route.split_once(',').map_or(route, |(request, _)| request);
        let (time, answer) = player.send(&request.replace("{id}", id), body).await;
        match self.0.iter_mut().find(|(name, _)| name == route) {
            Some((_, times)) => times.push(time),
            None => self.0.push((route.to_owned(), vec![time])),
        }
        answer
    }
}

struct Bench<'a> {
    league: &'a Instance,
    host: Player,
    other: Player,
    log: Log,
}

pub async fn report(small: &Instance, large: &Instance) {
    let bench = async |league| Bench {
        league,
        host: Instance::sign_in(league, 0).await,
        other: league.sign_in(OTHER).await,
        log: Log::default(),
    };
    let mut benches = [bench(small).await, bench(large).await];
    let solution = seed::puzzle().solution;
    for round in 0..ROUNDS {
        for bench in &mut benches {
            bench.read(round).await;
            bench.play(round, &solution).await;
            bench.play_experts().await;
            bench.meet(round).await;
            bench.shop(round).await;
            if round % NEWCOMER_EVERY == 0 {
                bench.hold_round().await;
                bench.arrive(round).await;
                bench.leave(round).await;
            }
        }
        // Whichever league goes second finds the machine in the state that the first has left.
        if round % NEWCOMER_EVERY == 0 {
            benches.reverse();
        }
    }
    benches.sort_by_key(|bench| bench.league.size.entries);
    for bench in &mut benches {
        bench.change_season().await;
    }
    println!("\n| Request, median ms | Small | Large | Large ÷ small |\n|---|---|---|---|");
    let [small, large] = benches.map(|bench| bench.log.0);
    for ((route, mut small), (_, mut large)) in small.into_iter().zip(large) {
        let (small, large) = (percentile(&mut small, 50), percentile(&mut large, 50));
        println!("| `{route}` | {small:.2} | {large:.2} | {:.2} |", large / small);
    }
}

fn id(object: &Value) -> &str {
    object["id"].as_str().unwrap()
}

impl Bench<'_> {
    async fn read(&mut self, round: usize) {
        for path in READS {
            self.log.send(&self.host, &format!("GET {path}"), &seed::daily(), Value::Null).await;
        }
        for route in ["GET /puzzles/{id}", "GET /api/puzzles/{id}"] {
            self.log.send(&self.host, route, &seed::open_puzzle(round), Value::Null).await;
        }
    }

    async fn play(&mut self, round: usize, solution: &str) {
        let Self { log, host, .. } = self;
        let puzzle = seed::open_puzzle(round);
        log.send(
            host,
            "POST /api/puzzles/{id}/hints",
            &puzzle,
            json!({ "grid": seed::puzzle().puzzle.givens }),
        )
        .await;
        let grid = json!({ "grid": solution, "version": 1, "based_on": 0, "device": "bench" });
        log.send(host, "PUT /api/puzzles/{id}/progress", &puzzle, grid).await;
        let verdict = log
            .send(host, "POST /api/puzzles/{id}/submissions", &puzzle, json!({ "answer": solution }))
            .await;
        log.send(host, "POST /api/rewards/{id}/claim", id(&verdict["reward"]), json!({})).await;
        let next = log.send(host, "GET /api/puzzles/next?kind=binary", "", Value::Null).await;
        log.send(host, "POST /api/puzzles/{id}/skip", id(&next), json!({})).await;
    }

    /// On puzzles that the server makes, and so on others in each run.
    async fn play_experts(&mut self) {
        let Self { log, other, .. } = self;
        for kind in ["binary", "sudoku", "nonogram"] {
            let (_, puzzle) = other.get(&format!("/api/puzzles/next?kind={kind}&difficulty=expert")).await;
            let (id, grid) = (id(&puzzle), json!({ "grid": puzzle["givens"] }));
            log.send(other, &format!("GET /puzzles/{{id}}, expert {kind}"), id, Value::Null).await;
            log.send(other, &format!("POST /api/puzzles/{{id}}/hints, expert {kind}"), id, grid).await;
            other.send(&format!("POST /api/puzzles/{id}/skip"), json!({})).await;
        }
    }

    async fn meet(&mut self, round: usize) {
        let Self { log, host, other, .. } = self;
        let (to, them) = (seed::name(OTHER), seed::user_id(OTHER));
        log.send(host, "PUT /api/me", "", json!({ "display_name": format!("Host {round}") })).await;
        log.send(host, "POST /api/transfers", "", json!({ "to": to, "amount": 1 })).await;
        let request = log.send(host, "POST /api/friends/requests", "", json!({ "to": to })).await;
        log.send(other, "POST /api/friends/requests/{id}/accept", id(&request), json!({})).await;
        log.send(host, "DELETE /api/friends/{id}", id(&request), json!({})).await;
        for (player, route) in [
            (&*other, "POST /api/friends/requests/{id}/decline"),
            (host, "DELETE /api/friends/requests/{id}"),
        ] {
            let (_, request) = host.send("POST /api/friends/requests", json!({ "to": to })).await;
            log.send(player, route, id(&request), json!({})).await;
        }
        log.send(
            host,
            "POST /api/host/players/{id}/corrections",
            &them,
            json!({ "points": 1, "reason": "Timing" }),
        )
        .await;
        log.send(host, "PATCH /api/host/players/{id}", &them, json!({ "name": format!("Renamed {round}") }))
            .await;
        let settings = json!({ "name": format!("League {round}"), "time_zone": seed::TIME_ZONE, "gifts": true, "version": round });
        log.send(host, "PUT /api/host/league", "", settings).await;
        for route in ["POST /api/flow/counter", "POST /api/flow/brief-counter"] {
            log.send(host, route, "", json!({ "by": 1 })).await;
        }
    }

    async fn arrive(&mut self, round: usize) {
        let (log, visitor) = (&mut self.log, self.league.visitor());
        let credentials = json!({ "name": format!("Newcomer {round}"), "password": seed::PASSWORD });
        log.send(&visitor, "GET /", "", Value::Null).await;
        log.send(&visitor, "POST /api/auth/register", "", credentials.clone()).await;
        log.send(&visitor, "POST /api/auth/login", "", credentials).await;
        let player = self.league.sign_in(1 + round / NEWCOMER_EVERY).await;
        player.get("/healthz").await;
        log.send(&player, "POST /api/daily-bonus", "", json!({})).await;
        for action in ["expire-soon", "expire-token", "refresh", "logout"] {
            log.send(&player, &format!("POST /api/auth/{action}"), "", json!({})).await;
        }
        log.send(&self.host, "POST /api/auth/join-code", "", json!({ "code": "" })).await;
    }

    async fn leave(&mut self, round: usize) {
        let Self { log, host, league, .. } = self;
        let (leaver, password) = (league.size.players - 1 - round / NEWCOMER_EVERY, seed::PASSWORD);
        let link =
            log.send(host, "POST /api/auth/reset-link", "", json!({ "player": seed::user_id(leaver) })).await;
        let (_, token) = link["url"].as_str().unwrap().split_once("token=").unwrap();
        let reset = json!({ "token": token, "password": password });
        log.send(&league.visitor(), "POST /api/auth/reset-password", "", reset).await;
        let change = json!({ "current": password, "password": password });
        log.send(&league.sign_in(leaver).await, "POST /api/auth/password", "", change).await;
        let player = league.sign_in(leaver).await;
        log.send(&player, "POST /api/auth/delete-account", "", json!({ "password": password })).await;
    }
}
