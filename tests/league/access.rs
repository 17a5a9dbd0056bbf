//! Every route, tried as nobody, a banned player, and another player who is no host.

use std::collections::BTreeSet;
use std::fs;

use self::Access::*;
use crate::support::*;

#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// Needs no sign-in. Without a name, password, token or cookie it answers this.
    Open(u16),
    /// For any player, about their own things. Another player gets this.
    Players(u16),
    Hosts,
}

/// An `{id}` names something of the owner's.
const ROUTES: &[(&str, &str, Access)] = &[
    ("GET", "/healthz", Open(200)),
    ("GET", "/readyz", Open(200)),
    ("GET", "/api/openapi.json", Open(200)),
    ("POST", "/api/auth/register", Open(400)),
    ("POST", "/api/auth/login", Open(400)),
    ("POST", "/api/auth/reset-password", Open(422)),
    ("GET", "/api/auth/session", Players(200)),
    ("POST", "/api/auth/password", Players(422)),
    ("POST", "/api/auth/delete-account", Players(422)),
    ("POST", "/api/auth/become-host", Players(422)),
    ("POST", "/api/auth/reset-link", Hosts),
    ("POST", "/api/auth/join-code", Hosts),
    ("GET", "/api/me", Players(200)),
    ("PUT", "/api/me", Players(200)),
    ("GET", "/api/me/chart", Players(200)),
    ("GET", "/api/me/techniques", Players(200)),
    ("GET", "/api/me/times", Players(200)),
    ("GET", "/api/dailies", Players(200)),
    ("GET", "/api/dailies/archive", Players(200)),
    ("GET", "/api/dailies/{id}/times", Players(200)),
    ("GET", "/api/me/menu", Players(200)),
    ("GET", "/api/events", Players(200)),
    ("GET", "/api/puzzles", Players(200)),
    ("GET", "/api/puzzles/next", Players(200)),
    ("GET", "/api/puzzles/daily", Players(200)),
    ("GET", "/api/puzzles/{id}", Players(404)),
    ("POST", "/api/puzzles/{id}/submissions", Players(404)),
    ("POST", "/api/puzzles/{id}/hints", Players(404)),
    ("POST", "/api/puzzles/{id}/skip", Players(404)),
    ("PUT", "/api/puzzles/{id}/progress", Players(404)),
    ("GET", "/api/rewards", Players(200)),
    ("POST", "/api/rewards/{id}/claim", Players(404)),
    ("POST", "/api/rewards/claims", Players(404)),
    ("POST", "/api/daily-bonus", Players(200)),
    ("GET", "/api/players", Players(422)),
    ("POST", "/api/transfers", Players(422)),
    ("GET", "/api/history", Players(200)),
    ("GET", "/api/leaderboard", Players(200)),
    ("GET", "/api/auth/reset-password", Open(200)),
    ("GET", "/api/auth/ending", Open(200)),
    ("POST", "/api/auth/class-list", Hosts),
    ("POST", "/api/auth/class-list/preview", Hosts),
    ("PATCH", "/api/host/league", Hosts),
    ("GET", "/api/players/suggestions", Players(200)),
    ("GET", "/host/class-list", Players(403)),
    ("GET", "/api/seasons", Players(200)),
    ("POST", "/api/host/seasons", Hosts),
    ("GET", "/api/prizes", Players(200)),
    ("POST", "/api/prizes/{id}/purchases", Players(404)),
    ("POST", "/api/host/prizes", Hosts),
    ("PUT", "/api/host/prizes/{id}", Hosts),
    ("DELETE", "/api/host/prizes/{id}", Hosts),
    ("GET", "/api/host/purchases", Hosts),
    ("POST", "/api/host/purchases/{id}/hand-over", Hosts),
    ("POST", "/api/host/purchases/{id}/refund", Hosts),
    ("GET", "/shop", Players(200)),
    ("GET", "/dailies", Players(200)),
    ("GET", "/dailies/{id}", Players(200)),
    ("GET", "/host/shop", Players(403)),
    ("GET", "/host/seasons", Players(403)),
    ("GET", "/api/friends", Players(200)),
    ("POST", "/api/friends/requests", Players(422)),
    ("POST", "/api/friends/requests/{id}/accept", Players(404)),
    // To another player it is gone already, which is what these three ask for.
    ("POST", "/api/friends/requests/{id}/decline", Players(200)),
    ("DELETE", "/api/friends/requests/{id}", Players(200)),
    ("DELETE", "/api/friends/{id}", Players(200)),
    ("GET", "/api/requests/{id}", Players(200)),
    ("GET", "/api/flow/counter", Players(200)),
    ("POST", "/api/flow/counter", Players(200)),
    ("POST", "/api/flow/brief-counter", Players(200)),
    ("GET", "/api/host/league", Hosts),
    ("PUT", "/api/host/league", Hosts),
    ("PUT", "/api/host/scoring", Hosts),
    ("GET", "/api/host/players", Hosts),
    ("PATCH", "/api/host/players/{id}", Hosts),
    ("POST", "/api/host/players/{id}/corrections", Hosts),
    ("GET", "/api/rounds", Players(200)),
    ("GET", "/api/rounds/{id}", Players(200)),
    ("GET", "/api/rounds/{id}/screen", Players(200)),
    ("POST", "/api/host/rounds", Hosts),
    ("GET", "/api/host/rounds/{id}", Hosts),
    ("PUT", "/api/host/rounds/{id}", Hosts),
    ("DELETE", "/api/host/rounds/{id}", Hosts),
    ("POST", "/api/host/rounds/{id}/start", Hosts),
    ("POST", "/api/host/rounds/{id}/extend", Hosts),
    ("POST", "/api/host/rounds/{id}/end", Hosts),
    ("POST", "/api/host/rounds/{id}/strikes", Hosts),
    ("GET", "/host/round.csv", Hosts),
    ("GET", "/host/standings.csv", Hosts),
    ("GET", "/host/ledger.csv", Hosts),
    ("GET", "/", Open(200)),
    ("GET", "/reset", Open(200)),
    ("GET", "/play", Players(200)),
    ("GET", "/puzzles/next", Players(303)),
    ("GET", "/puzzles/{id}", Players(404)),
    ("GET", "/rewards", Players(200)),
    ("GET", "/history", Players(200)),
    ("GET", "/leaderboard", Players(200)),
    ("GET", "/friends", Players(200)),
    ("GET", "/profile", Players(200)),
    ("GET", "/rounds", Players(200)),
    ("GET", "/rounds/{id}", Players(200)),
    ("GET", "/rounds/{id}/screen", Players(200)),
    ("GET", "/host", Players(200)),
    ("GET", "/host/rounds", Players(200)),
    ("GET", "/host/rounds/{id}", Hosts),
    ("GET", "/flow", Players(200)),
    // Last, since they end sign-ins.
    ("POST", "/api/auth/expire-soon", Players(204)),
    ("POST", "/api/auth/expire-token", Players(204)),
    ("POST", "/api/auth/refresh", Open(401)),
    ("POST", "/api/auth/logout", Open(204)),
];

#[tokio::test]
async fn no_route_gives_or_changes_what_is_not_the_callers() {
    let app = TestApp::start().await;
    let (host, owner, other, banned) =
        tokio::join!(app.host(), app.player("Owner"), app.player("Other"), app.player("Banned"));
    app.run(&["make-host", "Banned"]).await.ok();
    host.moderate(&banned, json!({ "banned": true })).await.ok();
    let (key, secret) = (new_key(), "Owls and Larks");
    host.post("/api/auth/join-code", json!({ "code": secret })).await.ok();
    let (reward, puzzle) = (owner.earn_reward().await, owner.next_puzzle().await);
    let request = owner.befriend(&host).key(&key).await.ok();
    let plan =
        json!({ "title": "Cup", "puzzles": [{ "kind": "binary", "difficulty": "easy" }], "minutes": 20 });
    let round = host.post("/api/host/rounds", plan).new_key().await.ok();
    let ids = [
        ("/rounds/", text(&round["id"])),
        ("/dailies/", "daily-binary-2020-01-01"),
        ("/puzzles/", text(&puzzle["id"])),
        ("/rewards/", text(&reward["id"])),
        ("/friends/", text(&request["id"])),
        ("/requests/", &key),
        ("/prizes/", "unlisted"),
        ("/purchases/", "1-unmade"),
        ("/players/", &owner.id),
    ];
    // Every field that a route reads, so that no refusal is for want of one. `name` would register.
    let body = json!({
        "answer": owner.solution(&puzzle).await, "grid": puzzle["givens"], "to": "Nobody", "amount": 1,
        "display_name": "Other", "banned": true, "points": 1, "reason": "None", "player": owner.id,
        "token": "a guess", "current": "a guess", "password": "another guess", "code": "", "by": 1,
        "rewards": [reward["id"]],
    });
    let owners_view = async || {
        let paths = ["/api/me", "/api/puzzles/next", "/api/rewards", "/api/friends", "/api/flow/counter"];
        join_all(paths.map(|path| owner.read(path))).await
    };
    let before = owners_view().await;

    for &(method, route, access) in ROUTES {
        let id = ids.iter().find(|(folder, _)| route.contains(folder)).map_or("", |(_, id)| id);
        let send = |player: &Player| {
            let call = player.call(method, &route.replace("{id}", id)).new_key();
            if method == "GET" { call } else { call.json(body.clone()) }
        };
        let signed_out = match access {
            Open(status) => status,
            _ if route.starts_with("/api/") => 401,
            _ => 303,
        };
        let mut tries = vec![(app.visitor(), signed_out), (banned.clone(), signed_out)];
        match access {
            Open(_) => (),
            Players(status) => tries.push((other.clone(), status)),
            Hosts => tries.push((other.clone(), 403)),
        }
        for (player, status) in tries {
            let reply = send(&player).await;
            assert_eq!(reply.status, status, "{method} {route} as {:?}: {}", player.name, reply.body);
            for private in [secret, text(&reward["id"]), text(&request["id"]), text(&puzzle["givens"])] {
                assert!(!reply.body.contains(private), "{method} {route} shows {private}");
            }
        }
    }
    assert_eq!(owners_view().await, before);
}

/// The paths that the source in `folder` spells out after `before`.
fn paths_in(folder: &str, before: &str, found: &mut BTreeSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            paths_in(path.to_str().unwrap(), before, found);
            continue;
        }
        let source = fs::read_to_string(path).unwrap();
        let start = format!("{before}\"/");
        let rests = source.split(&start).skip(1).map(|rest| rest.split('"').next().unwrap());
        found.extend(rests.map(|rest| format!("/{}", rest.replace(":id", "{id}"))));
    }
}

#[tokio::test]
async fn the_table_and_the_manual_list_every_route() {
    let mut routed = BTreeSet::new();
    paths_in("src/api", "&str = ", &mut routed);
    paths_in("src/server", ".route(", &mut routed);
    paths_in("src/ui", "path!(", &mut routed);
    routed.retain(|path| !["/api/{*unknown}", "/metrics"].contains(&path.as_str()));
    assert_eq!(routed, ROUTES.iter().map(|(_, route, _)| route.to_string()).collect());

    let manual = ["docs/api.md", "docs/flow.md"].map(|page| fs::read_to_string(page).unwrap()).concat();
    let app = TestApp::start().await;
    let host = app.host().await;
    let described = host.read("/api/openapi.json").await["paths"].take();
    for route in routed.iter().filter(|route| route.starts_with("/api/")) {
        let listed: BTreeSet<&str> = ROUTES.iter().filter(|row| row.1 == route).map(|row| row.0).collect();
        let refused = host.call("TRACE", &route.replace("{id}", "1")).new_key().await;
        refused.refused(405, "method_not_allowed");
        assert_eq!(
            listed,
            refused.header("allow").split(',').filter(|&method| method != "HEAD").collect(),
            "{route}"
        );
        for method in listed {
            let is_described = described[route][method.to_lowercase()].is_object();
            assert!(is_described || route == "/api/openapi.json", "{method} {route} is not described");
            let line = format!("`{method} {route}");
            assert!(manual.replace("{key}", "{id}").contains(&line), "docs/api.md lacks {line}`");
        }
    }
}
