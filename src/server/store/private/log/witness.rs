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
    /// The manifest as it was last read, and the stamp that its file had just before.
    manifest: Option<(Stamp, Manifest)>,
}

/// Changes when the manifest is replaced. Its successor can have both its inode and its length.
#[derive(PartialEq)]
struct Stamp {
    inode: u64,
    length: u64,
    modified: (i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Result<Self, LogError> {
        let file = fs::metadata(path).map_err(|error| LogError::about(path, error))?;
        Ok(Self { inode: file.ino(), length: file.len(), modified: (file.mtime(), file.mtime_nsec()) })
    }
}

impl Witness {
    pub fn new(data: &Path) -> Self {
        Self { data: data.to_owned(), seen: Mutex::default() }
    }

    /// Notes what the log has gained. Fails if it has lost anything, or is no longer in the folder.
    pub fn confirm(&self) -> Result<(), LogError> {
        let mut seen = self.seen();
        // At the end of a rewrite, Redis may delete a part just after the manifest has been read.
        self.catch_up(&mut seen).or_else(|_| self.catch_up(&mut seen))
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

    fn catch_up(&self, seen: &mut Seen) -> Result<(), LogError> {
        // The stamp is taken before the manifest is read, so that a change in between shows next time.
        let stamp = Stamp::of(&Manifest::path(&self.data))?;
        let known = seen.manifest.take().filter(|(known, _)| *known == stamp);
        if known.is_some() && seen.acknowledged.is_current(&self.data) {
            seen.manifest = known;
            return Ok(());
        }

        let mut file = AcknowledgedFile::lock(&self.data)?;
        let mut acknowledged = file.read()?.unwrap_or_else(|| seen.acknowledged.clone());
        let manifest = match known {
            Some((_, manifest)) => manifest,
            None => Manifest::read(&self.data)?,
        };
        acknowledged.catch_up(&self.data, &manifest)?;
        file.write(&acknowledged)?;
        *seen = Seen { acknowledged, manifest: Some((stamp, manifest)) };
        Ok(())
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
