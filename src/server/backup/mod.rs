//! Backups, taken while the league is in use.
//!
//! A backup is the ledger up to one entry, and the hashes that do not follow from it. Those are
//! read afterwards, and whatever is referred to is read after what refers to it, so no reference
//! dangles. A restore rebuilds every index and balance, so the copy is consistent without Redis
//! ever having stood still.

mod file;
mod restore;
mod save;

pub(crate) use restore::restore;
pub(crate) use save::save;
