//! How each operation is written as a Redis command, and how its reply is read.

use std::sync::LazyLock;
use std::time::Duration;

use bytes::Bytes;
use redis::Value;
use tokio::sync::oneshot::Sender;

use super::wire::Argument::{self, Data, Key, Number};
use super::{ReadResult, SwapResult};
use crate::dedup::Options;
use crate::dedup::digest::Digest;
use crate::dedup::record::{Lock, PARKED, RedisValue};

// Sent whole with EVAL, so that a Redis that has forgotten its scripts needs no second round trip.
static STORE: LazyLock<String> = LazyLock::new(|| script(&[include_str!("store.lua")]));
static SWAP: LazyLock<String> = LazyLock::new(|| script(&[VALUES, include_str!("swap.lua")]));
static READ: LazyLock<String> = LazyLock::new(|| script(&[VALUES, include_str!("read.lua")]));
const VALUES: &str = include_str!("values.lua");

const IF_FREE_ELSE_GET: [&[u8]; 2] = [b"NX", b"GET"];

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

    pub fn lock<'a>(&'a self, id: Digest, lock: &'a Lock) -> [Argument<'a>; 7] {
        self.set(id, lock.as_bytes(), self.lease_millis, IF_FREE_ELSE_GET)
    }

    /// A swap that needs no script, but does nothing unless the key holds what is expected.
    pub fn swap_if_equal<'a>(&'a self, swap: &'a Swap) -> [Argument<'a>; 7] {
        self.set(swap.id, swap.next_bytes(), swap.millis(), [b"IFEQ", swap.expected.as_bytes()])
    }

    /// Writes nothing. The reply is nil if the server knows `IFEQ`: Redis does from 8.4, Valkey from 8.1.
    pub fn try_if_equal(&self) -> [Argument<'_>; 7] {
        self.set(Digest::default(), b"", 1, [b"IFEQ", b"never stored"])
    }

    /// Writes nothing, since a lifetime of zero is invalid. Redis before 7.0 does not get as far as the
    /// lifetime: it calls `NX` with `GET`, which every lock needs, a syntax error.
    pub fn try_lock_syntax(&self) -> [Argument<'_>; 7] {
        self.set(Digest::default(), b"", 0, IF_FREE_ELSE_GET)
    }

    /// As [`swap_if_equal`](Self::swap_if_equal) for many keys, where the server needs a script for that.
    pub fn swaps_if_equal<'a>(&'a self, swaps: &'a [Swap]) -> impl Iterator<Item = Argument<'a>> {
        self.eval_swaps(&STORE, swaps)
    }

    pub fn swaps<'a>(&'a self, swaps: &'a [Swap]) -> impl Iterator<Item = Argument<'a>> {
        self.eval_swaps(&SWAP, swaps)
    }

    fn eval_swaps<'a>(&'a self, script: &'a str, swaps: &'a [Swap]) -> impl Iterator<Item = Argument<'a>> {
        let call = [Data(b"EVAL"), Data(script.as_bytes()), Number(swaps.len() as u64)];
        let keys = swaps.iter().map(|swap| Key(&self.prefix, swap.id));
        let values = swaps.iter().flat_map(|swap| {
            [Data(swap.expected.as_bytes()), Data(swap.next_bytes()), Number(swap.millis())]
        });
        call.into_iter().chain(keys).chain(values)
    }

    pub fn read(&self, id: Digest) -> [Argument<'_>; 4] {
        [Data(b"EVAL"), Data(READ.as_bytes()), Number(1), Key(&self.prefix, id)]
    }

    fn set<'a>(
        &'a self,
        id: Digest,
        value: &'a [u8],
        millis: u64,
        options: [&'a [u8]; 2],
    ) -> [Argument<'a>; 7] {
        let key = Key(&self.prefix, id);
        [Data(b"SET"), key, Data(value), Data(b"PX"), Number(millis), Data(options[0]), Data(options[1])]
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
