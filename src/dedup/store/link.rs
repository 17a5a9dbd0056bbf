//! The task that owns the connection: it sends one batch at a time, and notices when Redis is away.
//!
//! Commands gather while a batch is out, so a busy instance shares each round trip between many requests
//! and an idle one waits for nothing. The batch has the only timer.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use redis::{Pipeline, RedisError, RedisResult, Value};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};

use super::batch::Batch;
use super::command::{Command, Encoder};
use super::target::{Connection, Target};

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);
/// Nobody waits for a reconnection, so it may take the time that TLS or a silent Sentinel needs.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const LONGEST_GATHERING: Duration = Duration::from_micros(200);
const COMPLAINT_PAUSE: Duration = Duration::from_secs(10);

pub(super) struct Link {
    pub target: Target,
    pub encoder: Encoder,
    pub timeout: Duration,
    pub connected: Arc<AtomicBool>,
}

impl Link {
    pub async fn run(self, mut commands: UnboundedReceiver<Command>) {
        let mut session = within(self.timeout, self.open()).await;
        loop {
            let served = match session {
                Ok((connection, batch)) => self.serve(connection, batch, &mut commands).await,
                Err(error) => Err(error),
            };
            let Err(error) = served else { return };
            self.set_connected(false);
            tracing::warn!(%error, "the dedup layer cannot reach Redis");
            session = tokio::select! {
                session = self.reopen() => Ok(session),
                // Meanwhile every command fails at once.
                () = async { while commands.recv().await.is_some() {} } => return,
            };
            tracing::info!("the dedup layer has reached Redis again");
        }
    }

    /// Connects, and learns what the server can do.
    async fn open(&self) -> RedisResult<(Connection, Batch)> {
        let mut connection = self.target.connect().await?;
        let reply = connection.send(Pipeline::new().add_command(self.encoder.try_if_equal())).await?;
        Ok((connection, Batch::new(self.target.is_cluster(), reply == [Value::Nil])))
    }

    async fn reopen(&self) -> (Connection, Batch) {
        loop {
            if let Ok(session) = within(RECONNECT_TIMEOUT.max(self.timeout), self.open()).await {
                return session;
            }
            sleep(RECONNECT_PAUSE).await;
        }
    }

    /// Sends batches until Redis fails or the last handle is dropped.
    async fn serve(
        &self,
        mut connection: Connection,
        mut batch: Batch,
        commands: &mut UnboundedReceiver<Command>,
    ) -> RedisResult<()> {
        self.set_connected(true);
        let mut complained = None;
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
            let replies = within(self.timeout, self.exchange(&mut connection, &pipeline)).await?;
            complain_of_errors(&replies, &mut complained);
            batch.answer(replies);
        }
    }

    /// A connection that broke while it was idle says nothing about Redis, so a new one gets a try.
    async fn exchange(&self, connection: &mut Connection, pipeline: &Pipeline) -> RedisResult<Vec<Value>> {
        if let Ok(replies) = connection.send(pipeline).await {
            return Ok(replies);
        }
        *connection = Box::pin(self.target.connect()).await?;
        connection.send(pipeline).await
    }

    fn set_connected(&self, connected: bool) {
        self.connected.store(connected, Ordering::Relaxed);
        metrics::gauge!("dedup_redis_connected").set(u8::from(connected));
    }
}

/// Adds the waiting commands to `batch`. When the instance is busy it also lets other tasks take a turn,
/// for as long as that brings more: a round trip's system calls cost more than a command does.
async fn gather(batch: &mut Batch, commands: &mut UnboundedReceiver<Command>, is_busy: bool) {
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

fn complain_of_errors(replies: &[Value], last: &mut Option<Instant>) {
    for reply in replies {
        if let Value::ServerError(error) = reply
            && last.is_none_or(|last| last.elapsed() > COMPLAINT_PAUSE)
        {
            *last = Some(Instant::now());
            // The code alone, since the text of an error can quote a command's arguments.
            tracing::warn!(code = error.code(), "Redis refuses the dedup layer's commands");
        }
    }
}

async fn within<T>(limit: Duration, work: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
    timeout(limit, work).await.map_err(|_| RedisError::from(io::Error::from(io::ErrorKind::TimedOut)))?
}
