//! Rebuilding and checking the indexes that follow from records.

use std::collections::BTreeSet;

use anyhow::Context;

use super::key::{Derive, IndexEntry, Key, RecordField, Role, Shape};
use super::scan::{StreamReader, Walk};
use super::{Schema, Store};

/// Writes every such index. They must have been deleted first.
pub(crate) async fn rebuild(store: &Store, schema: &Schema) -> anyhow::Result<()> {
    for key in schema.keys() {
        let Role::Index { shape, record, derive } = key.role else { continue };
        let mut derivation = Derivation::start(store, record, derive).await?;
        while let Some(entries) = derivation.next().await? {
            let mut pipeline = redis::pipe();
            for IndexEntry { key, member, value } in entries {
                match shape {
                    Shape::SortedSet => pipeline.zadd(key, member, value),
                    _ => pipeline.hset(key, member, value),
                };
            }
            store.batch::<()>(&pipeline).await?;
        }
    }
    Ok(())
}

/// Describes each entry that an index lacks, or has without a reason.
pub(crate) async fn check(store: &Store, schema: &Schema) -> anyhow::Result<Vec<String>> {
    let mut problems = Vec::new();
    for key in schema.keys() {
        let first = differences(store, key).await?;
        if !first.is_empty() {
            // A write between the reading of a record and of its index looks like a difference, but only once.
            let second = differences(store, key).await?;
            problems.extend(first.intersection(&second).cloned());
        }
    }
    Ok(problems)
}

async fn differences(store: &Store, index: &Key) -> anyhow::Result<BTreeSet<String>> {
    let Role::Index { shape, record, derive } = index.role else { return Ok(BTreeSet::new()) };
    let (mut expected, mut found) = (BTreeSet::new(), BTreeSet::new());

    let mut derivation = Derivation::start(store, record, derive).await?;
    while let Some(entries) = derivation.next().await? {
        expected.extend(entries);
    }
    let mut entries = store.walk(index, shape);
    while let Some(pieces) = entries.next().await? {
        for (key, members) in pieces {
            found.extend(members.iter().map(|(member, value)| IndexEntry::new(key.clone(), member, value)));
        }
    }

    let describe = |entry: &IndexEntry, fault: &str| format!("{} {fault} {:?}", entry.key, entry.member);
    let missing = expected.difference(&found).map(|entry| describe(entry, "lacks"));
    let surplus = found.difference(&expected).map(|entry| describe(entry, "should not have"));
    Ok(missing.chain(surplus).collect())
}

/// Reads a record, and gives the index entries that follow from it.
struct Derivation<'a> {
    record: &'static Key,
    derive: Derive,
    source: Source<'a>,
}

enum Source<'a> {
    Hashes(Walk<'a>),
    Stream(StreamReader<'a>),
}

impl<'a> Derivation<'a> {
    async fn start(store: &'a Store, record: &'static Key, derive: Derive) -> anyhow::Result<Self> {
        let source = match record.role {
            Role::Record(Shape::Stream) => Source::Stream(store.read_stream(record).await?),
            _ => Source::Hashes(store.walk(record, Shape::Hash)),
        };
        Ok(Self { record, derive, source })
    }

    /// Some more entries, perhaps none; `None` at the end.
    async fn next(&mut self) -> anyhow::Result<Option<Vec<IndexEntry>>> {
        let (record, derive, mut entries) = (self.record, self.derive, Vec::new());
        let mut add = |owner: &str, name: &str, value: &str| {
            let invalid = || format!("the field {name:?} of {} {owner} is not valid", record.name());
            entries.extend(derive(RecordField { owner, name, value }).with_context(invalid)?);
            anyhow::Ok(())
        };
        match &mut self.source {
            Source::Hashes(walk) => {
                let Some(pieces) = walk.next().await? else { return Ok(None) };
                for (key, fields) in &pieces {
                    let owner = record.owner_in(key).unwrap_or_default();
                    fields.iter().try_for_each(|(name, value)| add(owner, name, value))?;
                }
            }
            Source::Stream(stream) => {
                let Some(stream_entries) = stream.next().await? else { return Ok(None) };
                for (id, fields) in &stream_entries {
                    fields.chunks_exact(2).try_for_each(|field| add(id, &field[0], &field[1]))?;
                }
            }
        }
        Ok(Some(entries))
    }
}
