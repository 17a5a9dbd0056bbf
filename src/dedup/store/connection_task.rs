//! The task that owns the connection: it sends one batch at a time, and notices when Redis is down.
//!
//! Commands gather while a batch is out, so a busy instance shares each round trip between many requests
//! and an idle one waits for nothing. Only the batch has a timer, so no request needs one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use redis::{ErrorKind, RedisError, RedisResult, Value};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::sleep;

use super::batch::Batch;
use super::command::{Encoder, StoreCommand};
use super::progress::{Progress, within};
use super::target::{RedisConnection, RedisTarget};
use super::wire::Commands;

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);
/// Nobody waits for a reconnection, so it may take the time that TLS or a silent Sentinel needs.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const LONGEST_GATHERING: Duration = Duration::from_micros(200);
const REFUSAL_LOG_PAUSE: Duration = Duration::from_secs(10);
const TOO_OLD: &str = "Redis is older than 7.0";

pub(super) struct ConnectionTask {
    pub target: RedisTarget,
    pub encoder: Encoder,
    pub timeout: Duration,
    pub connected: Arc<AtomicBool>,
}

impl ConnectionTask {
    pub async fn run(self, mut commands: UnboundedReceiver<StoreCommand>) {
        let mut session = within(self.timeout, self.open()).await;
        loop {
            let served = match session {
                Ok((connection, batch)) => self.serve(connection, batch, &mut commands).await,
                Err(error) => Err(error),
            };
            let Err(error) = served else { return };
            self.set_connected(false);
            log_outage(&error);
            session = tokio::select! {
                session = self.reopen(is_too_old(&error)) => Ok(session),
                // Meanwhile every command fails at once.
                () = async { while commands.recv().await.is_some() {} } => return,
            };
            tracing::info!("the dedup layer has reached Redis again");
        }
    }

    /// Connects, and learns what the server can do.
    async fn open(&self) -> RedisResult<(RedisConnection, Batch)> {
        let mut connection = self.target.connect().await?;
        let mut probes = Commands::default();
        probes.push(self.encoder.try_lock_syntax());
        probes.push(self.encoder.try_if_equal());
        let replies = connection.send(&probes, &Progress::default()).await?;
        if replies.first().is_some_and(is_syntax_error) {
            return Err((ErrorKind::Client, TOO_OLD).into());
        }
        let has_if_equal = replies.last() == Some(&Value::Nil);
        Ok((connection, Batch::new(self.target.is_cluster(), has_if_equal)))
    }

    /// Tries until it succeeds. The outage is already logged, but a Redis that is too old gets its own line.
    async fn reopen(&self, mut has_logged_too_old: bool) -> (RedisConnection, Batch) {
        loop {
            match within(RECONNECT_TIMEOUT.max(self.timeout), self.open()).await {
                Ok(session) => return session,
                Err(error) if is_too_old(&error) && !has_logged_too_old => {
                    has_logged_too_old = true;
                    log_outage(&error);
                }
                Err(_) => {}
            }
            sleep(RECONNECT_PAUSE).await;
        }
    }

    /// Sends batches until Redis fails or the last handle is dropped.
    async fn serve(
        &self,
        mut connection: RedisConnection,
        mut batch: Batch,
        commands: &mut UnboundedReceiver<StoreCommand>,
    ) -> RedisResult<()> {
        self.set_connected(true);
        let mut last_refusal_logged = None;
        let mut was_shared = false;
        loop {
            while batch.len() == 0 {
                tokio::select! {
                    biased;
                    () = &mut connection.demoted => connection = within(self.timeout, self.target.connect()).await?,
                    command = commands.recv() => match command {
                        Some(command) => batch.push(command),
                        None => return Ok(()),
                    },
                }
            }
            gather(&mut batch, commands, was_shared).await;
            was_shared = batch.len() > 1;
            let pipeline = batch.encode(&self.encoder);
            let progress = Progress::default();
            let exchange = self.exchange(&mut connection, &pipeline, &progress);
            let replies = progress.unless_silent_for(self.timeout, exchange).await?;
            log_refusals(&replies, &mut last_refusal_logged);
            batch.answer(replies);
        }
    }

    /// A connection that broke while it was idle says nothing about Redis, so the batch is sent again on a
    /// new one.
    async fn exchange(
        &self,
        connection: &mut RedisConnection,
        commands: &Commands<'_>,
        progress: &Progress,
    ) -> RedisResult<Vec<Value>> {
        if let Ok(replies) = connection.send(commands, progress).await {
            return Ok(replies);
        }
        *connection = Box::pin(self.target.connect()).await?;
        connection.send(commands, progress).await
    }

    fn set_connected(&self, connected: bool) {
        self.connected.store(connected, Ordering::Relaxed);
        metrics::gauge!("dedup_redis_connected").set(u8::from(connected));
    }
}

/// Adds the waiting commands to `batch`. When the instance is busy it also lets other tasks take a turn,
/// for as long as that brings more: a round trip's system calls cost more than a command does.
async fn gather(batch: &mut Batch, commands: &mut UnboundedReceiver<StoreCommand>, is_busy: bool) {
    let started = Instant::now();
    loop {
        while !batch.is_full()
            && let Ok(command) = commands.try_recv()
        {
            batch.push(command);
        }
        if !is_busy || batch.is_full() || started.elapsed() > LONGEST_GATHERING {
            return;
        }
        tokio::task::yield_now().await;
        if commands.is_empty() {
            return;
        }
    }
}

fn log_refusals(replies: &[Value], last: &mut Option<Instant>) {
    for reply in replies {
        if let Value::ServerError(error) = reply
            && last.is_none_or(|last| last.elapsed() > REFUSAL_LOG_PAUSE)
        {
            *last = Some(Instant::now());
            // Only the code is logged, since the text of an error can quote a command's arguments.
            tracing::warn!(code = error.code(), "Redis refuses the dedup layer's commands");
        }
    }
}

fn is_syntax_error(reply: &Value) -> bool {
    matches!(reply, Value::ServerError(error) if error.details() == Some("syntax error"))
}

fn is_too_old(error: &RedisError) -> bool {
    error.to_string().contains(TOO_OLD)
}

fn log_outage(error: &RedisError) {
    if is_too_old(error) {
        tracing::error!(
            "the dedup layer needs Redis 7.0 or later, and this server is older. \
             Until it is upgraded, the layer works as if Redis were down"
        );
    } else {
        tracing::warn!(%error, "the dedup layer cannot reach Redis");
    }
}
