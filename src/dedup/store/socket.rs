//! A plain connection that the connection task writes to and reads from.
//!
//! redis-rs runs each connection in a task of its own. With one batch out at a time that task has nothing
//! to multiplex, and the two extra hand-overs per round trip make tokio wake a second thread. With redis-rs
//! a request takes a fifth more instructions in the benchmark's `new-1` case, before any time in the kernel.

use std::io;

use bytes::Buf;
use redis::{ConnectionInfo, RedisResult, Value};
use tokio::io::AsyncWriteExt;

use super::progress::Progress;
use super::wire::Argument::{Data, Key, Number};
use super::wire::Commands;
use crate::resp::{self, ReplyReader, Stream};

/// An argument of this size is sent from where it lies, which costs a system call and saves a copy.
const LONG_ARGUMENT: usize = 32 << 10;

/// After an error or a cancelled call it is out of step, and must be dropped.
pub(super) struct Socket {
    stream: Box<dyn Stream>,
    unsent: Vec<u8>,
    replies: ReplyReader,
}

impl Socket {
    /// Connects and signs in. `None` means that the address needs more than a socket, as TLS does.
    pub async fn connect(info: &ConnectionInfo) -> RedisResult<Option<Self>> {
        Ok(resp::connect(info).await?.map(Self::new))
    }

    fn new(stream: Box<dyn Stream>) -> Self {
        Self { stream, unsent: Vec::new(), replies: ReplyReader::default() }
    }

    pub async fn send(&mut self, commands: &Commands<'_>, progress: &Progress) -> RedisResult<Vec<Value>> {
        self.write(commands).await?;
        self.replies.read(&mut self.stream, commands.len(), || progress.note_reply()).await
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

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;
    use crate::dedup::digest::Digest;
    use crate::dedup::store::wire::to_cmd;

    #[tokio::test]
    async fn commands_are_written_as_redis_rs_writes_them() {
        let long = vec![7; LONG_ARGUMENT];
        let mut commands = Commands::default();
        commands.push([Data(b"SET"), Key("dedup:", Digest([171; 16])), Data(b""), Number(5000)]);
        commands.push([Data(&long), Data(&long[1..]), Number(0), Data(&long)]);
        let expected: Vec<_> =
            commands.iter().flat_map(|command| to_cmd(command).get_packed_command()).collect();

        let (near, mut far) = tokio::io::duplex(1000);
        let write = async { Socket::new(Box::new(near)).write(&commands).await.unwrap() };
        let mut written = Vec::new();
        tokio::join!(write, far.read_to_end(&mut written)).1.unwrap();
        assert!(written == expected);
    }
}
