//! How each operation is written as a Redis command, and how its reply is read.

use std::sync::LazyLock;
use std::time::Duration;

use bytes::Bytes;
use redis::{Cmd, RedisWrite, Value};
use tokio::sync::oneshot::Sender;

use super::{ReadResult, SwapResult};
use crate::dedup::Options;
use crate::dedup::digest::Digest;
use crate::dedup::record::{Lock, PARKED, RedisValue};

// Sent whole with EVAL, so that a Redis that has forgotten its scripts needs no second round trip.
static SWAP: LazyLock<String> = LazyLock::new(|| script(include_str!("swap.lua")));
static READ: LazyLock<String> = LazyLock::new(|| script(include_str!("read.lua")));

/// Joins a script to the shared functions. Comments and indentation are left out, because Redis hashes the
/// whole text on every call.
fn script(body: &str) -> String {
    let lines = include_str!("values.lua").lines().chain(body.lines()).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with("--")).collect::<Vec<_>>().join("\n")
}

/// What `SET … NX GET` found.
pub(super) enum LockReply {
    Granted,
    Held(RedisValue),
    /// A lock with a record parked behind it. Only a script can tell which of the two is in force.
    Parked,
    Refused,
}

pub(super) enum StoreCommand {
    Lock(Digest, Lock, Sender<LockReply>),
    Swap(Swap),
    Read(Digest, Sender<ReadResult>),
}

pub(super) struct Swap {
    pub id: Digest,
    pub expected: RedisValue,
    pub next: Option<(RedisValue, Duration)>,
    pub reply: Sender<SwapResult>,
}

impl Swap {
    pub fn bytes(&self) -> usize {
        self.expected.as_bytes().len() + self.next_bytes().len()
    }

    fn next_bytes(&self) -> &[u8] {
        self.next.as_ref().map_or(&[], |(next, _)| next.as_bytes())
    }

    fn millis(&self) -> u64 {
        self.next.as_ref().map_or(0, |(_, lifetime)| millis(*lifetime))
    }
}

pub(super) struct Encoder {
    prefix: String,
    lease_millis: u64,
}

impl Encoder {
    pub fn new(options: &Options) -> Self {
        Self { prefix: options.key_prefix.clone(), lease_millis: millis(options.lease) }
    }

    pub fn lock(&self, id: Digest, lock: Lock) -> Cmd {
        let mut command = self.set(id, lock.as_bytes(), self.lease_millis);
        command.arg("NX").arg("GET");
        command
    }

    /// A swap that needs no script, but does nothing unless the key holds what is expected.
    pub fn swap_if_equal(&self, swap: &Swap) -> Cmd {
        let mut command = self.set(swap.id, swap.next_bytes(), swap.millis());
        command.arg("IFEQ").write_arg(swap.expected.as_bytes());
        command
    }

    /// Writes nothing. The reply is nil if the server knows `IFEQ`: Redis does from 8.4, Valkey from 8.1.
    pub fn try_if_equal(&self) -> Cmd {
        let mut command = self.set(Digest::default(), b"", 1);
        command.arg("IFEQ").arg("never stored");
        command
    }

    /// Writes nothing, since a lifetime of zero is invalid. Redis before 7.0 does not get as far as the
    /// lifetime: it calls `NX` with `GET`, which every lock needs, a syntax error.
    pub fn try_lock_syntax(&self) -> Cmd {
        let mut command = self.set(Digest::default(), b"", 0);
        command.arg("NX").arg("GET");
        command
    }

    pub fn swaps(&self, swaps: &[Swap]) -> Cmd {
        let bytes: usize = swaps.iter().map(|swap| self.prefix.len() + 48 + swap.bytes()).sum();
        let mut command = Cmd::with_capacity(3 + 4 * swaps.len(), SWAP.len() + 8 + bytes);
        command.arg("EVAL").arg(&*SWAP).arg(swaps.len());
        for swap in swaps {
            self.put_key(&mut command, swap.id);
        }
        for swap in swaps {
            command.write_arg(swap.expected.as_bytes());
            command.write_arg(swap.next_bytes());
            command.arg(swap.millis());
        }
        command
    }

    pub fn read(&self, id: Digest) -> Cmd {
        let mut command = redis::cmd("EVAL");
        self.put_key(command.arg(&*READ).arg(1), id);
        command
    }

    fn set(&self, id: Digest, value: &[u8], millis: u64) -> Cmd {
        let mut command = Cmd::with_capacity(7, self.prefix.len() + value.len() + 96);
        self.put_key(command.arg("SET"), id);
        command.write_arg(value);
        command.arg("PX").arg(millis);
        command
    }

    fn put_key(&self, command: &mut Cmd, id: Digest) {
        command.write_arg(&[self.prefix.as_bytes(), &id.hex()].concat());
    }
}

/// Rounded up, so that a record outlasts its local copy and no lifetime is zero.
fn millis(lifetime: Duration) -> u64 {
    (lifetime + Duration::from_nanos(999_999)).as_millis().max(1) as u64
}

fn into_bytes(value: Value) -> Option<Bytes> {
    if let Value::BulkString(bytes) = value { Some(bytes.into()) } else { None }
}

pub(super) fn lock_reply(value: Value) -> LockReply {
    match value {
        Value::Nil => LockReply::Granted,
        Value::BulkString(bytes) if bytes.starts_with(PARKED) => LockReply::Parked,
        Value::BulkString(bytes) => LockReply::Held(RedisValue::parse(bytes.into())),
        Value::ServerError(error) if error.code() == "WRONGTYPE" => {
            LockReply::Held(RedisValue::Unreadable(Bytes::new()))
        }
        _ => LockReply::Refused,
    }
}

/// The results of a script's swaps, in order. If the script failed, there are none.
pub(super) fn swap_results(value: Value) -> impl Iterator<Item = SwapResult> {
    into_bytes(value).unwrap_or_default().into_iter().map(|letter| match letter {
        b'D' => SwapResult::Done,
        b'L' => SwapResult::Lost,
        _ => SwapResult::Unavailable,
    })
}

pub(super) fn read_result(value: Value) -> ReadResult {
    let (value, millis_left): (Option<Vec<u8>>, i64) = redis::from_redis_value(value).ok()?;
    // A key that never expires has a negative lifetime.
    let time_left = u64::try_from(millis_left).ok().map(Duration::from_millis);
    Some((RedisValue::parse(value?.into()), time_left))
}
