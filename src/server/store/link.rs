//! One connection to Redis that many requests use at once.

use std::io;

use redis::aio::{ConnectionLike, MultiplexedConnection};
use redis::{AsyncConnectionConfig, Client, Cmd, Pipeline, RedisError, RedisResult, Value};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use crate::resp::{self, ReplyReader, Stream};

/// How many waiting requests go out in one write at most.
const REQUESTS_PER_WRITE: usize = 256;

/// It has no timeouts, and does not connect again. [`Store`](super::Store) sees to both.
pub(super) enum Link {
    /// A task of ours, so that replies go through the quicker reader of [`resp`]. Dropping this ends the task.
    Plain {
        requests: mpsc::UnboundedSender<Request>,
        _task: JoinSet<()>,
    },
    Tls(MultiplexedConnection),
}

pub(super) struct Request {
    packed: Vec<u8>,
    awaited: Awaited,
}

/// How many replies a request gets, and where they go.
struct Awaited {
    count: usize,
    caller: oneshot::Sender<RedisResult<Vec<Value>>>,
}

impl Link {
    pub async fn open(client: &Client) -> RedisResult<Self> {
        // Whatever Redis refuses a connection with, such as too many clients, it is no fault of the request.
        let connected = resp::connect(client.get_connection_info()).await;
        let as_outage = |error: RedisError| match error.code() {
            Some("ERR") => io::Error::other(error.to_string()).into(),
            _ => error,
        };
        let Some(stream) = connected.map_err(as_outage)? else {
            let config = AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
            return Ok(Self::Tls(client.get_multiplexed_async_connection_with_config(&config).await?));
        };
        let ((requests, queue), mut task) = (mpsc::unbounded_channel(), JoinSet::new());
        task.spawn(exchange(stream, queue));
        Ok(Self::Plain { requests, _task: task })
    }

    /// An error that Redis answers with is a value here.
    pub async fn command(&self, command: &Cmd) -> RedisResult<Value> {
        match self {
            Self::Plain { requests, .. } => {
                Ok(ask(requests, command.get_packed_command(), 1).await?.remove(0))
            }
            Self::Tls(connection) => connection.clone().req_packed_command(command).await,
        }
    }

    /// Returns `count` replies. The `skipped` ones before them are those with which a transaction is queued.
    pub async fn commands(
        &self,
        pipeline: &Pipeline,
        skipped: usize,
        count: usize,
    ) -> RedisResult<Vec<Value>> {
        match self {
            Self::Plain { requests, .. } => {
                let mut replies = ask(requests, pipeline.get_packed_pipeline(), skipped + count).await?;
                replies.drain(..skipped).try_for_each(|reply| reply.extract_error().map(drop))?;
                Ok(replies)
            }
            Self::Tls(connection) => connection.clone().req_packed_commands(pipeline, skipped, count).await,
        }
    }
}

async fn ask(
    requests: &mpsc::UnboundedSender<Request>,
    packed: Vec<u8>,
    count: usize,
) -> RedisResult<Vec<Value>> {
    let (caller, replies) = oneshot::channel();
    // If the task has ended, or ends before the replies, it drops the request.
    _ = requests.send(Request { packed, awaited: Awaited { count, caller } });
    replies.await.map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe))?
}

/// Writes and reads at the same time, until either fails.
async fn exchange(stream: Box<dyn Stream>, requests: mpsc::UnboundedReceiver<Request>) {
    let ((reading, writing), (sent, awaited)) = (tokio::io::split(stream), mpsc::unbounded_channel());
    tokio::select! {
        _ = write_requests(writing, requests, sent) => (),
        _ = read_replies(reading, awaited) => (),
    }
}

async fn write_requests(
    mut stream: impl AsyncWrite + Unpin,
    mut requests: mpsc::UnboundedReceiver<Request>,
    sent: mpsc::UnboundedSender<Awaited>,
) -> io::Result<()> {
    let (mut batch, mut bytes) = (Vec::new(), Vec::new());
    while requests.recv_many(&mut batch, REQUESTS_PER_WRITE).await > 0 {
        bytes.clear();
        for Request { packed, awaited } in batch.drain(..) {
            bytes.extend_from_slice(&packed);
            _ = sent.send(awaited);
        }
        stream.write_all(&bytes).await?;
    }
    Ok(())
}

/// Redis answers in the order in which it was asked.
async fn read_replies(
    mut stream: impl AsyncRead + Unpin,
    mut awaited: mpsc::UnboundedReceiver<Awaited>,
) -> io::Result<()> {
    let mut reader = ReplyReader::default();
    loop {
        reader.wait(&mut stream).await?;
        // Redis speaks unasked only to say why it closes the connection.
        let Ok(Awaited { count, caller }) = awaited.try_recv() else { return Ok(()) };
        let replies = reader.read(&mut stream, count, || ()).await;
        let is_out_of_step = replies.is_err();
        _ = caller.send(replies);
        if is_out_of_step {
            return Ok(());
        }
    }
}
