//! Lua scripts with named arguments.

use std::sync::OnceLock;

use redis::{FromRedisValue, RedisResult};

use super::Store;

/// One atomic step. It has no rollback, so it checks everything before its first write; and it
/// may be sent twice, so its second run changes nothing.
pub(crate) struct Script {
    sources: &'static [&'static str],
    compiled: OnceLock<redis::Script>,
}

impl Script {
    /// The script made of `prelude.lua` and then `sources`.
    pub const fn new(sources: &'static [&'static str]) -> Self {
        Self { sources, compiled: OnceLock::new() }
    }

    /// Runs it, with the JSON object `args` as the Lua table `args`.
    pub async fn run<T: FromRedisValue>(&self, store: &Store, args: serde_json::Value) -> RedisResult<T> {
        let source = || [include_str!("prelude.lua"), &self.sources.concat()].concat();
        let script = self.compiled.get_or_init(|| redis::Script::new(&source()));
        script.arg(args.to_string()).invoke_async(&mut store.clone()).await
    }
}
