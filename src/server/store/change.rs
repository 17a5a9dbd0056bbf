//! Changing a record with a single command.

use redis::{Arg, Cmd};
use serde::Serialize;

use super::{AppResult, Store, script};

#[derive(Serialize)]
struct Change {
    words: Vec<String>,
}
script!(Change => (), "change.lua", []);

impl Store {
    /// Runs `command`, whose arguments are text, as a script, so that it counts towards the high-water mark.
    pub async fn change(&self, command: &Cmd) -> AppResult<()> {
        let words = command.args_iter().filter_map(|argument| match argument {
            Arg::Simple(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            _ => None,
        });
        self.run(&Change { words: words.collect() }).await
    }
}
