//! Walking over keys without holding Redis up.

use redis::RedisResult;

use super::Store;

const COUNT: usize = 2000;

/// A walk that finds every key that exists throughout it, some perhaps twice.
pub(crate) struct Scan<'a> {
    store: &'a Store,
    pattern: String,
    cursor: Option<u64>,
}

impl Store {
    pub fn scan(&self, pattern: &str) -> Scan<'_> {
        Scan { store: self, pattern: pattern.to_owned(), cursor: Some(0) }
    }
}

impl Scan<'_> {
    /// Some more keys, perhaps none; `None` at the end.
    pub async fn next(&mut self) -> RedisResult<Option<Vec<String>>> {
        let Some(cursor) = self.cursor else { return Ok(None) };
        let mut scan = redis::cmd("SCAN");
        let (next, keys) =
            self.store.query(scan.arg((cursor, "MATCH", &self.pattern, "COUNT", COUNT))).await?;
        self.cursor = Some(next).filter(|&next| next != 0);
        Ok(Some(keys))
    }
}
