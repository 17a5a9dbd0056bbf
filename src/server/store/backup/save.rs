//! Taking a backup.

use std::path::Path;

use anyhow::Context;

use super::file::{BackupWriter, Line};
use crate::server::store::key::{Key, PREFIX, Role, Shape};
use crate::server::store::{Schema, Store};

/// Writes every record of `schema`, whose format is `format`. Returns how many ledger entries that was.
pub(crate) async fn save(store: &Store, schema: &Schema, format: u32, path: &Path) -> anyhow::Result<u64> {
    let unwritable = || format!("cannot write {}", path.display());
    let mut file = BackupWriter::create(path, format).with_context(unwritable)?;
    let mut entries = 0;
    for key in schema.keys() {
        match key.role {
            Role::Record(Shape::Stream) => entries += copy_stream(store, key, &mut file).await?,
            Role::Record(_) => copy_hashes(store, key, &mut file).await?,
            _ => (),
        }
    }
    file.finish(path).with_context(unwritable)?;
    Ok(entries)
}

pub(crate) async fn copy_hashes(store: &Store, key: &Key, file: &mut BackupWriter) -> anyhow::Result<()> {
    let mut walk = store.walk(key, Shape::Hash);
    while let Some(pieces) = walk.next().await? {
        for (name, fields) in pieces {
            file.write(&Line::Hash { key: without_prefix(&name), fields })?;
        }
    }
    Ok(())
}

async fn copy_stream(store: &Store, key: &Key, file: &mut BackupWriter) -> anyhow::Result<u64> {
    let (mut stream, mut count) = (store.read_stream(key).await?, 0);
    while let Some(entries) = stream.next().await? {
        count += entries.len() as u64;
        file.write(&Line::Stream { key: without_prefix(&key.name()), entries })?;
    }
    Ok(count)
}

fn without_prefix(name: &str) -> String {
    name.strip_prefix(PREFIX).unwrap_or(name).to_owned()
}
