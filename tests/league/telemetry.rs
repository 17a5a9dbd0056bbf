//! Request ids, logs and metrics.

use crate::support::*;

#[tokio::test]
async fn json_logs_name_each_request_and_hold_no_secret() {
    let app = TestApp::with().env("LOG_FORMAT", "json").env("RUST_LOG", "solveonce=trace").start().await;
    let (host, ada) = (app.host().await, app.player("Ada").await);
    let link = host.post("/api/auth/reset-link", json!({ "player": ada.id })).await.ok();
    let (_, token) = text(&link["url"]).split_once("token=").unwrap();
    app.visitor().get(&format!("/reset?token={token}")).await.ok();
    ada.log_in("Ada", "a mistyped secret").await;
    let bonus = ada.call("POST", "/api/daily-bonus");
    assert_eq!(bonus.clone().header("x-request-id", "first-try").await.header("x-request-id"), "first-try");
    let second = bonus.header("x-request-id", "no \"good\" id").await;

    let logs = app.logs();
    let lines: Vec<Value> = logs.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let about = |id: &str| lines.iter().filter(|line| line["span"]["request_id"] == id).collect::<Vec<_>>();
    assert!(
        about("first-try").iter().any(|line| line["route"] == "/api/daily-bonus" && line["status"] == 200)
    );
    assert!(about(second.header("x-request-id")).iter().any(|line| line["event"] == "replayed"), "{logs}");
    let cookies = ["access", "refresh", "device"].map(|purpose| ada.cookie(purpose).unwrap());
    for secret in cookies.iter().map(String::as_str).chain([PASSWORD, "mistyped", "argon2", token]) {
        assert!(!logs.contains(secret), "{secret}");
    }
}

#[tokio::test]
async fn metrics_have_their_own_port_and_count_by_route() {
    let app = TestApp::with().env("METRICS_PORT", "0").start().await;
    let ada = app.player("Ada").await;
    let claim = ada.claim(&ada.earn_reward().await);
    all([claim.clone(), ada.get("/a/path/of/her/own")]).await;
    claim.await.ok();

    let stdout = app.stdout();
    let url = stdout.split_whitespace().find(|word| word.ends_with("/metrics")).unwrap();
    let scraper = reqwest::Client::builder().no_proxy().build().unwrap();
    let metrics = scraper.get(url).send().await.unwrap().text().await.unwrap();

    for line in [
        "http_requests_total{route=\"/api/rewards/{id}/claim\",status=\"200\"} 2",
        "http_requests_total{route=\"unknown\",status=\"404\"} 1",
        "http_request_duration_seconds_count{route=\"/api/auth/register\"} 1",
        "dedup_requests_total{outcome=\"replayed\"} 1",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} in {metrics}");
    }
    assert_eq!(ada.get("/metrics").await.status, 404);
}
