//! The file in which Redis lists the parts of its log.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{FOLDER, LogError};

/// The parts, in the order of loading: a base, which holds the data as it was when Redis last rewrote the
/// log, and then the files of later commands.
#[derive(Debug, Default)]
pub(crate) struct Manifest {
    pub(super) parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub(super) struct Part {
    pub name: String,
    pub sequence: u64,
    pub is_base: bool,
}

impl Manifest {
    pub(super) fn path(data: &Path) -> PathBuf {
        data.join(FOLDER).join("appendonly.aof.manifest")
    }

    pub fn read(data: &Path) -> Result<Self, LogError> {
        let path = Self::path(data);
        let mut bytes = vec![];
        super::open(&path)?.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        // Type `h` is history: a part that a rewrite has replaced, and that Redis is about to delete.
        let lines = text.lines().filter(|line| !line.starts_with('#') && !line.contains(" type h"));
        let parts: Option<Vec<Part>> = lines.map(|line| Part::named(line.split(' ').nth(1)?)).collect();
        match parts {
            Some(parts) if text.ends_with('\n') && parts.iter().any(|part| !part.is_base) => {
                Ok(Self { parts })
            }
            _ => Err(LogError::damaged(&path, "is cut short or unreadable")),
        }
    }

    /// The manifest that the files in the log's folder suggest: the newest base, and what came after it.
    pub(super) fn guess(data: &Path) -> io::Result<Self> {
        let files = super::files(data)?;
        let mut parts: Vec<Part> =
            files.iter().filter_map(|path| Part::named(path.file_name()?.to_str()?)).collect();
        parts.sort_by_key(|part| (!part.is_base, part.sequence));
        let mut manifest = Self { parts };
        let generation = manifest.generation();
        manifest.parts.retain(|part| part.sequence >= generation);
        Ok(manifest)
    }

    pub(super) fn write(&self, data: &Path) -> io::Result<()> {
        let line = |part: &Part| {
            let kind = if part.is_base { 'b' } else { 'i' };
            format!("file {} seq {} type {kind}\n", part.name, part.sequence)
        };
        fs::write(Self::path(data), self.parts.iter().map(line).collect::<String>())?;
        File::open(Self::path(data))?.sync_all()
    }

    /// The base's number, which rises each time Redis rewrites the log.
    pub(super) fn generation(&self) -> u64 {
        self.parts.iter().filter(|part| part.is_base).map(|part| part.sequence).max().unwrap_or(0)
    }

    /// Whether the base is a snapshot in Valkey's own format, which Redis takes for a damaged list of commands.
    pub fn has_valkey_snapshot(&self, data: &Path) -> bool {
        let mut start = [0; 6];
        let mut read = |part: &Part| File::open(part.path(data))?.read_exact(&mut start);
        self.parts.first().is_some_and(|base| read(base).is_ok()) && start == *b"VALKEY"
    }

    /// Whether every version of Redis and Valkey can load the log.
    pub fn is_portable(&self) -> bool {
        !self.parts.iter().any(Part::is_snapshot)
    }
}

impl Part {
    /// Reads a name such as `appendonly.aof.3.incr.aof`.
    fn named(name: &str) -> Option<Self> {
        let (sequence, kind) = name.strip_prefix("appendonly.aof.")?.split_once('.')?;
        let is_base = match kind {
            "base.aof" | "base.rdb" => true,
            "incr.aof" => false,
            _ => return None,
        };
        Some(Self { name: name.to_owned(), sequence: sequence.parse().ok()?, is_base })
    }

    /// The file for the commands that follow this base.
    pub fn first_after(&self) -> Self {
        Self { name: format!("appendonly.aof.{}.incr.aof", self.sequence), is_base: false, ..*self }
    }

    pub fn path(&self, data: &Path) -> PathBuf {
        data.join(FOLDER).join(&self.name)
    }

    /// Whether it is in Redis's binary format, which differs between versions, and not a list of commands.
    pub fn is_snapshot(&self) -> bool {
        self.name.ends_with(".rdb")
    }
}
