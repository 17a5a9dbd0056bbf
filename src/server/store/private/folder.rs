//! The data folder: its socket, its locks and its free space.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

/// Locked by the app that runs the folder's Redis.
pub(super) const APP_LOCK: &str = "app.lock";
/// What Redis says. It is locked for as long as that Redis runs.
pub(super) const REDIS_OUTPUT: &str = "redis.log";

/// A Unix socket's path has little more room than this.
const MAX_SOCKET_PATH: usize = 100;
/// A disk counts as full until it takes this much, so that Redis does not stop again at once.
const ROOM_NEEDED: usize = 256 << 10;

/// The folder of a private server's files.
#[derive(Clone)]
pub(crate) struct DataFolder {
    pub(super) path: PathBuf,
    pub(super) socket: PathBuf,
}

impl DataFolder {
    /// Creates it if it is missing.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let path =
            create(path).with_context(|| format!("cannot use {} as the data folder", path.display()))?;
        let mut socket = path.join("redis.sock");
        if socket.as_os_str().len() > MAX_SOCKET_PATH {
            let digest = blake3::hash(path.to_string_lossy().as_bytes()).to_hex();
            let short = Path::new("/tmp").join(format!("solveonce-{}", &digest[..32]));
            let owner = fs::metadata(create(&short)?)?.uid();
            ensure!(owner == fs::metadata(&path)?.uid(), "{} belongs to another user", short.display());
            socket = short.join("redis.sock");
        }
        Ok(Self { path, socket })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn url(&self) -> anyhow::Result<String> {
        let file =
            url::Url::from_file_path(&self.socket).map_err(|()| anyhow!("the socket has no address"))?;
        Ok(format!("redis+unix://{}", file.path()))
    }

    /// Opens one of its files and locks it, unless another process has.
    pub(super) fn lock(&self, name: &str) -> anyhow::Result<Option<File>> {
        let path = self.path.join(name);
        let context = || format!("cannot lock {}", path.display());
        let file = File::options().create(true).append(true).open(&path).with_context(context)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(context),
        }
    }

    /// Whether `file` is still the one that the folder has under `name`.
    pub(super) fn has(&self, name: &str, file: &File) -> bool {
        match (fs::metadata(self.path.join(name)), file.metadata()) {
            (Ok(named), Ok(open)) => (named.dev(), named.ino()) == (open.dev(), open.ino()),
            _ => false,
        }
    }

    pub(super) fn is_nearly_full(&self) -> bool {
        free_space(&self.path).is_some_and(|free| free < ROOM_NEEDED as u64)
    }

    /// Finds out by writing, which also shows a quota, or a disk that has become read-only.
    pub(super) fn check_room(&self) -> anyhow::Result<()> {
        let write = || {
            let mut file = tempfile::tempfile_in(&self.path)?;
            file.write_all(&vec![1; ROOM_NEEDED])?;
            file.sync_data()
        };
        write().map_err(|error| {
            // The kind leaves out the temporary file's name, so that the message stays the same.
            let cause = match error.kind() {
                io::ErrorKind::StorageFull => "No space left on device".to_owned(),
                kind => kind.to_string(),
            };
            anyhow!(
                "cannot write to the disk of {}: {cause}. Nothing is lost; make room there to go on",
                self.path.display()
            )
        })
    }

    /// Removes the folder that was made for the socket alone, if one was.
    pub(super) fn remove_socket_folder(&self) {
        if let Some(short) = self.socket.parent().filter(|&parent| parent != self.path) {
            let _ = fs::remove_dir(short);
        }
    }
}

/// Creates a folder that only its owner can open, and returns its real path.
pub(crate) fn create(path: &Path) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    path.canonicalize()
}

/// The bytes that the disk of `folder` has left.
pub(crate) fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}
