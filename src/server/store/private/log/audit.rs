//! Checking the log before Redis loads it, and cutting off a torn last write.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::LogError;
use super::acknowledged::{Acknowledged, AcknowledgedFile};
use super::commands::{self, Rest};
use super::manifest::{Manifest, Part};

/// Checks that the log holds all that was acknowledged, and that Redis can load it. A damaged log is left
/// as it is. If a torn write was cut off, returns the file that it is kept in.
///
/// `withdrawn` is the size of a failed write that Redis has said it took back off the log's end. The
/// witness may have seen those bytes, but nobody was told that they were stored.
pub(crate) fn audit(data: &Path, withdrawn: u64) -> Result<Option<PathBuf>, LogError> {
    let mut file = AcknowledgedFile::lock(data)?;
    let mut acknowledged = file.read()?.unwrap_or_default();
    if acknowledged.extents.is_empty() && is_unused(data)? {
        return Ok(None);
    }

    let manifest = Manifest::read(data)?;
    let Some((last, earlier)) = manifest.parts.split_last() else { return Ok(None) };
    let length = super::open(&last.path(data))?.metadata()?.len();
    let noted = acknowledged.length_of(&last.name);
    if noted.is_some_and(|noted| length < noted && noted <= length + withdrawn) {
        acknowledged.forget(&last.name);
    }
    acknowledged.verify(data, &manifest)?;
    earlier.iter().try_for_each(|part| check_finished(data, part))?;

    let scan = commands::scan(super::open(&last.path(data))?)?;
    let copy = match scan.rest {
        Rest::Nothing => None,
        // Noise could be a damaged last command, unless the note shows that it came later.
        Rest::Noise if noted != Some(scan.whole) => return Err(malformed(data, last, scan.whole)),
        Rest::MoreCommands => return Err(malformed(data, last, scan.whole)),
        Rest::TornWrite | Rest::Noise => {
            let copy = copy_tail(data, last, scan.whole)?;
            shorten_note(&file, &mut acknowledged, last, scan.whole)?;
            super::truncate(&last.path(data), scan.whole)?;
            Some(copy)
        }
    };
    acknowledged.catch_up(data, &manifest)?;
    file.write_and_sync(&acknowledged)?;
    Ok(copy)
}

/// Whether Redis has yet to write anything here.
fn is_unused(data: &Path) -> io::Result<bool> {
    let is_empty = |path: &PathBuf| fs::metadata(path).is_ok_and(|file| file.len() == 0);
    Ok(super::files(data)?.iter().all(is_empty))
}

/// Checks a part that Redis had finished writing.
pub(super) fn check_finished(data: &Path, part: &Part) -> Result<(), LogError> {
    let file = super::open(&part.path(data))?;
    if part.is_snapshot() {
        // Redis checks a snapshot against its own checksum, but would take an empty file for no data.
        let is_empty = file.metadata()?.len() == 0;
        return if is_empty { Err(LogError::damaged(&part.path(data), "is empty")) } else { Ok(()) };
    }
    let scan = commands::scan(file)?;
    if scan.rest == Rest::Nothing { Ok(()) } else { Err(malformed(data, part, scan.whole)) }
}

fn malformed(data: &Path, part: &Part, after: u64) -> LogError {
    LogError::damaged(&part.path(data), format!("is unreadable after byte {after}"))
}

/// The witness may have seen the beginning of a torn write. It is forgotten before it is cut off, so that
/// a crash in between does not look like a loss.
fn shorten_note(
    file: &AcknowledgedFile,
    note: &mut Acknowledged,
    part: &Part,
    length: u64,
) -> io::Result<()> {
    if note.length_of(&part.name) > Some(length) {
        note.forget(&part.name);
        file.write_and_sync(note)?;
    }
    Ok(())
}

fn copy_tail(data: &Path, part: &Part, start: u64) -> io::Result<PathBuf> {
    let path = super::folder_for_copies(data, "torn")?.join(format!("{}.from-{start}", part.name));
    let mut log = File::open(part.path(data))?;
    log.seek(SeekFrom::Start(start))?;
    let mut copy = File::options().write(true).create_new(true).mode(0o600).open(&path)?;
    io::copy(&mut log, &mut copy)?;
    copy.sync_all()?;
    Ok(path)
}
