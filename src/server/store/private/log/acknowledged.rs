//! The file `acknowledged`: how far the log had got when the app last believed an answer.
//!
//! It is written after Redis has synced the log, and is not itself synced while the league is served.
//! It is therefore exact after any crash of a process. After a power cut it can be some seconds old,
//! which does no harm: a log may hold more than it says, but never less.

use std::fs::{self, File, Metadata};
use std::io::{self, BufReader};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use super::{FOLDER, LogError};

/// One sector, which a disk writes whole. Keeping to one size also means that a full disk can take it.
const PADDED_BYTES: usize = 512;
/// How much of the log is read at a time.
const CHUNK_BYTES: u64 = 1 << 16;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Acknowledged {
    /// See [`Manifest::generation`].
    generation: u64,
    pub extents: Vec<Extent>,
}

/// The beginning of one part of the log.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Extent {
    pub name: String,
    pub length: u64,
    crc32: u32,
    /// Shows that another file has taken the name while Redis writes on to the old one.
    pub inode: u64,
}

impl Acknowledged {
    /// Checks that the log still holds all of this, byte for byte.
    pub fn verify(&mut self, data: &Path, manifest: &Manifest) -> Result<(), LogError> {
        self.follow_rewrite(data, manifest)?;
        for extent in &mut self.extents {
            let (file, metadata) = extent.open(data)?;
            let mut found = Extent::default();
            found.extend(&file, extent.length)?;
            if found.crc32 != extent.crc32 {
                return Err(LogError::damaged(&extent.path(data), "has changed since it was written"));
            }
            // The folder may have been copied here while no Redis ran.
            extent.inode = metadata.ino();
        }
        Ok(())
    }

    /// Whether the parts still have just these lengths. The newest is the likeliest to have grown, and comes first.
    pub fn is_current(&self, data: &Path) -> bool {
        self.extents.iter().rev().all(|extent| extent.is_whole_file(data))
    }

    /// Takes in what has been added to the log.
    pub fn catch_up(&mut self, data: &Path, manifest: &Manifest) -> Result<(), LogError> {
        self.follow_rewrite(data, manifest)?;
        for part in &manifest.parts {
            if self.length_of(&part.name).is_none() {
                let inode = super::open(&part.path(data))?.metadata()?.ino();
                self.extents.push(Extent { name: part.name.clone(), inode, ..Extent::default() });
            }
        }
        for extent in self.extents.iter_mut().filter(|extent| !extent.is_whole_file(data)) {
            let (file, metadata) = extent.open(data)?;
            if metadata.ino() != extent.inode {
                return Err(LogError::damaged(&extent.path(data), "was replaced"));
            }
            extent.extend(&file, metadata.len())?;
        }
        Ok(())
    }

    pub fn length_of(&self, name: &str) -> Option<u64> {
        self.extents.iter().find(|extent| extent.name == name).map(|extent| extent.length)
    }

    pub fn forget(&mut self, name: &str) {
        self.extents.retain(|extent| extent.name != name);
    }

    /// Drops the parts that a newer base has replaced. No part may leave the manifest in any other way.
    fn follow_rewrite(&mut self, data: &Path, manifest: &Manifest) -> Result<(), LogError> {
        let is_listed = |extent: &Extent| manifest.parts.iter().any(|part| part.name == extent.name);
        if manifest.generation() > self.generation {
            self.generation = manifest.generation();
            self.extents.retain(is_listed);
        }
        match self.extents.iter().find(|extent| !is_listed(extent)) {
            Some(extent) => Err(LogError::damaged(&Manifest::path(data), format!("lacks {}", extent.name))),
            None => Ok(()),
        }
    }
}

impl Extent {
    pub fn path(&self, data: &Path) -> PathBuf {
        data.join(FOLDER).join(&self.name)
    }

    fn is_whole_file(&self, data: &Path) -> bool {
        fs::metadata(self.path(data)).is_ok_and(|file| (file.ino(), file.len()) == (self.inode, self.length))
    }

    fn open(&self, data: &Path) -> Result<(File, Metadata), LogError> {
        let path = self.path(data);
        let file = super::open(&path)?;
        let metadata = file.metadata()?;
        let length = metadata.len();
        if length < self.length {
            let how = format!("is cut short, to {length} of its {} bytes", self.length);
            return Err(LogError::damaged(&path, how));
        }
        Ok((file, metadata))
    }

    /// Reads on as far as `length`, and adds those bytes to the checksum.
    fn extend(&mut self, file: &File, length: u64) -> io::Result<()> {
        let (mut checksum, mut chunk) = (crc32fast::Hasher::new_with_initial(self.crc32), Vec::new());
        while self.length < length {
            chunk.resize(CHUNK_BYTES.min(length - self.length) as usize, 0);
            file.read_exact_at(&mut chunk, self.length)?;
            checksum.update(&chunk);
            self.length += chunk.len() as u64;
        }
        self.crc32 = checksum.finalize();
        Ok(())
    }
}

/// The open file. It is locked until this is dropped, because instances and commands share it.
pub(super) struct AcknowledgedFile(File);

impl AcknowledgedFile {
    pub fn path(data: &Path) -> PathBuf {
        data.join("acknowledged")
    }

    /// Creates it if it is missing.
    pub fn lock(data: &Path) -> io::Result<Self> {
        let mut options = File::options();
        let file = options.read(true).write(true).create(true).mode(0o600).open(Self::path(data))?;
        file.lock()?;
        Ok(Self(file))
    }

    /// `None` if it is new or unreadable.
    pub fn read(&mut self) -> io::Result<Option<Acknowledged>> {
        // After the text comes padding, or the end of a longer text that it has replaced.
        match serde_json::Deserializer::from_reader(BufReader::new(&self.0)).into_iter().next() {
            Some(Err(error)) if error.is_io() => Err(error.into()),
            first => Ok(first.and_then(Result::ok)),
        }
    }

    pub fn write(&self, acknowledged: &Acknowledged) -> io::Result<()> {
        let mut text = serde_json::to_vec(acknowledged)?;
        text.resize(text.len().max(PADDED_BYTES), b' ');
        self.0.write_all_at(&text, 0)
    }

    pub fn write_and_sync(&self, acknowledged: &Acknowledged) -> io::Result<()> {
        self.write(acknowledged)?;
        self.0.sync_all()
    }
}
