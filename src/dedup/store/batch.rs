//! Turns every waiting command into one round trip, and the replies into answers.

use redis::{Pipeline, Value};
use tokio::sync::oneshot::Sender;

use super::ReadResult;
use super::SwapResult;
use super::command::{Encoder, LockReply, StoreCommand, Swap, lock_reply, read_result, swap_results};
use crate::dedup::digest::Digest;
use crate::dedup::record::{Lock, RedisValue};

/// These limits keep a batch quick to send, and keep one script from blocking Redis for long.
const MAX_COMMANDS: usize = 512;
const MAX_BYTES: usize = 1 << 20;

/// Sent in the order of its fields, so that a key that was freed can be locked in the same batch.
pub(super) struct Batch {
    swaps: Vec<Swap>,
    /// The swaps that store a record, where the server can do that without a script.
    stores: Vec<Swap>,
    locks: Vec<(Digest, Lock, Sender<LockReply>)>,
    reads: Vec<(Digest, Sender<ReadResult>)>,
    bytes: usize,
    swaps_per_script: usize,
    has_if_equal: bool,
}

impl Batch {
    /// In a cluster a script has one key. Elsewhere one script does all the swaps.
    pub fn new(is_cluster: bool, has_if_equal: bool) -> Self {
        Self {
            swaps: Vec::new(),
            stores: Vec::new(),
            locks: Vec::new(),
            reads: Vec::new(),
            bytes: 0,
            swaps_per_script: if is_cluster { 1 } else { MAX_COMMANDS },
            has_if_equal,
        }
    }

    pub fn push(&mut self, command: StoreCommand) {
        match command {
            StoreCommand::Lock(id, lock, reply) => self.locks.push((id, lock, reply)),
            StoreCommand::Read(id, reply) => self.reads.push((id, reply)),
            StoreCommand::Swap(swap) => {
                self.bytes += swap.bytes();
                let is_store = self.has_if_equal && matches!(swap.next, Some((RedisValue::Record(_), _)));
                if is_store { self.stores.push(swap) } else { self.swaps.push(swap) }
            }
        }
    }

    pub fn len(&self) -> usize {
        self.swaps.len() + self.stores.len() + self.locks.len() + self.reads.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() >= MAX_COMMANDS || self.bytes >= MAX_BYTES
    }

    pub fn encode(&mut self, encoder: &Encoder) -> Pipeline {
        // A request whose client has gone must not take its lock: the swap that frees the lock may be in
        // this batch, and swaps are sent first.
        self.locks.retain(|(_, _, reply)| !reply.is_closed());
        let commands = (self.swaps.chunks(self.swaps_per_script).map(|swaps| encoder.swaps(swaps)))
            .chain(self.stores.iter().map(|store| encoder.swap_if_equal(store)))
            .chain(self.locks.iter().map(|(id, lock, _)| encoder.lock(*id, *lock)))
            .chain(self.reads.iter().map(|(id, _)| encoder.read(*id)));
        let mut pipeline = Pipeline::with_capacity(self.len());
        for command in commands {
            pipeline.add_command(command);
        }
        pipeline
    }

    /// Answers the commands from the replies to [`encode`](Self::encode). A store that did not find its
    /// lock stays for the next round trip, where the script tells a free key from a lost one.
    pub fn answer(&mut self, replies: Vec<Value>) {
        let mut replies = replies.into_iter();
        let mut swaps = self.swaps.drain(..);
        while swaps.len() > 0 {
            let mut results = swap_results(replies.next().unwrap_or_default());
            for swap in swaps.by_ref().take(self.swaps_per_script) {
                swap.reply.send(results.next().unwrap_or(SwapResult::Unavailable)).ok();
            }
        }
        drop(swaps);
        for (store, value) in self.stores.drain(..).zip(&mut replies) {
            if value == Value::Okay {
                store.reply.send(SwapResult::Done).ok();
            } else {
                self.swaps.push(store);
            }
        }
        for ((_, _, reply), value) in self.locks.drain(..).zip(&mut replies) {
            reply.send(lock_reply(value)).ok();
        }
        for ((_, reply), value) in self.reads.drain(..).zip(&mut replies) {
            reply.send(read_result(value)).ok();
        }
        self.bytes = self.swaps.iter().map(Swap::bytes).sum();
    }
}
