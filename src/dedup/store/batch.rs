//! Turns every waiting command into one round trip, and the replies into answers.

use redis::Value;
use tokio::sync::oneshot::Sender;

use super::ReadResult;
use super::SwapResult;
use super::command::{Encoder, LockReply, StoreCommand, Swap, lock_reply, read_result, swap_result};
use super::wire::Commands;
use crate::dedup::digest::Digest;
use crate::dedup::record::{Lock, RedisValue};

/// These limits keep a batch quick to send, and keep one script from blocking Redis for long.
const MAX_COMMANDS: usize = 512;
const MAX_BYTES: usize = 1 << 20;

/// Sent in the order of its fields, so that a key that was freed can be locked in the same batch.
pub(super) struct Batch {
    swaps: Vec<Swap>,
    /// The swaps that store a record. They are first tried in a quicker way, which works if the lock is there.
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
                let is_store = matches!(swap.next, Some((RedisValue::Record(_), _)));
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

    pub fn encode<'a>(&'a mut self, encoder: &'a Encoder) -> Commands<'a> {
        // A request whose client has gone must not take its lock: the swap that frees the lock may be in
        // this batch, and swaps are sent first.
        self.locks.retain(|(_, _, reply)| !reply.is_closed());
        let mut commands = Commands::with_capacity(self.len());
        for swaps in self.swaps.chunks(self.swaps_per_script) {
            commands.push(encoder.swaps(swaps));
        }
        for stores in self.stores.chunks(self.stores_per_command()) {
            match stores {
                [store] if self.has_if_equal => commands.push(encoder.swap_if_equal(store)),
                _ => commands.push(encoder.swaps_if_equal(stores)),
            }
        }
        for (id, lock, _) in &self.locks {
            commands.push(encoder.lock(*id, lock));
        }
        for (id, _) in &self.reads {
            commands.push(encoder.read(*id));
        }
        commands
    }

    /// Answers the commands from the replies to [`encode`](Self::encode). A store that did not find its
    /// lock stays for the next round trip, where swap.lua tells a free key from a lost one.
    pub fn answer(&mut self, replies: Vec<Value>) {
        let mut replies = replies.into_iter();
        for_each_result(&mut self.swaps, self.swaps_per_script, &mut replies, |swap, result| {
            swap.reply.send(result).ok();
        });
        let stores_per_command = self.stores_per_command();
        for_each_result(&mut self.stores, stores_per_command, &mut replies, |store, result| {
            if result == SwapResult::Done {
                store.reply.send(result).ok();
            } else {
                self.swaps.push(store);
            }
        });
        for ((_, _, reply), value) in self.locks.drain(..).zip(&mut replies) {
            reply.send(lock_reply(value)).ok();
        }
        for ((_, reply), value) in self.reads.drain(..).zip(&mut replies) {
            reply.send(read_result(value)).ok();
        }
        self.bytes = self.swaps.iter().map(Swap::bytes).sum();
    }

    fn stores_per_command(&self) -> usize {
        if self.has_if_equal { 1 } else { self.swaps_per_script }
    }
}

/// Empties `swaps`, and pairs each with its result. Each reply covers up to `per_reply` of them.
fn for_each_result(
    swaps: &mut Vec<Swap>,
    per_reply: usize,
    replies: &mut impl Iterator<Item = Value>,
    mut answer: impl FnMut(Swap, SwapResult),
) {
    let mut swaps = swaps.drain(..);
    while swaps.len() > 0 {
        let reply = replies.next().unwrap_or_default();
        for (index, swap) in swaps.by_ref().take(per_reply).enumerate() {
            answer(swap, swap_result(&reply, index));
        }
    }
}
