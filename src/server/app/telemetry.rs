//! Logs and metrics.

use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use metrics_exporter_prometheus::PrometheusBuilder;
use tracing_subscriber::EnvFilter;

use crate::server::app::listener;
use crate::server::web::settings::LogFormat;

const BUCKETS: [f64; 12] = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0];
const UPKEEP: Duration = Duration::from_secs(5);

/// Logs go to standard error; standard output is for what the person at the terminal asked for.
pub(crate) fn start_logs(format: LogFormat, default_level: &str) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(default_level));
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    match format {
        LogFormat::Text => logs.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
    }
}

/// Serves `/metrics` until the process ends. Returns where.
pub(crate) fn start_metrics(address: SocketAddr) -> anyhow::Result<SocketAddr> {
    let listener = listener::bind(address, false, "--metrics-port")?;
    let address = listener.local_addr()?;
    let metrics = PrometheusBuilder::new().set_buckets(&BUCKETS)?.install_recorder()?;
    let scraped = metrics.clone();
    let router = Router::new().route("/metrics", get(move || std::future::ready(scraped.render())));
    tokio::spawn(listener::serve(listener, router, |_| Some(()), std::future::pending()));
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP).await;
            metrics.run_upkeep();
        }
    });
    Ok(address)
}
