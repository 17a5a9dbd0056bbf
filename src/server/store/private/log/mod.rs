//! Redis's append-only log, and the proof that it holds all that was acknowledged.
//!
//! Redis loads a log that was cut short without complaint, and goes on writing to one that was deleted.
//! So before the app believes an answer, its [`Witness`] looks at the log's files, and notes their lengths
//! and checksums in the file `acknowledged`. Before Redis starts, [`audit`] holds the log against that note.

mod acknowledged;
mod audit;
mod commands;
mod manifest;
mod salvage;
mod witness;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub(super) use audit::audit;
pub(super) use manifest::Manifest;
pub(super) use salvage::{salvage, set_aside};
pub(crate) use witness::Witness;

/// The log's folder, inside the data folder.
pub(super) const FOLDER: &str = "appendonlydir";

/// Why a log cannot be relied on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LogError {
    /// Something that was acknowledged is missing from it, or may be.
    #[error("{0}")]
    Damaged(String),
    /// It could not be examined, and may be whole.
    #[error("cannot check the league's log: {0}")]
    Io(#[from] io::Error),
}

impl LogError {
    fn damaged(path: &Path, how: impl std::fmt::Display) -> Self {
        Self::Damaged(format!("{} {how}", path.display()))
    }

    /// The failure to reach a file that has to be there.
    fn about(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::damaged(path, "is missing"),
            _ => error.into(),
        }
    }
}

/// Opens a file that has to be there.
fn open(path: &Path) -> Result<File, LogError> {
    File::open(path).map_err(|error| LogError::about(path, error))
}

/// The files in the log's folder, whether or not the manifest lists them.
fn files(data: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(data.join(FOLDER)) {
        Ok(entries) => entries.map(|entry| Ok(entry?.path())).collect(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(vec![]),
        Err(error) => Err(error),
    }
}

/// Makes a new folder in `data`, such as `damaged-2027-01-31T120000Z`, for files that are kept as they were.
fn folder_for_copies(data: &Path, reason: &str) -> io::Result<PathBuf> {
    let name = format!("{reason}-{}", jiff::Timestamp::now().strftime("%Y-%m-%dT%H%M%SZ"));
    let mut path = data.join(&name);
    for number in 2.. {
        if !path.exists() {
            break;
        }
        path = data.join(format!("{name}-{number}"));
    }
    super::folder::create(&path)
}

/// Copies the log's files, if it has any, and returns the copies' folder.
pub(super) fn keep_copy(data: &Path) -> io::Result<Option<PathBuf>> {
    let files = files(data)?;
    if files.is_empty() {
        return Ok(None);
    }
    let copies = folder_for_copies(data, "damaged")?;
    for file in files {
        let copy = copies.join(file.file_name().unwrap_or_default());
        fs::copy(&file, &copy)?;
        File::open(copy)?.sync_all()?;
    }
    Ok(Some(copies))
}

fn truncate(path: &Path, length: u64) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    file.set_len(length)?;
    file.sync_all()
}
