//! Writing records to a file, and reading them back into Redis.
//!
//! A backup is taken while the league is in use, so it is not a picture of one moment. It reads whatever is
//! referred to after what refers to it, so that no reference dangles. It holds no index, since a restore
//! rebuilds those from the records.

mod file;
mod load;
mod save;

pub(crate) use file::{BackupReader, BackupWriter, Line};
pub(crate) use load::Loader;
pub(crate) use save::{copy_hashes, save};
