//! Bringing the data of an earlier release to the present format.
//!
//! A migration goes through stages, and the league's record names the one that it has reached. Each stage
//! leaves what it reads as it was, so a migration that is killed takes that stage again from its start.

pub(crate) mod format_1;
mod lock;

use anyhow::ensure;
pub(crate) use lock::with_lock;

/// The version of the data's layout, in Redis and in backups.
pub(crate) const FORMAT: u32 = 2;

/// How far a migration has got. The league is closed until it has finished.
#[derive(Debug, Clone, Copy, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Stage {
    /// The new records are being written, beside the old ones.
    Converting,
    /// The old records are being deleted, and the indexes rebuilt.
    Indexing,
}

pub(crate) fn check_format(format: u32) -> anyhow::Result<()> {
    ensure!(format <= FORMAT, "this data has format {format}, from a newer SolveOnce: upgrade to open it");
    ensure!(format >= 1, "this data has no format that SolveOnce knows");
    Ok(())
}
