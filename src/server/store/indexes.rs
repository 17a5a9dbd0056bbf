//! Rebuilding and checking the indexes that follow from records.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Context;
use tokio::task::JoinSet;

use super::key::{Derive, IndexEntry, Key, RecordField, Role, Shape};
use super::scan::{StreamReader, Walk};
use super::{BulkWriter, KeyNames, Schema, Store};

/// Writes every such index. They must have been deleted first.
pub(crate) async fn rebuild(store: &Store, schema: &Schema, names: &Arc<KeyNames>) -> anyhow::Result<()> {
    let start = |record: IndexedRecord| record.rebuild(store.with_own_connection(), names.clone());
    let tasks: JoinSet<_> = indexed_records(schema).into_iter().map(start).collect();
    tasks.join_all().await.into_iter().collect()
}

/// Describes each entry that an index lacks, or has without a reason.
pub(crate) async fn check(
    store: &Store,
    schema: &Schema,
    names: &Arc<KeyNames>,
) -> anyhow::Result<Vec<String>> {
    let start = |record: IndexedRecord| record.check(store.with_own_connection(), names.clone());
    let tasks: JoinSet<_> = indexed_records(schema).into_iter().map(start).collect();
    let mut problems = tasks.join_all().await.into_iter().collect::<anyhow::Result<Vec<_>>>()?.concat();
    problems.sort_unstable();
    Ok(problems)
}

/// A record with all of its indexes, so that it is read only once.
struct IndexedRecord {
    record: &'static Key,
    indexes: Vec<Index>,
}

struct Index {
    key: &'static Key,
    shape: Shape,
    derive: Derive,
}

fn indexed_records(schema: &Schema) -> Vec<IndexedRecord> {
    let mut by_name = BTreeMap::new();
    for key in schema.keys() {
        if let Role::Index { shape, record, derive } = key.role {
            let indexed =
                by_name.entry(record.name()).or_insert(IndexedRecord { record, indexes: Vec::new() });
            indexed.indexes.push(Index { key, shape, derive });
        }
    }
    by_name.into_values().collect()
}

impl IndexedRecord {
    async fn rebuild(self, store: Store, names: Arc<KeyNames>) -> anyhow::Result<()> {
        let mut derivation = Derivation::start(&store, &names, &self).await?;
        let mut writer = BulkWriter::new(&store);
        while let Some(entries) = derivation.next().await? {
            for (shape, IndexEntry { key, member, value }) in entries {
                match shape {
                    Shape::SortedSet => writer.merge("ZADD", key, (value, member)).await?,
                    _ => writer.merge("HSET", key, (member, value)).await?,
                }
            }
        }
        Ok(writer.finish().await?)
    }

    async fn check(self, store: Store, names: Arc<KeyNames>) -> anyhow::Result<Vec<String>> {
        let first = self.differences(&store, &names).await?;
        if first.is_empty() {
            return Ok(Vec::new());
        }
        // A write between the reading of a record and of its index looks like a difference, but not twice with
        // the same value.
        let second = self.differences(&store, &KeyNames::list(&store).await?).await?;
        let lasting = first.intersection(&second);
        Ok(lasting.map(|(fault, entry)| format!("{} {fault} {:?}", entry.key, entry.member)).collect())
    }

    /// The entries that are wrong, each with the words for how.
    async fn differences(
        &self,
        store: &Store,
        names: &KeyNames,
    ) -> anyhow::Result<BTreeSet<(&'static str, IndexEntry)>> {
        let (mut expected, mut found) = (BTreeSet::new(), BTreeSet::new());

        let mut derivation = Derivation::start(store, names, self).await?;
        while let Some(entries) = derivation.next().await? {
            expected.extend(entries.into_iter().map(|(_, entry)| entry));
        }
        for index in &self.indexes {
            let mut entries = store.walk_among(names, index.key, index.shape);
            while let Some(pieces) = entries.next().await? {
                for (key, members) in pieces {
                    let entry = |(member, value)| IndexEntry { key: key.clone(), member, value };
                    found.extend(members.into_iter().map(entry));
                }
            }
        }

        let missing = expected.difference(&found).map(|entry| ("lacks", entry.clone()));
        let surplus = found.difference(&expected).map(|entry| ("should not have", entry.clone()));
        Ok(missing.chain(surplus).collect())
    }
}

/// Reads a record, and gives the index entries that follow from it.
struct Derivation<'a> {
    indexed: &'a IndexedRecord,
    source: Source<'a>,
}

enum Source<'a> {
    Hashes(Walk<'a>),
    Stream(StreamReader<'a>),
}

impl<'a> Derivation<'a> {
    async fn start(store: &'a Store, names: &KeyNames, indexed: &'a IndexedRecord) -> anyhow::Result<Self> {
        let source = match indexed.record.role {
            Role::Record(Shape::Stream) => Source::Stream(store.read_stream(indexed.record).await?),
            _ => Source::Hashes(store.walk_among(names, indexed.record, Shape::Hash)),
        };
        Ok(Self { indexed, source })
    }

    /// Some more entries, perhaps none, each with the shape of its index; `None` at the end.
    async fn next(&mut self) -> anyhow::Result<Option<Vec<(Shape, IndexEntry)>>> {
        let (IndexedRecord { record, indexes }, mut entries) = (self.indexed, Vec::new());
        let mut add = |owner: &str, name: &str, value: &str| {
            let invalid = || format!("the field {name:?} of {} {owner} is not valid", record.name());
            for index in indexes {
                let derived = (index.derive)(RecordField { owner, name, value }).with_context(invalid)?;
                entries.extend(derived.into_iter().map(|entry| (index.shape, entry)));
            }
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
