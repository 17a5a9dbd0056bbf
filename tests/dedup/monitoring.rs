//! Logs, metrics and `Server-Timing`.

use std::time::Duration;

use http::Method;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use serde_json::{Value, json};
use solveonce::dedup::Policy;

use crate::app::{Call, Fleet, KEY, eventually, key, patient, pay};
use crate::log;

fn metric(metrics: &PrometheusHandle, name: &str) -> Option<f64> {
    metrics.render().lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
}

fn order(number: usize, request_id: &str) -> Call {
    let call = pay(&key(number)).to(Method::POST, "/orders/secret?token=secret").body("secret");
    call.header("authorization", "Bearer secret").header("x-request-id", request_id)
}

#[tokio::test]
async fn each_duplicate_conflict_takeover_and_fail_open_is_one_event_and_one_count() {
    log::start();
    let recorder = PrometheusBuilder::new().build_recorder();
    let _recording = metrics::set_default_local_recorder(&recorder);
    let mut fleet = Fleet::start().await;
    let (app, other) = (fleet.instance(), fleet.instance());

    let running = app.begin(order(1, "first")).await;
    let waiting = other.queue(order(1, "early")).await;
    running.finish().await;
    waiting.await;
    app.send(order(1, "late")).await;
    app.send(order(1, "changed").body("another secret")).await;

    let failing = app.begin(order(2, "failing").answered_with(500)).await;
    let successor = other.queue(order(2, "successor")).await;
    failing.finish().await;
    successor.await;

    for (number, failure) in
        [(5, order(5, "failing").answered_with(500)), (6, order(6, "panicking").panicking())]
    {
        let failing = app.begin(failure).await;
        let successor = app.queue(order(number, "neighbour")).await;
        failing.finish();
        successor.await;
    }

    let stale = app.begin(order(3, "stale")).await;
    fleet.redis.query::<()>(&["FLUSHALL"]).await;
    other.send(order(3, "usurper")).await;
    stale.finish().await;

    fleet.redis.kill();
    app.send(order(4, "alone")).await;

    let log = log::take();
    assert!(!log.contains("secret") && !log.contains(&key(1)), "{log}");
    let events: Vec<_> =
        (log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["fields"].take()))
            .filter(|fields| fields.get("event").is_some())
            .map(|fields| json!([fields["event"], fields["request_id"], fields["user"], fields["route"]]))
            .collect();
    let expected = [
        ("waited", "early"),
        ("replayed", "late"),
        ("conflict", "changed"),
        ("takeover", "successor"),
        ("takeover", "neighbour"),
        ("takeover", "neighbour"),
        ("lease_lost", "stale"),
        ("failed_open", "alone"),
    ];
    assert_eq!(events, expected.map(|(event, id)| json!([event, id, "ada", "/orders/{id}"])));

    let metrics = recorder.handle();
    for (outcome, count) in
        [("ran", 9.), ("waited", 1.), ("replayed", 1.), ("conflict", 1.), ("failed_open", 1.)]
    {
        for name in ["dedup_requests_total", "dedup_overhead_seconds_count"] {
            assert_eq!(
                metric(&metrics, &format!("{name}{{outcome=\"{outcome}\"}}")),
                // The run that panicked has no response to time.
                Some(if outcome == "ran" && name.contains("overhead") { count - 1. } else { count }),
                "{name} {outcome}"
            );
        }
    }
    assert_eq!(metric(&metrics, "dedup_takeovers_total"), Some(3.));
    assert_eq!(metric(&metrics, "dedup_leases_lost_total"), Some(1.));
}

#[tokio::test]
async fn server_timing_gives_the_outcome_and_the_time_outside_the_handler() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let started = std::time::Instant::now();
    let handler = Duration::from_millis(200);
    let slow = pay(KEY).answer(move |_| std::thread::sleep(handler));
    for (call, outcome) in [(slow, "ran"), (pay(KEY), "replayed"), (pay(KEY).body("other"), "conflict")] {
        let reply = app.send(call).await;
        let timing = reply.headers["server-timing"].to_str().unwrap();
        let millis: f64 =
            timing.strip_prefix(&format!("dedup;desc={outcome};dur=")).unwrap().parse().unwrap();
        assert!(
            millis > 0. && Duration::from_secs_f64(millis / 1000.) <= started.elapsed() - handler,
            "{timing}"
        );
    }
}

#[tokio::test]
async fn local_memory_is_bounded_and_empties_itself() {
    let recorder = PrometheusBuilder::new().build_recorder();
    let _recording = metrics::set_default_local_recorder(&recorder);
    let metrics = recorder.handle();
    let mut fleet = Fleet::start().await;
    fleet.redis.kill();
    let app = fleet
        .instance_with(patient().cache_bytes(50_000).backlog_bytes(20_000))
        .configured(|layer| layer.default_policy(Policy::client_or_derived(Duration::from_secs(4))));
    for number in 0..100 {
        app.send(pay(&key(number)).answer(|_| vec![0; 1000])).await;
    }
    let sizes = || metric(&metrics, "dedup_cache_bytes").zip(metric(&metrics, "dedup_backlog_bytes"));
    eventually(async || sizes().is_some_and(|(cache, _)| cache > 45_000.)).await;
    let (cache, backlog) = sizes().unwrap();
    assert!(cache <= 50_000. && (15_000. ..=20_000.).contains(&backlog), "{cache} {backlog}");
    assert!(metric(&metrics, "dedup_records_dropped_total") > Some(80.));
    eventually(async || sizes() == Some((0., 0.))).await;
}

#[tokio::test]
async fn dropping_the_last_handle_ends_its_tasks() {
    let fleet = Fleet::start().await;
    let app = fleet.instance_with(patient().lease(Duration::from_secs(1)));
    app.send(pay(KEY)).await;
    drop(app);
    eventually(async || tokio::runtime::Handle::current().metrics().num_alive_tasks() == 0).await;
}
