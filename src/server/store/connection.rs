//! The connection to the league's Redis.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use redis::aio::{ConnectionLike, PubSubStream};
use redis::io::tcp::TcpSettings;
use redis::io::tcp::socket2::TcpKeepalive;
use redis::{Client, Cmd, FromRedisValue, IntoConnectionInfo, Pipeline, RedisFuture, RedisResult, Value};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::guard::Guard;
use super::health::Health;
use super::high_water::HighWaterMark;
use super::link::Link;

/// How long a command may take before the request is answered with 503.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(2);
/// How long connecting may take, and so how long each later request waits for a frozen server.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
/// The pause between TCP probes. A subscription sends nothing, so only these show that its server is gone.
const KEEPALIVE: Duration = Duration::from_secs(5);

/// One shared connection, made when it is needed and replaced when it fails.
///
/// The connection manager of redis-rs is not used. It would make commands wait through a whole
/// reconnection, and would keep using a connection that has timed out.
#[derive(Clone)]
pub(crate) struct Store {
    client: Arc<Client>,
    connection: Arc<Mutex<Option<Arc<Connection>>>>,
    guard: Arc<Guard>,
    /// Whether this handle's commands may change a record. They then raise the high-water mark of an outside
    /// Redis, and are confirmed in the log of a private one.
    is_marking: bool,
}

struct Connection {
    link: Link,
    broken: AtomicBool,
}

impl Store {
    pub fn new(url: &str) -> RedisResult<Self> {
        Self::guarded(url, Guard::default())
    }

    pub(super) fn guarded(url: &str, guard: Guard) -> RedisResult<Self> {
        let keepalive = TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE);
        let tcp = TcpSettings::default().set_nodelay(true).set_keepalive(keepalive);
        let info = url.into_connection_info()?.set_tcp_settings(tcp);
        let client = Arc::new(Client::open(info)?);
        Ok(Self { client, connection: Arc::default(), guard: Arc::new(guard), is_marking: false })
    }

    pub fn health(&self) -> &Health {
        &self.guard.health
    }

    /// The name under which it signs in to Redis.
    pub(super) fn user(&self) -> &str {
        self.client.get_connection_info().redis_settings().username().unwrap_or("default")
    }

    /// From now on, closes the league if Redis comes back with less than this has seen.
    pub async fn keep_high_water_mark(&self) -> RedisResult<()> {
        self.guard.high_water.get_or_init(HighWaterMark::default);
        self.marking().query(&redis::cmd("PING")).await
    }

    /// The same store on a new connection. Redis can then fill one connection while the app empties another.
    pub fn with_own_connection(&self) -> Self {
        Self { connection: Arc::default(), ..self.clone() }
    }

    pub(super) fn marking(&self) -> Self {
        Self { is_marking: true, ..self.clone() }
    }

    pub async fn query<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        command.query_async(&mut self.clone()).await
    }

    /// Sends many commands in one round trip.
    pub async fn batch<T: FromRedisValue>(&self, pipeline: &Pipeline) -> RedisResult<T> {
        if pipeline.is_empty() {
            return Ok(T::from_redis_value(Value::Array(vec![]))?);
        }
        pipeline.query_async(&mut self.clone()).await
    }

    /// The messages of a channel, on a connection of their own. The stream ends when that does.
    pub async fn subscribe(&self, channel: &str) -> RedisResult<PubSubStream> {
        let subscribe = async {
            let mut connection = self.client.get_async_pubsub().await?;
            connection.subscribe(channel).await?;
            Ok(connection.into_on_message())
        };
        timeout(COMMAND_TIMEOUT, subscribe).await.map_err(io::Error::from)?
    }

    async fn send<T, F>(&self, request: impl Fn(Arc<Connection>) -> F) -> RedisResult<T>
    where
        F: Future<Output = RedisResult<T>>,
    {
        match self.send_once(&request).await {
            // The connection may be one that a restarted server never knew. Sending again is safe,
            // since every write tolerates running twice.
            Err(error) if error.is_connection_dropped() => self.send_once(&request).await,
            result => result,
        }
    }

    async fn send_once<T, F>(&self, request: impl Fn(Arc<Connection>) -> F) -> RedisResult<T>
    where
        F: Future<Output = RedisResult<T>>,
    {
        self.guard.before_command()?;
        let timed_out = |elapsed| Err(io::Error::from(elapsed).into());
        let connection = timeout(CONNECT_TIMEOUT, self.connect()).await.map_err(io::Error::from)??;
        let result = timeout(COMMAND_TIMEOUT, request(connection.clone())).await.unwrap_or_else(timed_out);
        if result.as_ref().is_err_and(|error| error.is_io_error() || error.code() == Some("READONLY")) {
            connection.broken.store(true, Ordering::Relaxed);
        } else {
            self.guard.after_reply(self.is_marking)?;
        }
        result
    }

    async fn connect(&self) -> RedisResult<Arc<Connection>> {
        let mut current = self.connection.lock().await;
        if let Some(connection) = current.as_ref().filter(|current| !current.broken.load(Ordering::Relaxed)) {
            return Ok(connection.clone());
        }
        let link = Link::open(&self.client).await?;
        if let Some(mark) = self.guard.high_water.get() {
            mark.compare(&link).await?;
        }
        Ok(current.insert(Arc::new(Connection { link, broken: AtomicBool::new(false) })).clone())
    }
}

impl ConnectionLike for Store {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        let mark = self.guard.high_water.get().filter(|_| self.is_marking);
        Box::pin(self.send(move |connection| async move {
            let reply = match mark {
                Some(mark) => mark.send(&connection.link, command).await?,
                None => connection.link.command(command).await?,
            };
            reply.extract_error()
        }))
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        pipeline: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        Box::pin(
            self.send(
                move |connection| async move { connection.link.commands(pipeline, offset, count).await },
            ),
        )
    }

    fn get_db(&self) -> i64 {
        self.client.get_connection_info().redis_settings().db()
    }
}
