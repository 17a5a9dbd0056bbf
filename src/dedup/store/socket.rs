//! A plain connection that the connection task writes to and reads from.
//!
//! redis-rs runs each connection in a task of its own. With one batch out at a time that task has nothing
//! to multiplex, and the two extra hand-overs per round trip make tokio wake a second thread. With redis-rs
//! a request takes 21% more instructions in the benchmark's `new-1` case, before any time in the kernel.

use std::io;

use redis::{ConnectionAddr, ConnectionInfo, Pipeline, RedisResult, Value};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::progress::Progress;

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Speaks RESP2. After an error or a cancelled call it is out of step, and must be dropped.
pub(super) struct Socket {
    stream: BufReader<Box<dyn Stream>>,
    line: Vec<u8>,
}

impl Socket {
    /// Connects and signs in. `None` means that the address needs more than a socket, as TLS does.
    pub async fn connect(info: &ConnectionInfo) -> RedisResult<Option<Self>> {
        let mut socket = match info.addr() {
            ConnectionAddr::Tcp(host, port) => {
                let stream = TcpStream::connect((host.as_str(), *port)).await?;
                stream.set_nodelay(true)?;
                Self::new(stream)
            }
            #[cfg(unix)]
            ConnectionAddr::Unix(path) => Self::new(tokio::net::UnixStream::connect(path).await?),
            _ => return Ok(None),
        };
        let (settings, mut greeting) = (info.redis_settings(), Pipeline::new());
        if let Some(password) = settings.password() {
            greeting.cmd("AUTH").arg(settings.username()).arg(password);
        }
        if settings.db() != 0 {
            greeting.cmd("SELECT").arg(settings.db());
        }
        Value::Array(socket.send(&greeting, &Progress::default()).await?).extract_error()?;
        Ok(Some(socket))
    }

    fn new(stream: impl Stream + 'static) -> Self {
        Self { stream: BufReader::with_capacity(64 << 10, Box::new(stream)), line: Vec::new() }
    }

    pub async fn send(&mut self, pipeline: &Pipeline, progress: &Progress) -> RedisResult<Vec<Value>> {
        self.stream.write_all(&pipeline.get_packed_pipeline()).await?;
        self.read_values(pipeline.len(), progress).await
    }

    async fn read_values(&mut self, count: usize, progress: &Progress) -> RedisResult<Vec<Value>> {
        let mut values = Vec::new();
        for _ in 0..count {
            self.line.clear();
            self.stream.read_until(b'\n', &mut self.line).await?;
            values.push(match &self.line[..] {
                b"$-1\r\n" => Value::Nil,
                b"+OK\r\n" => Value::Okay,
                [b'$', digits @ .., b'\r', b'\n'] => self.read_bytes(parse_length(digits)?).await?,
                [b'*', digits @ .., b'\r', b'\n'] => {
                    Value::Array(Box::pin(self.read_values(parse_length(digits)?, progress)).await?)
                }
                [.., b'\n'] => redis::parse_redis_value(&self.line)?,
                _ => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
            });
            progress.note_reply();
        }
        Ok(values)
    }

    async fn read_bytes(&mut self, length: usize) -> io::Result<Value> {
        let mut bytes = vec![0; length];
        self.stream.read_exact(&mut bytes).await?;
        self.stream.read_exact(&mut [0; 2]).await?;
        Ok(Value::BulkString(bytes))
    }
}

fn parse_length(digits: &[u8]) -> io::Result<usize> {
    let length = str::from_utf8(digits).ok().and_then(|digits| digits.parse::<u32>().ok());
    length.map(|length| length as usize).ok_or(io::ErrorKind::InvalidData.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPLIES: &[u8] = b"+OK\r\n$-1\r\n*2\r\n$4\r\n\r\n\0\xff\r\n:-1\r\n-OOM full\r\n$0\r\n\r\n";

    /// Reads five replies from `bytes`, which arrive one at a time.
    async fn read(bytes: &[u8]) -> RedisResult<Vec<Value>> {
        let (near, mut far) = tokio::io::duplex(1);
        let write = async move { far.write_all(bytes).await };
        tokio::join!(write, async move { Socket::new(near).read_values(5, &Progress::default()).await }).1
    }

    #[tokio::test]
    async fn replies_are_read_as_redis_rs_reads_them() {
        let expected = redis::parse_redis_value(&[b"*5\r\n", REPLIES].concat()).unwrap();
        assert_eq!(Value::Array(read(REPLIES).await.unwrap()), expected);
    }

    #[tokio::test]
    async fn replies_that_break_off_or_are_not_resp_are_an_error() {
        let cut = (0..REPLIES.len()).map(|length| &REPLIES[..length]);
        for bytes in cut.chain([&b"HTTP/1.1 400 Bad Request\r\n"[..], b"$99999999999999\r\n"]) {
            assert!(read(bytes).await.is_err());
        }
    }
}
