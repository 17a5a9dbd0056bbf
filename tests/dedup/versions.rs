//! What the layer does on a Redis that is too old, and how it stores on those that it supports.

use metrics_exporter_prometheus::PrometheusBuilder;
use solveonce::dedup::Outcome::{FailedOpen, Ran};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::sync::watch;

use crate::app::{Fleet, KEY, patient, pay};
use crate::log;

/// Answers the layer's first commands as Redis 6.2 does, and counts its connections.
async fn old_redis() -> (String, watch::Receiver<usize>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("redis://{}", listener.local_addr().unwrap());
    let (count, connections) = watch::channel(0);
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            count.send_modify(|count| *count += 1);
            let (reader, mut writer) = stream.into_split();
            let mut lines = BufReader::new(reader).lines();
            while let Ok(Some(line)) = lines.next_line().await {
                let reply = match line.as_str() {
                    "PING" => "+PONG\r\n",
                    "SET" => "-ERR syntax error\r\n",
                    _ => continue,
                };
                writer.write_all(reply.as_bytes()).await.unwrap();
            }
        }
    });
    (url, connections)
}

#[tokio::test]
async fn a_redis_before_7_is_named_once_in_the_log_and_counts_as_down() {
    log::start();
    let recorder = PrometheusBuilder::new().build_recorder();
    let _recording = metrics::set_default_local_recorder(&recorder);
    let (url, mut connections) = old_redis().await;
    let fleet = Fleet::start().await;
    let app = fleet.instance_at(&url, patient());
    app.send(pay(KEY)).await.is(FailedOpen, 1);
    connections.wait_for(|count| *count >= 4).await.unwrap();

    assert!(!app.dedup.is_connected());
    assert!(recorder.handle().render().contains("dedup_redis_connected 0"));
    let log = log::take();
    assert_eq!(log.matches("needs Redis 7.0 or later").count(), 1, "{log}");
}

#[tokio::test]
async fn a_response_is_stored_without_a_script_where_redis_can_compare_and_set() {
    let fleet = Fleet::start().await;
    let try_if_equal = "return redis.pcall('SET', 'absent', 'b', 'IFEQ', 'a') == false";
    let has_if_equal: bool = fleet.redis.query(&["EVAL", try_if_equal, "0"]).await;
    fleet.redis.query::<()>(&["CONFIG", "RESETSTAT"]).await;

    fleet.instance().send(pay(KEY)).await.is(Ran, 1);
    let statistics: String = fleet.redis.query(&["INFO", "commandstats"]).await;
    assert_eq!(statistics.contains("cmdstat_eval"), !has_if_equal, "{statistics}");
}
