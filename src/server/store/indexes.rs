//! Rebuilding and checking the indexes that follow from records.

use std::collections::BTreeSet;

use anyhow::Context;

use super::key::{Derive, IndexEntry, Key, RecordField, Role, Shape};
use super::scan::Piece;
use super::{Schema, Store};

/// Writes every such index. They must have been deleted first.
pub(crate) async fn rebuild(store: &Store, schema: &Schema) -> anyhow::Result<()> {
    for key in schema.keys() {
        let Role::Index { shape, record, derive } = key.role else { continue };
        let mut records = store.walk(record, Shape::Hash);
        while let Some(pieces) = records.next().await? {
            let mut pipeline = redis::pipe();
            for IndexEntry { key, member, value } in entries_for(record, derive, &pieces)? {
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

    let mut records = store.walk(record, Shape::Hash);
    while let Some(pieces) = records.next().await? {
        expected.extend(entries_for(record, derive, &pieces)?);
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

fn entries_for(record: &Key, derive: Derive, pieces: &[Piece]) -> anyhow::Result<Vec<IndexEntry>> {
    let mut entries = Vec::new();
    for (key, fields) in pieces {
        let owner = record.owner_in(key).unwrap_or_default();
        for (name, value) in fields {
            let derived = derive(RecordField { owner, name, value });
            entries.extend(derived.with_context(|| format!("the field {name:?} of {key} is not valid"))?);
        }
    }
    Ok(entries)
}
