//! Giving up on a damaged log, or on its damaged end. Only a host's command does this, and nothing is deleted.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::acknowledged::{Acknowledged, AcknowledgedFile};
use super::commands::{self, Rest};
use super::manifest::Manifest;
use super::{FOLDER, LogError, audit};

/// Moves the log out of the way, so that Redis starts empty. Returns where it went, if there was one.
pub(crate) fn set_aside(data: &Path) -> io::Result<Option<PathBuf>> {
    let mut kept = None;
    if data.join(FOLDER).exists() {
        let folder = super::folder_for_copies(data, "damaged")?;
        fs::rename(data.join(FOLDER), &folder)?;
        kept = Some(folder);
    }
    AcknowledgedFile::lock(data)?.write_and_sync(&Acknowledged::default())?;
    Ok(kept)
}

/// Reduces the log to what comes before its first fault: the league as it was at some moment.
/// Returns the folder that keeps the log as it was found, if there was one.
pub(crate) fn salvage(data: &Path) -> Result<Option<PathBuf>, LogError> {
    let mut manifest = Manifest::guess(data)?;
    if !has_whole_base(data, &manifest)? {
        return Ok(set_aside(data)?);
    }
    let kept = super::keep_copy(data)?;

    let acknowledged = AcknowledgedFile::lock(data)?.read()?.unwrap_or_default();
    let mut usable = 1;
    for part in &manifest.parts[1..] {
        usable += 1;
        let scan = commands::scan(super::open(&part.path(data))?)?;
        super::truncate(&part.path(data), scan.whole)?;
        // A later part would build on the commands that this one has lost.
        if scan.rest != Rest::Nothing || acknowledged.length_of(&part.name) > Some(scan.whole) {
            break;
        }
    }
    for part in manifest.parts.split_off(usable) {
        fs::remove_file(part.path(data))?;
    }
    if manifest.parts.len() == 1 {
        let empty = manifest.parts[0].first_after();
        fs::File::create(empty.path(data))?;
        manifest.parts.push(empty);
    }
    manifest.write(data)?;
    AcknowledgedFile::lock(data)?.write_and_sync(&Acknowledged::default())?;
    Ok(kept)
}

/// Part of a base is worthless: it holds some keys as they were, and nothing of the others.
fn has_whole_base(data: &Path, manifest: &Manifest) -> Result<bool, LogError> {
    let Some(base) = manifest.parts.first().filter(|part| part.is_base) else { return Ok(false) };
    let noted = AcknowledgedFile::lock(data)?.read()?.and_then(|note| note.length_of(&base.name));
    match audit::check_finished(data, base) {
        Ok(()) => Ok(noted <= Some(fs::metadata(base.path(data))?.len())),
        Err(LogError::Damaged(_)) => Ok(false),
        Err(error) => Err(error),
    }
}
