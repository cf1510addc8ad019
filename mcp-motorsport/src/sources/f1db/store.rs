//! The database's file in the cache folder. It is only ever replaced whole, so processes share it without a lock.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;

use super::database::Database;

const BETWEEN_TRIES: Duration = Duration::from_millis(50);
const UNFINISHED: &str = ".tmp-f1db-";
/// An unfinished file this old was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_mins(10);

pub(super) fn modified(file: &Path) -> Option<Timestamp> {
    file.metadata().ok()?.modified().ok()?.try_into().ok()
}

/// `None` if the file is missing or damaged.
pub(super) fn load(file: &Path) -> Option<Database> {
    Database::load(file).ok()?
}

/// Gives the time at which the new file says that it was written.
pub(super) fn save(database: &Database, file: &Path) -> io::Result<Option<Timestamp>> {
    let folder = file.parent().ok_or(io::ErrorKind::NotFound)?;
    std::fs::create_dir_all(folder)?;
    remove_abandoned(folder)?;
    let unfinished = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(folder)?;
    database.save(unfinished.path().to_str().ok_or(io::ErrorKind::InvalidFilename)?).map_err(io::Error::other)?;
    // Its age is judged by our clock, which a network share need not keep.
    unfinished.as_file().set_modified(SystemTime::now())?;
    unfinished.as_file().sync_all()?;
    unfinished.persist(file)?;
    Ok(modified(file))
}

fn remove_abandoned(folder: &Path) -> io::Result<()> {
    for entry in std::fs::read_dir(folder)?.flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) && age().is_some_and(|age| age > ABANDONED_AFTER)
        {
            // Another process may have been quicker.
            std::fs::remove_file(entry.path()).ok();
        }
    }
    Ok(())
}

/// Waits until no other process is downloading. The turn lasts until the file is dropped, or the process dies.
/// `None` where nothing can be locked, which costs at worst a second download.
pub(super) async fn take_turn(lock: Option<PathBuf>) -> Option<File> {
    let lock = lock?;
    std::fs::create_dir_all(lock.parent()?).ok()?;
    let file = File::options().create(true).truncate(false).write(true).open(lock).ok()?;
    loop {
        match file.try_lock() {
            Ok(()) => return Some(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(BETWEEN_TRIES).await,
            Err(TryLockError::Error(_)) => return None,
        }
    }
}
