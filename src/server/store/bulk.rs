//! Writing a whole league's worth of data, as a restore or a migration does.

use std::collections::HashMap;
use std::mem;

use redis::{Cmd, Pipeline, RedisResult, ToRedisArgs};
use tokio::task::JoinHandle;

use super::{AppResult, Store};

/// About how many arguments go in one round trip.
const BATCH: usize = 20_000;

/// Gathers commands into batches. Redis works on one batch while the caller prepares the next.
///
/// Nothing is sure to be written until [`Self::finish`] has returned.
pub(crate) struct BulkWriter {
    store: Store,
    commands: Pipeline,
    /// The commands that [`Self::merge`] adds to, by their name and key.
    merged: HashMap<(&'static str, String), Cmd>,
    arguments: usize,
    sending: Option<JoinHandle<RedisResult<()>>>,
}

impl BulkWriter {
    pub fn new(store: &Store) -> Self {
        let (store, commands) = (store.clone(), redis::pipe());
        Self { store, commands, merged: HashMap::new(), arguments: 0, sending: None }
    }

    /// Adds commands that run in this order, and in the same batch.
    pub async fn run(&mut self, commands: impl IntoIterator<Item = Cmd>) -> AppResult<()> {
        for command in commands {
            self.arguments += command.args_iter().len();
            self.commands.add_command(command).ignore();
        }
        self.send_if_full().await
    }

    /// Adds `arguments` to the batch's one command of this `name` for `key`, such as a field and its value to
    /// an `HSET`. One long command is much less work than many short ones.
    pub async fn merge(
        &mut self,
        name: &'static str,
        key: String,
        arguments: impl ToRedisArgs,
    ) -> AppResult<()> {
        self.arguments += arguments.num_of_args();
        let begin = |(name, key): &(&str, String)| redis::cmd(name).arg(key).take();
        self.merged.entry((name, key)).or_insert_with_key(begin).arg(arguments);
        self.send_if_full().await
    }

    pub async fn finish(mut self) -> AppResult<()> {
        self.send().await?;
        self.wait().await
    }

    async fn send_if_full(&mut self) -> AppResult<()> {
        if self.arguments >= BATCH { self.send().await } else { Ok(()) }
    }

    async fn send(&mut self) -> AppResult<()> {
        let mut batch = mem::take(&mut self.commands);
        for (_, command) in self.merged.drain() {
            batch.add_command(command).ignore();
        }
        // Redis syncs its log after each 16 KB of commands that it has read, unless they are one transaction.
        batch.atomic();
        self.arguments = 0;
        self.wait().await?;
        let store = self.store.clone();
        self.sending = Some(tokio::spawn(async move { store.batch(&batch).await }));
        Ok(())
    }

    async fn wait(&mut self) -> AppResult<()> {
        if let Some(sending) = self.sending.take() {
            sending.await??;
        }
        Ok(())
    }
}
