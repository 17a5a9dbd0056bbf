//! A plain connection that the connection task writes to and reads from.
//!
//! redis-rs runs each connection in a task of its own. With one batch out at a time that task has nothing
//! to multiplex, and the two extra hand-overs per round trip make tokio wake a second thread. With redis-rs
//! a request takes a fifth more instructions in the benchmark's `new-1` case, before any time in the kernel.

use std::io;

use bytes::Buf;
use redis::{ConnectionAddr, ConnectionInfo, RedisResult, Value};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::progress::Progress;
use super::wire::Argument::{Data, Key, Number};
use super::wire::Commands;

/// An argument of this size is sent from where it lies, which costs a system call and saves a copy.
const LONG_ARGUMENT: usize = 32 << 10;

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Speaks RESP2. After an error or a cancelled call it is out of step, and must be dropped.
pub(super) struct Socket {
    stream: BufReader<Box<dyn Stream>>,
    unsent: Vec<u8>,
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
        let (settings, mut greeting) = (info.redis_settings(), Commands::default());
        if let Some(password) = settings.password() {
            let words = ["AUTH"].into_iter().chain(settings.username()).chain([password]);
            greeting.push(words.map(|word| Data(word.as_bytes())));
        }
        let db = settings.db().to_string();
        if settings.db() != 0 {
            greeting.push([Data(b"SELECT"), Data(db.as_bytes())]);
        }
        Value::Array(socket.send(&greeting, &Progress::default()).await?).extract_error()?;
        Ok(Some(socket))
    }

    fn new(stream: impl Stream + 'static) -> Self {
        Self {
            stream: BufReader::with_capacity(64 << 10, Box::new(stream)),
            unsent: Vec::new(),
            line: Vec::new(),
        }
    }

    pub async fn send(&mut self, commands: &Commands<'_>, progress: &Progress) -> RedisResult<Vec<Value>> {
        self.write(commands).await?;
        self.read_values(commands.len(), progress).await
    }

    async fn write(&mut self, commands: &Commands<'_>) -> io::Result<()> {
        let unsent = &mut self.unsent;
        unsent.clear();
        for command in commands.iter() {
            put_length(unsent, b'*', command.len());
            for argument in command {
                match *argument {
                    Data(bytes) if bytes.len() >= LONG_ARGUMENT => {
                        put_length(unsent, b'$', bytes.len());
                        self.stream.write_all_buf(&mut Buf::chain(&unsent[..], bytes)).await?;
                        unsent.clear();
                    }
                    Data(bytes) => put_string(unsent, &[bytes]),
                    Number(number) => put_string(unsent, &[itoa::Buffer::new().format(number).as_bytes()]),
                    Key(prefix, id) => put_string(unsent, &[prefix.as_bytes(), &id.hex()]),
                }
                unsent.extend_from_slice(b"\r\n");
            }
        }
        self.stream.write_all(unsent).await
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

fn put_length(out: &mut Vec<u8>, kind: u8, length: usize) {
    out.push(kind);
    out.extend_from_slice(itoa::Buffer::new().format(length).as_bytes());
    out.extend_from_slice(b"\r\n");
}

fn put_string(out: &mut Vec<u8>, pieces: &[&[u8]]) {
    put_length(out, b'$', pieces.iter().map(|piece| piece.len()).sum());
    for piece in pieces {
        out.extend_from_slice(piece);
    }
}

fn parse_length(digits: &[u8]) -> io::Result<usize> {
    let length = str::from_utf8(digits).ok().and_then(|digits| digits.parse::<u32>().ok());
    length.map(|length| length as usize).ok_or(io::ErrorKind::InvalidData.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dedup::digest::Digest;
    use crate::dedup::store::wire::to_cmd;

    const REPLIES: &[u8] = b"+OK\r\n$-1\r\n*2\r\n$4\r\n\r\n\0\xff\r\n:-1\r\n-OOM full\r\n$0\r\n\r\n";

    /// Reads five replies from `bytes`, which arrive one at a time.
    async fn read(bytes: &[u8]) -> RedisResult<Vec<Value>> {
        let (near, mut far) = tokio::io::duplex(1);
        let write = async move { far.write_all(bytes).await };
        tokio::join!(write, async move { Socket::new(near).read_values(5, &Progress::default()).await }).1
    }

    #[tokio::test]
    async fn commands_are_written_as_redis_rs_writes_them() {
        let long = vec![7; LONG_ARGUMENT];
        let mut commands = Commands::default();
        commands.push([Data(b"SET"), Key("dedup:", Digest([171; 16])), Data(b""), Number(5000)]);
        commands.push([Data(&long), Data(&long[1..]), Number(0), Data(&long)]);
        let expected: Vec<_> =
            commands.iter().flat_map(|command| to_cmd(command).get_packed_command()).collect();

        let (near, mut far) = tokio::io::duplex(1000);
        let write = async { Socket::new(near).write(&commands).await.unwrap() };
        let mut written = Vec::new();
        tokio::join!(write, far.read_to_end(&mut written)).1.unwrap();
        assert!(written == expected);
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
