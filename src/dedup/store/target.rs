//! From a URL to a connection, for one server, a Sentinel group or a cluster.

use std::panic;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, pending, try_join_all};
use redis::aio::{ConnectionLike, MultiplexedConnection};
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::io::tcp::TcpSettings;
use redis::sentinel::{SentinelClient, SentinelClientBuilder, SentinelServerType};
use redis::{
    AsyncConnectionConfig, Client, ConnectionInfo, ErrorKind, IntoConnectionInfo, RedisError, RedisResult,
    TlsCertificates, TlsMode, Value,
};
use tokio::task::coop::unconstrained;

use super::progress::Progress;
use super::socket::Socket;
use super::wire::{Argument, Commands, to_cmd};

/// How often the Sentinels are asked whether the primary has changed.
const SENTINEL_PAUSE: Duration = Duration::from_secs(1);

pub(super) enum RedisTarget {
    Server(Box<Client>),
    Sentinel(Box<SentinelGroup>),
    Cluster(Box<ClusterClient>),
}

pub(super) struct SentinelGroup {
    sentinels: Vec<ConnectionInfo>,
    name: String,
    /// Has the primary's credentials and database, but not its address.
    primary: ConnectionInfo,
    certificates: Option<TlsCertificates>,
}

pub(super) struct RedisConnection {
    kind: ConnectionKind,
    /// Resolves when the Sentinels name another primary. The old one takes writes for a while yet.
    pub demoted: BoxFuture<'static, ()>,
}

enum ConnectionKind {
    Plain(Socket),
    Tls(MultiplexedConnection),
    Cluster(ClusterConnection),
}

impl RedisTarget {
    pub fn parse(url: &str, certificates: &TlsCertificates) -> RedisResult<Self> {
        let (scheme, rest) = url.split_once("://").unwrap_or((url, ""));
        let (transport, topology) = scheme.split_once('+').unwrap_or((scheme, ""));
        let certificates = matches!(transport, "rediss" | "valkeys").then(|| certificates.clone());
        if certificates.is_some() {
            require_tls_provider()?;
        }
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (credentials, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
        let nodes = |credentials: &str, db: &str| {
            let node = |host| format!("{transport}://{credentials}@{host}/{db}").into_connection_info();
            hosts.split(',').map(node).collect::<RedisResult<Vec<_>>>()
        };
        match topology {
            "cluster" => {
                // The connection task has its own timeout, and reconnects when these retries have not helped.
                let mut builder =
                    ClusterClient::builder(nodes(credentials, path)?).tcp_settings(no_delay()).retries(3);
                if let Some(certificates) = certificates {
                    builder = builder.certs(certificates);
                }
                Ok(Self::Cluster(Box::new(builder.build()?)))
            }
            "sentinel" => {
                let (name, db) = path.split_once('/').unwrap_or((path, ""));
                if name.is_empty() {
                    return Err(invalid("a Sentinel URL names its primary after the hosts"));
                }
                let sentinels = nodes(&sentinel_credentials(query)?, "")?;
                let primary = nodes(credentials, db)?.swap_remove(0);
                let group = SentinelGroup { sentinels, name: name.to_owned(), primary, certificates };
                group.client()?;
                Ok(Self::Sentinel(Box::new(group)))
            }
            _ => {
                let info = url.into_connection_info()?.set_tcp_settings(no_delay());
                Ok(Self::Server(Box::new(match certificates {
                    Some(certificates) => Client::build_with_tls(info, certificates)?,
                    None => Client::open(info)?,
                })))
            }
        }
    }

    pub fn is_cluster(&self) -> bool {
        matches!(self, Self::Cluster(_))
    }

    /// Connects, and proves that Redis answers: a frozen one still accepts connections.
    pub async fn connect(&self) -> RedisResult<RedisConnection> {
        let (kind, demoted) = match self {
            Self::Server(client) => (connect_to(client).await?, pending().boxed()),
            Self::Cluster(client) => {
                (ConnectionKind::Cluster(client.get_async_connection().await?), pending().boxed())
            }
            Self::Sentinel(group) => {
                let mut sentinels = group.client()?;
                let primary = sentinels.async_get_client().await?;
                (connect_to(&primary).await?, demotion(sentinels, primary).boxed())
            }
        };
        let mut connection = RedisConnection { kind, demoted };
        let mut ping = Commands::default();
        ping.push([Argument::Data(b"PING")]);
        for reply in connection.send(&ping, &Progress::default()).await? {
            reply.extract_error()?;
        }
        Ok(connection)
    }
}

impl SentinelGroup {
    fn client(&self) -> RedisResult<SentinelClient> {
        let addresses = self.sentinels.iter().map(|sentinel| sentinel.addr().clone());
        let (sentinel, primary) = (self.sentinels[0].redis_settings(), self.primary.redis_settings());
        let mut builder = SentinelClientBuilder::new(addresses, &self.name, SentinelServerType::Master)?
            .set_client_to_redis_db(primary.db())
            .set_client_to_redis_tcp_settings(no_delay());
        if let Some(username) = sentinel.username() {
            builder = builder.set_client_to_sentinel_username(username);
        }
        if let Some(password) = sentinel.password() {
            builder = builder.set_client_to_sentinel_password(password);
        }
        if let Some(username) = primary.username() {
            builder = builder.set_client_to_redis_username(username);
        }
        if let Some(password) = primary.password() {
            builder = builder.set_client_to_redis_password(password);
        }
        if let Some(certificates) = &self.certificates {
            builder = builder
                .set_client_to_redis_tls_mode(TlsMode::Secure)
                .set_client_to_redis_certificates(certificates.clone())
                .set_client_to_sentinel_certificates(certificates.clone());
        }
        builder.build()
    }
}

impl RedisConnection {
    /// One reply per command. A command that Redis refuses has an error as its reply.
    pub async fn send(&mut self, commands: &Commands<'_>, progress: &Progress) -> RedisResult<Vec<Value>> {
        let replies = match &mut self.kind {
            _ if commands.len() == 0 => Vec::new(),
            ConnectionKind::Plain(socket) => socket.send(commands, progress).await?,
            ConnectionKind::Tls(connection) => send_each(connection, commands, progress).await?,
            ConnectionKind::Cluster(connection) => send_each(connection, commands, progress).await?,
        };
        if replies
            .iter()
            .any(|reply| matches!(reply, Value::ServerError(error) if error.code() == "READONLY"))
        {
            return Err(invalid("the server is a replica"));
        }
        Ok(replies)
    }
}

/// Sends the commands together but awaits them one by one, because redis-rs reports nothing about a pipeline
/// until its last reply has come.
async fn send_each(
    connection: &(impl ConnectionLike + Clone),
    commands: &Commands<'_>,
    progress: &Progress,
) -> RedisResult<Vec<Value>> {
    let commands: Vec<_> = commands.iter().map(to_cmd).collect();
    let replies = commands.iter().map(|command| {
        let mut connection = connection.clone();
        async move {
            let reply = connection.req_packed_command(command).await.or_else(as_reply);
            progress.note_reply();
            reply
        }
    });
    // If tokio made this task yield halfway, the remaining commands could be queued in another order.
    unconstrained(try_join_all(replies)).await
}

/// rustls panics at the first connection if it has no provider or two, and has no other way to ask.
#[allow(deprecated, reason = "this is the call that redis-rs makes")]
fn require_tls_provider() -> RedisResult<()> {
    match panic::catch_unwind(rustls::ClientConfig::builder) {
        Ok(_) => Ok(()),
        Err(_) => Err(invalid(
            "TLS needs one rustls provider: enable solveonce's `tls-ring` feature, \
             or call `CryptoProvider::install_default` first",
        )),
    }
}

fn as_reply(error: RedisError) -> RedisResult<Value> {
    let refusal = error.clone().into_server_errors().and_then(|errors| Some(errors.first()?.1.clone()));
    refusal.map(Value::ServerError).ok_or(error)
}

async fn connect_to(client: &Client) -> RedisResult<ConnectionKind> {
    if let Some(socket) = Socket::connect(client.get_connection_info()).await? {
        return Ok(ConnectionKind::Plain(socket));
    }
    let config = AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
    client.get_multiplexed_async_connection_with_config(&config).await.map(ConnectionKind::Tls)
}

async fn demotion(mut sentinels: SentinelClient, primary: Client) {
    let has_moved =
        |named: Client| named.get_connection_info().addr() != primary.get_connection_info().addr();
    loop {
        tokio::time::sleep(SENTINEL_PAUSE).await;
        if sentinels.async_get_client().await.is_ok_and(has_moved) {
            return;
        }
    }
}

/// The Sentinels' own `username:password`, still percent-encoded.
fn sentinel_credentials(query: &str) -> RedisResult<String> {
    let (mut username, mut password) = ("", "");
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some(("sentinel_username", value)) => username = value,
            Some(("sentinel_password", value)) => password = value,
            _ => return Err(invalid("a Sentinel URL takes only sentinel_username and sentinel_password")),
        }
    }
    Ok(format!("{username}:{password}"))
}

fn no_delay() -> TcpSettings {
    TcpSettings::default().set_nodelay(true)
}

fn invalid(reason: &'static str) -> RedisError {
    (ErrorKind::InvalidClientConfig, reason).into()
}
