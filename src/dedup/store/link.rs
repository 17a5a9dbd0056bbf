//! The task that owns the connection: it sends one batch at a time, and notices when Redis is away.
//!
//! Commands gather while a batch is out, so a busy instance shares each round trip between many requests
//! and an idle one waits for nothing. The batch has the only timer.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use redis::{RedisError, RedisResult, Value};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};

use super::batch::{Batch, Command};
use super::target::{Connection, Target};

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);
/// Nobody waits for a reconnection, so it may take the time that TLS or a silent Sentinel needs.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const COMPLAINT_PAUSE: Duration = Duration::from_secs(10);

pub(super) struct Link {
    pub target: Target,
    pub commands: UnboundedReceiver<Command>,
    pub batch: Batch,
    pub timeout: Duration,
    pub connected: Arc<AtomicBool>,
}

impl Link {
    pub async fn run(mut self) {
        let mut connection = within(self.timeout, self.target.connect()).await;
        loop {
            let served = match connection {
                Ok(connection) => self.serve(connection).await,
                Err(error) => Err(error),
            };
            let Err(error) = served else { return };
            self.set_connected(false);
            tracing::warn!(%error, "the dedup layer cannot reach Redis");
            self.batch.answer(Vec::new(), false);
            connection = tokio::select! {
                connection = reconnect(&self.target, self.timeout) => Ok(connection),
                // Meanwhile every command fails at once.
                () = async { while self.commands.recv().await.is_some() {} } => return,
            };
            tracing::info!("the dedup layer has reached Redis again");
        }
    }

    /// Sends batches until Redis fails or the last handle is dropped.
    async fn serve(&mut self, mut connection: Connection) -> RedisResult<()> {
        self.set_connected(true);
        let clustered = self.target.is_cluster();
        let mut complained: Option<Instant> = None;
        loop {
            let first = tokio::select! {
                biased;
                () = &mut connection.demoted => {
                    connection = within(self.timeout, self.target.connect()).await?;
                    continue;
                }
                command = self.commands.recv() => command,
            };
            let Some(first) = first else { return Ok(()) };
            self.batch.push(first);
            while !self.batch.is_full()
                && let Ok(command) = self.commands.try_recv()
            {
                self.batch.push(command);
            }
            let replies = within(self.timeout, self.exchange(&mut connection, clustered)).await?;
            if let Some(Value::ServerError(error)) =
                replies.iter().find(|reply| matches!(reply, Value::ServerError(_)))
                && complained.is_none_or(|last| last.elapsed() > COMPLAINT_PAUSE)
            {
                complained = Some(Instant::now());
                // The code alone, since the text of an error can quote a command's arguments.
                tracing::warn!(code = error.code(), "Redis refuses the dedup layer's commands");
            }
            self.batch.answer(replies, clustered);
        }
    }

    /// A connection that broke while it was idle says nothing about Redis, so a new one gets a try.
    async fn exchange(&mut self, connection: &mut Connection, clustered: bool) -> RedisResult<Vec<Value>> {
        if let Ok(replies) = connection.send(&self.batch.encode(clustered)).await {
            return Ok(replies);
        }
        *connection = self.target.connect().await?;
        connection.send(&self.batch.encode(clustered)).await
    }

    fn set_connected(&self, connected: bool) {
        self.connected.store(connected, Ordering::Relaxed);
        metrics::gauge!("dedup_redis_connected").set(u8::from(connected));
    }
}

async fn reconnect(target: &Target, timeout: Duration) -> Connection {
    loop {
        if let Ok(connection) = within(RECONNECT_TIMEOUT.max(timeout), target.connect()).await {
            return connection;
        }
        sleep(RECONNECT_PAUSE).await;
    }
}

async fn within<T>(limit: Duration, work: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
    timeout(limit, work).await.map_err(|_| RedisError::from(io::Error::from(io::ErrorKind::TimedOut)))?
}
