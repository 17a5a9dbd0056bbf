//! The backup file: JSON lines in gzip, whose checksum shows any damage.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::server::store::scan::StreamEntry;

/// Far more than any line that is written.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// The first line. Whatever else changes, this stays readable.
#[derive(Serialize, Deserialize)]
struct Header {
    solveonce_backup: u32,
}

/// Every other line.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Line {
    /// Some fields of a hash. The key is without its prefix.
    Hash { key: String, fields: HashMap<String, String> },
    /// The next entries of a stream.
    Stream { key: String, entries: Vec<StreamEntry> },
    /// The next ledger entry, in a backup of format 1.
    Entry { at: u64, posting: Box<serde_json::value::RawValue> },
    /// The last line.
    End,
}

/// Writes beside the target and renames at the end, so a failed backup leaves an older one whole.
pub(crate) struct BackupWriter(BufWriter<GzEncoder<NamedTempFile>>);

impl BackupWriter {
    pub fn create(path: &Path, format: u32) -> io::Result<Self> {
        if !is_replaceable(path) {
            return Err(io::Error::other("it exists and is not a SolveOnce backup, so choose another name"));
        }
        // Readable by its owner alone: it holds password hashes.
        let file = NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
        let mut writer = Self(BufWriter::new(GzEncoder::new(file, Compression::fast())));
        writer.write(&Header { solveonce_backup: format })?;
        Ok(writer)
    }

    pub fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, line)?;
        self.0.write_all(b"\n")
    }

    pub fn finish(mut self, path: &Path) -> io::Result<()> {
        self.write(&Line::End)?;
        let file = self.0.into_inner()?.finish()?;
        file.as_file().sync_all()?;
        let folder = File::open(file.path().parent().unwrap_or(path));
        file.persist(path)?;
        // This puts the new name on the disk too. Not every file system can do that for a folder.
        let _ = folder.and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Whether `path` is free, an empty file, or an older backup.
fn is_replaceable(path: &Path) -> bool {
    let Ok(existing) = path.metadata() else { return true };
    existing.is_file() && (existing.len() == 0 || BackupReader::open(path).is_ok())
}

pub(crate) struct BackupReader {
    /// The data format of what it holds.
    pub format: u32,
    lines: BufReader<MultiGzDecoder<File>>,
    line: Vec<u8>,
    damaged: String,
}

impl BackupReader {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let damaged = format!("{} is damaged", path.display());
        let mut reader =
            Self { format: 0, lines: BufReader::new(MultiGzDecoder::new(file)), line: vec![], damaged };
        let Ok(Header { solveonce_backup: format }) = reader.read() else {
            bail!("{} is damaged, unpacked or not a SolveOnce backup", path.display())
        };
        Ok(Self { format, ..reader })
    }

    /// The next line. `None` only once the whole file has proved sound.
    pub fn next(&mut self) -> anyhow::Result<Option<Line>> {
        self.next_or_end().with_context(|| self.damaged.clone())
    }

    fn next_or_end(&mut self) -> anyhow::Result<Option<Line>> {
        let line = self.read()?;
        if !matches!(line, Line::End) {
            return Ok(Some(line));
        }
        // Reading on is what makes gzip compare its checksum.
        ensure!(self.lines.fill_buf()?.is_empty(), "something follows its end");
        Ok(None)
    }

    fn read<T: DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        self.line.clear();
        ensure!(
            (&mut self.lines).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)? > 0,
            "it is cut off"
        );
        Ok(serde_json::from_slice(&self.line)?)
    }
}
