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
static STORE: LazyLock<String> = LazyLock::new(|| script(&[include_str!("store.lua")]));
static SWAP: LazyLock<String> = LazyLock::new(|| script(&[VALUES, include_str!("swap.lua")]));
static READ: LazyLock<String> = LazyLock::new(|| script(&[VALUES, include_str!("read.lua")]));
const VALUES: &str = include_str!("values.lua");

/// Joins files into a script. Comments and indentation are left out, because Redis hashes the whole text on
/// every call.
fn script(files: &[&str]) -> String {
    let lines = files.iter().flat_map(|file| file.lines()).map(str::trim);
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

    /// As [`swap_if_equal`](Self::swap_if_equal) for many keys, where the server needs a script for that.
    pub fn swaps_if_equal(&self, swaps: &[Swap]) -> Cmd {
        self.eval_swaps(&STORE, swaps)
    }

    pub fn swaps(&self, swaps: &[Swap]) -> Cmd {
        self.eval_swaps(&SWAP, swaps)
    }

    fn eval_swaps(&self, script: &str, swaps: &[Swap]) -> Cmd {
        let bytes: usize = swaps.iter().map(|swap| self.prefix.len() + 48 + swap.bytes()).sum();
        let mut command = Cmd::with_capacity(3 + 4 * swaps.len(), script.len() + 8 + bytes);
        command.arg("EVAL").arg(script).arg(swaps.len());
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

/// The result of one swap, from the reply to `SET … IFEQ` or to a script that did several.
pub(super) fn swap_result(reply: &Value, index: usize) -> SwapResult {
    match reply {
        Value::Okay => SwapResult::Done,
        Value::BulkString(letters) if letters.get(index) == Some(&b'D') => SwapResult::Done,
        Value::BulkString(letters) if letters.get(index) == Some(&b'L') => SwapResult::Lost,
        _ => SwapResult::Unavailable,
    }
}

pub(super) fn read_result(value: Value) -> ReadResult {
    let (value, millis_left): (Option<Vec<u8>>, i64) = redis::from_redis_value(value).ok()?;
    // A key that never expires has a negative lifetime.
    let time_left = u64::try_from(millis_left).ok().map(Duration::from_millis);
    Some((RedisValue::parse(value?.into()), time_left))
}
