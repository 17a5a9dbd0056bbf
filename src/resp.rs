//! A plain connection to Redis, and a reader of its replies. The dedup layer and the league's store both use them.
//!
//! The parser of redis-rs takes about 350 ns for each value in a reply. With it, the league's benchmark case
//! `GET /api/host/players` takes a third longer.

use std::{io, mem};

use bytes::{Buf, BytesMut};
use futures_util::future::select_ok;
use redis::io::tcp::socket2::SockRef;
use redis::{ConnectionAddr, ConnectionInfo, RedisResult, Value};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpStream, lookup_host};

/// The least room that is made for one read from the socket.
const READ_BYTES: usize = 64 << 10;
/// An array's stated length is believed this far before its values have arrived.
const VALUES_RESERVED: usize = 4096;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Connects and signs in. `None` means that the address needs more than a socket, as TLS does.
pub(crate) async fn connect(info: &ConnectionInfo) -> RedisResult<Option<Box<dyn Stream>>> {
    let mut stream: Box<dyn Stream> = match info.addr() {
        ConnectionAddr::Tcp(host, port) => {
            let stream = connect_to_any_address(host, *port).await?;
            stream.set_nodelay(true)?;
            if let Some(keepalive) = info.tcp_settings().keepalive() {
                SockRef::from(&stream).set_tcp_keepalive(keepalive)?;
            }
            Box::new(stream)
        }
        #[cfg(unix)]
        ConnectionAddr::Unix(path) => Box::new(tokio::net::UnixStream::connect(path).await?),
        _ => return Ok(None),
    };
    let (settings, mut greeting) = (info.redis_settings(), redis::pipe());
    if let Some(password) = settings.password() {
        greeting.cmd("AUTH").arg(settings.username()).arg(password);
    }
    if settings.db() != 0 {
        greeting.cmd("SELECT").arg(settings.db());
    }
    stream.write_all(&greeting.get_packed_pipeline()).await?;
    let replies = ReplyReader::default().read(&mut stream, greeting.len(), || ()).await?;
    Value::Array(replies).extract_error()?;
    Ok(Some(stream))
}

/// Tries all of a host's addresses at once, since one that drops packets would use up the caller's time.
async fn connect_to_any_address(host: &str, port: u16) -> io::Result<TcpStream> {
    let addresses = lookup_host((host, port)).await?;
    let attempts: Vec<_> = addresses.map(|address| Box::pin(TcpStream::connect(address))).collect();
    if attempts.is_empty() {
        return Err(io::ErrorKind::AddrNotAvailable.into());
    }
    Ok(select_ok(attempts).await?.0)
}

/// Reads RESP2. After an error or a cancelled `read` it is out of step, and its connection must be dropped.
#[derive(Default)]
pub(crate) struct ReplyReader {
    unread: BytesMut,
}

enum Item {
    Value(Value),
    /// The start of an array of so many values.
    Array(usize),
}

impl ReplyReader {
    /// Reads `count` replies, and calls `on_progress` for each value in them.
    pub async fn read(
        &mut self,
        stream: &mut (impl AsyncRead + Unpin),
        count: usize,
        on_progress: impl Fn(),
    ) -> RedisResult<Vec<Value>> {
        // The list that is being filled, with the length that it is to have, and the lists that it lies within.
        let (mut values, mut length) = (Vec::with_capacity(count), count);
        let mut enclosing = Vec::new();
        loop {
            if values.len() == length {
                let finished = values;
                let Some(outer) = enclosing.pop() else { return Ok(finished) };
                (values, length) = outer;
                values.push(Value::Array(finished));
                continue;
            }
            match self.take_item()? {
                Some(Item::Value(value)) => {
                    values.push(value);
                    on_progress();
                }
                Some(Item::Array(inner_length)) => {
                    let inner = Vec::with_capacity(inner_length.min(VALUES_RESERVED));
                    enclosing.push((mem::replace(&mut values, inner), length));
                    length = inner_length;
                }
                None => self.receive(stream).await?,
            }
        }
    }

    /// Waits until a reply has begun to arrive.
    #[cfg(feature = "ssr")]
    pub async fn wait(&mut self, stream: &mut (impl AsyncRead + Unpin)) -> io::Result<()> {
        if self.unread.is_empty() { self.receive(stream).await } else { Ok(()) }
    }

    async fn receive(&mut self, stream: &mut (impl AsyncRead + Unpin)) -> io::Result<()> {
        self.unread.reserve(READ_BYTES);
        match stream.read_buf(&mut self.unread).await? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(()),
        }
    }

    /// `None` until all of the next item has arrived.
    fn take_item(&mut self) -> RedisResult<Option<Item>> {
        let Some(newline) = memchr::memchr(b'\n', &self.unread) else { return Ok(None) };
        let (line, rest) = self.unread.split_at(newline + 1);
        let mut taken = line.len();
        let item = match line {
            b"$-1\r\n" | b"*-1\r\n" => Item::Value(Value::Nil),
            b"+OK\r\n" => Item::Value(Value::Okay),
            b"+QUEUED\r\n" => Item::Value(Value::SimpleString("QUEUED".into())),
            [b':', digits @ .., b'\r', b'\n'] => Item::Value(Value::Int(parse(digits)?)),
            [b'*', digits @ .., b'\r', b'\n'] => Item::Array(parse::<u32>(digits)? as usize),
            [b'$', digits @ .., b'\r', b'\n'] => {
                let length = parse::<u32>(digits)? as usize;
                let Some(with_line_end) = rest.get(..length + 2) else { return Ok(None) };
                taken += with_line_end.len();
                Item::Value(Value::BulkString(with_line_end[..length].to_vec()))
            }
            _ => Item::Value(redis::parse_redis_value(line)?),
        };
        self.unread.advance(taken);
        Ok(Some(item))
    }
}

fn parse<T: std::str::FromStr>(digits: &[u8]) -> io::Result<T> {
    let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| io::ErrorKind::InvalidData.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPLIES: &[u8] = b"+OK\r\n$-1\r\n*3\r\n$4\r\n\r\n\0\xff\r\n*2\r\n*0\r\n*1\r\n:7\r\n:-1\r\n\
        -OOM full\r\n+QUEUED\r\n+PONG\r\n*-1\r\n$0\r\n\r\n";
    const COUNT: usize = 8;

    /// Reads the replies from `bytes`, which arrive `step` at a time.
    async fn read(bytes: &[u8], step: usize) -> RedisResult<Vec<Value>> {
        let (mut near, mut far) = tokio::io::duplex(step);
        let write = async move { far.write_all(bytes).await };
        tokio::join!(write, async move { ReplyReader::default().read(&mut near, COUNT, || ()).await }).1
    }

    #[tokio::test]
    async fn replies_are_read_as_redis_rs_reads_them_however_they_are_cut_up() {
        let expected = redis::parse_redis_value(&[format!("*{COUNT}\r\n").as_bytes(), REPLIES].concat());
        let expected = expected.unwrap();
        for step in 1..=REPLIES.len() {
            assert_eq!(Value::Array(read(REPLIES, step).await.unwrap()), expected);
        }
    }

    #[tokio::test]
    async fn replies_that_break_off_or_are_not_resp_are_an_error() {
        let cut = (0..REPLIES.len()).map(|length| &REPLIES[..length]);
        for bytes in cut.chain([&b"HTTP/1.1 400 Bad Request\r\n"[..], b"$99999999999999\r\n"]) {
            assert!(read(bytes, 1).await.is_err());
        }
    }
}
