//! Turns every waiting command into one round trip, and the replies into answers.

use std::time::Duration;

use bytes::Bytes;
use redis::{Cmd, Pipeline, RedisWrite, Value};
use tokio::sync::oneshot::Sender;

use super::{Found, Locked, Swapped};
use crate::dedup::Options;
use crate::dedup::identity::Digest;
use crate::dedup::record::{Lock, Stored};

// Sent whole with EVAL, so that a Redis that has forgotten its scripts needs no second round trip.
const SWAP: &str = include_str!("swap.lua");
const READ: &str = include_str!("read.lua");

/// These keep a round trip far below its timeout, and a script from holding Redis up.
const MAX_COMMANDS: usize = 512;
const MAX_BYTES: usize = 1 << 20;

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

/// Swaps go first, so that a key that was freed can be locked in the same batch.
pub(super) struct Batch {
    swaps: Vec<Swap>,
    locks: Vec<(Digest, Lock, Sender<Locked>)>,
    reads: Vec<(Digest, Sender<Found>)>,
    bytes: usize,
    prefix: String,
    lease: Duration,
}

impl Batch {
    pub fn new(options: &Options) -> Self {
        let (prefix, lease) = (options.key_prefix.clone(), options.lease);
        Self { swaps: Vec::new(), locks: Vec::new(), reads: Vec::new(), bytes: 0, prefix, lease }
    }

    pub fn push(&mut self, command: Command) {
        match command {
            Command::Lock(id, lock, reply) => self.locks.push((id, lock, reply)),
            Command::Read(id, reply) => self.reads.push((id, reply)),
            Command::Swap(swap) => {
                self.bytes += swap.expected.as_bytes().len() + swap.next_bytes().len();
                self.swaps.push(swap);
            }
        }
    }

    pub fn is_full(&self) -> bool {
        self.swaps.len() + self.locks.len() + self.reads.len() >= MAX_COMMANDS || self.bytes >= MAX_BYTES
    }

    /// The Redis commands. In a cluster each must have one key; elsewhere one script does all the swaps.
    pub fn encode(&mut self, clustered: bool) -> Pipeline {
        // The request has gone, and the swap that frees its lock may be in this very batch.
        self.locks.retain(|(_, _, reply)| !reply.is_closed());
        let mut pipeline = Pipeline::with_capacity(1 + self.locks.len());
        for swaps in self.swaps.chunks(swaps_per_script(clustered)) {
            pipeline.add_command(self.encode_swaps(swaps));
        }
        for (id, lock, _) in &self.locks {
            let mut command = Cmd::with_capacity(7, self.prefix.len() + 96);
            self.put_key(command.arg("SET"), *id);
            command.write_arg(lock.as_bytes());
            command.arg("NX").arg("GET").arg("PX").arg(millis(self.lease));
            pipeline.add_command(command);
        }
        for (id, _) in &self.reads {
            let mut command = redis::cmd("EVAL");
            self.put_key(command.arg(READ).arg(1), *id);
            pipeline.add_command(command);
        }
        pipeline
    }

    fn encode_swaps(&self, swaps: &[Swap]) -> Cmd {
        let size = |swap: &Swap| self.prefix.len() + 80 + swap.next_bytes().len();
        let mut command =
            Cmd::with_capacity(3 + 4 * swaps.len(), SWAP.len() + 8 + swaps.iter().map(size).sum::<usize>());
        command.arg("EVAL").arg(SWAP).arg(swaps.len());
        for swap in swaps {
            self.put_key(&mut command, swap.id);
        }
        for swap in swaps {
            command.write_arg(swap.expected.as_bytes());
            command.write_arg(swap.next_bytes());
            command.arg(swap.next.as_ref().map_or(0, |(_, lifetime)| millis(*lifetime)));
        }
        command
    }

    fn put_key(&self, command: &mut Cmd, id: Digest) {
        command.write_arg(&[self.prefix.as_bytes(), &id.hex()].concat());
    }

    /// Answers each command from the replies to [`encode`](Self::encode), and empties the batch.
    pub fn answer(&mut self, replies: Vec<Value>, clustered: bool) {
        let mut replies = replies.into_iter();
        let mut swaps = self.swaps.drain(..);
        while swaps.len() > 0 {
            let letters = replies.next().and_then(into_bytes).unwrap_or_default();
            for (index, swap) in swaps.by_ref().take(swaps_per_script(clustered)).enumerate() {
                let swapped = match letters.get(index) {
                    Some(b'D') => Swapped::Done,
                    Some(b'L') => Swapped::Lost,
                    _ => Swapped::Unavailable,
                };
                swap.reply.send(swapped).ok();
            }
        }
        for ((_, _, reply), value) in self.locks.drain(..).zip(&mut replies) {
            reply.send(as_locked(value)).ok();
        }
        for ((_, reply), value) in self.reads.drain(..).zip(&mut replies) {
            reply.send(as_found(value)).ok();
        }
        self.bytes = 0;
    }
}

impl Swap {
    fn next_bytes(&self) -> &[u8] {
        self.next.as_ref().map_or(&[], |(next, _)| next.as_bytes())
    }
}

fn swaps_per_script(clustered: bool) -> usize {
    if clustered { 1 } else { MAX_COMMANDS }
}

/// Rounded up, so that a record outlasts its local copy and no lifetime is zero.
fn millis(lifetime: Duration) -> u64 {
    lifetime.as_nanos().div_ceil(1_000_000).max(1) as u64
}

fn into_bytes(value: Value) -> Option<Bytes> {
    if let Value::BulkString(bytes) = value { Some(bytes.into()) } else { None }
}

fn as_locked(value: Value) -> Locked {
    match value {
        Value::Nil => Locked::Granted,
        Value::ServerError(error) if error.code() == "WRONGTYPE" => {
            Locked::Held(Stored::Unreadable(Bytes::new()))
        }
        other => into_bytes(other).map_or(Locked::Unavailable, |bytes| Locked::Held(Stored::parse(bytes))),
    }
}

fn as_found(value: Value) -> Found {
    let [value, Value::Int(left)] = <[Value; 2]>::try_from(value.into_sequence().ok()?).ok()? else {
        return None;
    };
    Some((Stored::parse(into_bytes(value)?), u64::try_from(left).ok().map(Duration::from_millis)))
}
