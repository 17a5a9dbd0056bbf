//! Finding players by the start of any word in their name or display name.

use std::collections::HashSet;

use redis::Cmd;

use crate::api::UserId;
use crate::server::league::keys::SEARCH;
use crate::server::league::names;
use crate::server::store::{AppResult, Store};

/// The players behind the first `limit` matches, each once, in the order of the words that match.
pub(crate) async fn search(store: &Store, typed: &str, limit: isize) -> AppResult<Vec<UserId>> {
    let Some(typed) = names::tidy(typed, 2 * names::MAX_CHARS) else { return Ok(Vec::new()) };
    let prefix = names::searchable(&typed);
    // No UTF-8 text has this byte, so everything with the prefix sorts before it.
    let end = [b"(", prefix.as_bytes(), b"\xff"].concat();
    let matches: Vec<String> =
        store.query(&Cmd::zrangebylex_limit(SEARCH.name(), format!("[{prefix}"), end, 0, limit)).await?;

    let mut seen = HashSet::new();
    let ids = matches.iter().filter_map(|entry| entry.split('\0').nth(1)).filter(|id| seen.insert(*id));
    ids.map(|id| Ok(id.to_owned().try_into()?)).collect()
}
