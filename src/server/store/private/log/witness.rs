//! Confirming, after Redis has answered a write, that what it wrote is in the data folder.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::LogError;
use super::acknowledged::{Acknowledged, AcknowledgedFile};
use super::manifest::Manifest;

/// Redis syncs a write to the log before it answers. So whatever the log holds once an answer has
/// arrived includes that write, and no question to Redis and no further sync is needed.
pub(crate) struct Witness {
    data: PathBuf,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    acknowledged: Acknowledged,
    /// The manifest and each part, as they were when `acknowledged` was written.
    stamps: Vec<(PathBuf, Stamp)>,
}

/// Changes when a file is written to or replaced.
#[derive(PartialEq)]
struct Stamp {
    inode: u64,
    length: u64,
    /// For the manifest, whose successor can have both its inode and its length.
    modified: Option<(i64, i64)>,
}

impl Stamp {
    /// Whether the file at `path` still has this stamp.
    fn is_on(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|file| {
            (file.ino(), file.len()) == (self.inode, self.length)
                && self.modified.is_none_or(|modified| modified == (file.mtime(), file.mtime_nsec()))
        })
    }
}

impl Witness {
    pub fn new(data: &Path) -> Self {
        Self { data: data.to_owned(), seen: Mutex::default() }
    }

    /// Notes what the log has gained. Fails if it has lost anything, or is no longer in the folder.
    pub fn confirm(&self) -> Result<(), LogError> {
        let mut seen = self.seen();
        if !seen.stamps.is_empty() && seen.stamps.iter().all(|(path, stamp)| stamp.is_on(path)) {
            return Ok(());
        }
        // At the end of a rewrite, Redis may delete a part just after the manifest has been read.
        *seen = self.catch_up(&seen.acknowledged).or_else(|_| self.catch_up(&seen.acknowledged))?;
        Ok(())
    }

    /// Makes sure that the note is in the folder and on the disk, even if the folder is a new one.
    pub fn persist(&self) -> io::Result<()> {
        let seen = self.seen();
        let mut file = AcknowledgedFile::lock(&self.data)?;
        let acknowledged = file.read()?.unwrap_or_else(|| seen.acknowledged.clone());
        file.write_and_sync(&acknowledged)
    }

    /// Forgets the old log, and takes note of the one that Redis has just written from memory.
    pub fn start_over(&self) -> Result<(), LogError> {
        AcknowledgedFile::lock(&self.data)?.write(&Acknowledged::default())?;
        *self.seen() = Seen::default();
        self.confirm()
    }

    pub fn has_note(&self) -> bool {
        AcknowledgedFile::path(&self.data).exists()
    }

    fn catch_up(&self, last_seen: &Acknowledged) -> Result<Seen, LogError> {
        let manifest_path = Manifest::path(&self.data);
        // Taken before the manifest is read, so that a change in between shows next time.
        let before = super::open(&manifest_path)?.metadata()?;
        let modified = Some((before.mtime(), before.mtime_nsec()));
        let mut stamps = vec![(manifest_path, Stamp { inode: before.ino(), length: before.len(), modified })];

        let mut file = AcknowledgedFile::lock(&self.data)?;
        let mut acknowledged = file.read()?.unwrap_or_else(|| last_seen.clone());
        acknowledged.catch_up(&self.data, &Manifest::read(&self.data)?)?;
        file.write(&acknowledged)?;

        stamps.extend(acknowledged.extents.iter().map(|extent| {
            (extent.path(&self.data), Stamp { inode: extent.inode, length: extent.length, modified: None })
        }));
        Ok(Seen { acknowledged, stamps })
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
