//! From start-up to a clean shutdown.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Context;
use redis::Cmd;
use sd_notify::NotifyState;
use tokio::signal::unix::{SignalKind, signal};

use super::{features, listener, routes, telemetry, upkeep};
use crate::dedup::{Dedup, Options};
use crate::server::features::hosting;
use crate::server::league::keys::ADDRESS;
use crate::server::league::{League, opening};
use crate::server::store::{Attached, DataSettings, Purpose, secret};
use crate::server::web::cookies::Cookies;
use crate::server::web::limits::Limits;
use crate::server::web::settings::Settings;
use crate::server::web::state::{App, Shared};
use crate::server::web::{address, events};

pub(crate) async fn serve(data: &DataSettings, settings: Settings) -> anyhow::Result<()> {
    // The usual soft limit, 256 or 1,024, is less than a large league's connections.
    let _ = rlimit::increase_nofile_limit(1 << 16);
    let mut redis = Attached::new(data, Purpose::Serve { share: settings.share_port }).await?;
    let served = serve_with(&mut redis, data, settings).await;
    redis.detach().await;
    served
}

async fn serve_with(redis: &mut Attached, data: &DataSettings, settings: Settings) -> anyhow::Result<()> {
    let listener =
        listener::bind(SocketAddr::new(settings.bind, settings.port), settings.share_port, "--port")?;
    let metrics = settings.metrics_port.map(|port| SocketAddr::new(settings.metrics_bind, port));
    let metrics = metrics.map(telemetry::start_metrics).transpose()?;
    let schema = features::schema();
    let league = opening::open_or_create(&redis.store, &schema, data).await?;

    let dedup_url = match settings.dedup_redis_url.clone().filter(|url| !url.is_empty()) {
        Some(url) => url,
        None => redis.provide_for_dedup(data).await?,
    };
    let app: App = Arc::new(Shared {
        data: data.clone(),
        store: redis.store.clone(),
        dedup: Dedup::with_options(&dedup_url, Options::default().strict_keys())
            .context("DEDUP_REDIS_URL is not valid")?,
        cookies: Cookies::new(league.id.clone()),
        events: Default::default(),
        schema,
        limits: Limits::new(settings.limit_factor),
        hashers: Default::default(),
        solvers: Default::default(),
        listens_at: listener.local_addr()?,
        instance: secret::token()[..6].to_owned(),
        settings,
    });
    let router = routes::router(&app)?;
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    announce(&app, &league, metrics).await?;
    // `systemctl start` waits for this. Without systemd it does nothing.
    if let Err(error) = sd_notify::notify(&[NotifyState::Ready]) {
        tracing::warn!(%error, "cannot tell systemd that the league is open");
    }

    tokio::spawn({
        let app = app.clone();
        async move { app.limits.keep_tidy().await }
    });
    let subscription = tokio::spawn(events::listen(app.clone()));
    // A proxy speaks for many, so its connections are not limited.
    let admit = |address| match app.settings.is_proxy(&address) {
        true => Some(None),
        false => app.limits.connections.open(address).map(Some),
    };
    let upkeep = upkeep::start(&app);
    let mut outcome = Ok(());
    listener::serve(listener, router, admit, async {
        tokio::select! {
            _ = interrupt.recv() => (),
            _ = terminate.recv() => (),
            failure = redis.failure(data) => outcome = Err(failure),
        }
        tracing::info!("shutting down");
        // This ends the event streams, which would otherwise hold the shutdown up.
        subscription.abort();
        _ = subscription.await;
        app.events.unsubscribed();
    })
    .await;
    drop(upkeep);
    outcome?;
    if let Err(error) = app.dedup.drain(listener::GRACE).await {
        tracing::warn!(%error, "stopping with dedup work left");
    }
    Ok(())
}

async fn announce(app: &App, league: &League, metrics: Option<SocketAddr>) -> anyhow::Result<()> {
    let local = app.listens_at;
    let address = address::current(&app.settings, local);
    tracing::info!(%local, instance = app.instance, "listening");
    app.store.query::<()>(&Cmd::set(ADDRESS.name(), &address)).await.context("cannot write to Redis")?;

    let mut lines = vec![format!("SolveOnce is at {address}")];
    if address != format!("http://{local}") {
        lines.push(format!("It listens on {local}"));
    }
    if address.starts_with("http:") && !local.ip().is_loopback() {
        lines.push("Plain HTTP is unencrypted: anyone on this network can read passwords. An HTTPS proxy prevents that.".into());
    }
    lines.extend(hosting::role::offer(&app.store, league, &address).await?);
    lines.extend(metrics.map(|address| format!("Metrics are at http://{address}/metrics")));
    println!("{}", lines.join("\n"));
    Ok(())
}
