//! Reading any number of keys, of any size, in steps so short that they hold no other client up.

use std::collections::HashMap;

use redis::{Cmd, RedisResult};

use super::key::{Key, PREFIX, Shape};
use super::{KeyNames, Store};

const COUNT: usize = 2000;
const KEYS_PER_STEP: usize = 200;
const FIELDS_PER_STEP: usize = 200;
const ENTRIES_PER_STEP: usize = 1000;

/// Some fields of a hash, or members of a sorted set, and the name of that key.
pub(crate) type Piece = (String, HashMap<String, String>);
/// The id of a stream's entry, and its field names and values in turn.
pub(crate) type StreamEntry = (String, Vec<String>);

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

    /// Starts to read a key, or a whole family, of hashes or of sorted sets.
    pub fn walk(&self, key: &Key, shape: Shape) -> Walk<'_> {
        if key.is_family() {
            Walk::new(self, shape, Some(self.scan(&key.of("*"))), Vec::new())
        } else {
            Walk::new(self, shape, None, vec![key.name()])
        }
    }

    /// Like [`Self::walk`], for those of its keys that are among `names`.
    pub fn walk_among(&self, names: &KeyNames, key: &Key, shape: Shape) -> Walk<'_> {
        Walk::new(self, shape, None, names.of(key).cloned().collect())
    }

    /// Starts to read a stream, up to the entry that is its last now.
    pub async fn read_stream(&self, key: &Key) -> RedisResult<StreamReader<'_>> {
        let last: Vec<StreamEntry> = self.query(&Cmd::xrevrange_count(key.name(), "+", "-", 1)).await?;
        let end = last.into_iter().next().map(|(id, _)| id);
        Ok(StreamReader { store: self, name: key.name(), start: "-".into(), end })
    }

    /// Deletes those of the league's keys whose names are `unwanted`.
    pub async fn delete_keys(&self, unwanted: impl Fn(&str) -> bool) -> RedisResult<()> {
        let mut scan = self.scan(&format!("{PREFIX}*"));
        while let Some(mut names) = scan.next().await? {
            names.retain(|name| unwanted(name));
            if !names.is_empty() {
                self.query::<()>(&Cmd::unlink(names)).await?;
            }
        }
        Ok(())
    }
}

/// Finds every field that exists throughout the walk, some perhaps twice.
pub(crate) struct Walk<'a> {
    store: &'a Store,
    command: &'static str,
    /// Finds more keys, if there may be any.
    scan: Option<Scan<'a>>,
    /// The keys that have been found and are not being read yet.
    waiting: Vec<String>,
    /// The keys that are being read, each with its cursor.
    unfinished: Vec<(String, u64)>,
}

impl<'a> Walk<'a> {
    fn new(store: &'a Store, shape: Shape, scan: Option<Scan<'a>>, waiting: Vec<String>) -> Self {
        let command = if shape == Shape::SortedSet { "ZSCAN" } else { "HSCAN" };
        Self { store, command, scan, waiting, unfinished: Vec::new() }
    }

    /// Some more pieces, perhaps none; `None` at the end.
    pub async fn next(&mut self) -> RedisResult<Option<Vec<Piece>>> {
        if self.unfinished.is_empty() && self.waiting.is_empty() {
            let Some(scan) = &mut self.scan else { return Ok(None) };
            let Some(names) = scan.next().await? else { return Ok(None) };
            self.waiting = names;
        }
        let room = KEYS_PER_STEP - self.unfinished.len();
        let begun = self.waiting.drain(self.waiting.len().saturating_sub(room)..);
        self.unfinished.extend(begun.map(|name| (name, 0)));

        let mut pipeline = redis::pipe();
        for (name, cursor) in &self.unfinished {
            pipeline.cmd(self.command).arg((name, cursor, "COUNT", FIELDS_PER_STEP));
        }
        let replies: Vec<(u64, HashMap<String, String>)> = self.store.batch(&pipeline).await?;

        let mut pieces = Vec::new();
        for ((name, cursor), (next_cursor, fields)) in self.unfinished.iter_mut().zip(replies) {
            *cursor = next_cursor;
            if !fields.is_empty() {
                pieces.push((name.clone(), fields));
            }
        }
        self.unfinished.retain(|(_, cursor)| *cursor != 0);
        Ok(Some(pieces))
    }
}

pub(crate) struct StreamReader<'a> {
    store: &'a Store,
    name: String,
    start: String,
    /// `None` once there is nothing more to read.
    end: Option<String>,
}

impl StreamReader<'_> {
    /// Some more entries; `None` at the end.
    pub async fn next(&mut self) -> RedisResult<Option<Vec<StreamEntry>>> {
        let Some(end) = &self.end else { return Ok(None) };
        let range = Cmd::xrange_count(&self.name, &self.start, end, ENTRIES_PER_STEP);
        let entries: Vec<StreamEntry> = self.store.query(&range).await?;
        match entries.last() {
            Some((id, _)) if id != end => self.start = format!("({id}"),
            _ => self.end = None,
        }
        Ok(Some(entries))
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
