//! The requests of the shop, of rounds and of seasons.

use serde_json::{Value, json};

use super::{Bench, OTHER, id};
use crate::seed;

impl Bench<'_> {
    pub(super) async fn shop(&mut self, round: usize) {
        let Self { log, host, .. } = self;
        let details = json!({ "name": format!("Prize {round}"), "price": 1 });
        let prize = log.send(host, "POST /api/host/prizes", "", details.clone()).await;
        log.send(host, "PUT /api/host/prizes/{id}", id(&prize), details).await;
        for outcome in ["hand-over", "refund"] {
            log.send(host, "POST /api/prizes/{id}/purchases", id(&prize), json!({})).await;
            let (_, shop) = host.get("/api/prizes").await;
            let route = format!("POST /api/host/purchases/{{id}}/{outcome}");
            log.send(host, &route, id(&shop["purchases"][0]), json!({})).await;
        }
        log.send(host, "DELETE /api/host/prizes/{id}", id(&prize), json!({})).await;
    }

    /// A round in which one player arrives. The part `round` has one with a crowd.
    pub(super) async fn hold_round(&mut self) {
        let Self { log, host, other, .. } = self;
        let plan = json!({
            "title": "Timing", "puzzles": [{ "kind": "binary", "difficulty": "easy" }],
            "wait_minutes": 5, "minutes": 20, "prizes": [3],
        });
        let unwanted = log.send(host, "POST /api/host/rounds", "", plan.clone()).await;
        log.send(host, "PUT /api/host/rounds/{id}", id(&unwanted), plan.clone()).await;
        log.send(host, "DELETE /api/host/rounds/{id}", id(&unwanted), json!({})).await;

        let round = log.send(host, "POST /api/host/rounds", "", plan).await;
        log.send(host, "POST /api/host/rounds/{id}/start", id(&round), json!({})).await;
        for route in ["GET /api/rounds/{id}", "GET /rounds/{id}"] {
            log.send(other, route, id(&round), Value::Null).await;
        }
        for route in ["GET /api/rounds/{id}/screen", "GET /api/host/rounds/{id}"] {
            log.send(host, route, id(&round), Value::Null).await;
        }
        let strike = json!({ "player": seed::user_id(OTHER), "struck": true });
        log.send(host, "POST /api/host/rounds/{id}/strikes", id(&round), strike).await;
        log.send(host, "POST /api/host/rounds/{id}/end", id(&round), json!({})).await;
    }

    /// This comes last, since it empties the season's board.
    pub(super) async fn change_season(&mut self) {
        let Self { log, host, .. } = self;
        log.send(host, "POST /api/host/seasons, which copies every score", "", json!({ "name": "Next" }))
            .await;
        for _ in 0..20 {
            log.send(host, "GET /api/seasons", "", Value::Null).await;
        }
    }
}
