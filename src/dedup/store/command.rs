//! How each operation is put to Redis, and how its reply is read.

use std::time::Duration;

use bytes::Bytes;
use redis::{Cmd, RedisWrite, Value};
use tokio::sync::oneshot::Sender;

use super::{Found, Locked, Swapped};
use crate::dedup::Options;
use crate::dedup::digest::Digest;
use crate::dedup::record::{Lock, Stored};

// Sent whole with EVAL, so that a Redis that has forgotten its scripts needs no second round trip.
const SWAP: &str = include_str!("swap.lua");
const READ: &str = include_str!("read.lua");

pub(super) enum Command {
    Lock(Digest, Lock, Sender<Locked>),
    Swap(Swap),
    Read(Digest, Sender<Found>),
}

pub(super) struct Swap {
    pub id: Digest,
    pub expected: Stored,
    pub next: Option<(Stored, Duration)>,
    pub reply: Sender<Swapped>,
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

    pub fn swaps(&self, swaps: &[Swap]) -> Cmd {
        let bytes: usize = swaps.iter().map(|swap| self.prefix.len() + 48 + swap.bytes()).sum();
        let mut command = Cmd::with_capacity(3 + 4 * swaps.len(), SWAP.len() + 8 + bytes);
        command.arg("EVAL").arg(SWAP).arg(swaps.len());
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
        self.put_key(command.arg(READ).arg(1), id);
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

pub(super) fn as_locked(value: Value) -> Locked {
    match value {
        Value::Nil => Locked::Granted,
        Value::ServerError(error) if error.code() == "WRONGTYPE" => {
            Locked::Held(Stored::Unreadable(Bytes::new()))
        }
        other => into_bytes(other).map_or(Locked::Unavailable, |bytes| Locked::Held(Stored::parse(bytes))),
    }
}

/// The results of a script's swaps, in order. If the script failed, there are none.
pub(super) fn as_swapped(value: Value) -> impl Iterator<Item = Swapped> {
    into_bytes(value).unwrap_or_default().into_iter().map(|letter| match letter {
        b'D' => Swapped::Done,
        b'L' => Swapped::Lost,
        _ => Swapped::Unavailable,
    })
}

pub(super) fn as_found(value: Value) -> Found {
    let [value, Value::Int(left)] = <[Value; 2]>::try_from(value.into_sequence().ok()?).ok()? else {
        return None;
    };
    Some((Stored::parse(into_bytes(value)?), u64::try_from(left).ok().map(Duration::from_millis)))
}
