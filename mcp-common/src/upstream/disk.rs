//! Public replies on disk, one file for each key, shared by processes without a lock.
//!
//! A file is a CRC-32 of the rest (4 bytes, big-endian), one line of JSON with the status and the
//! times, and the body. Whatever goes wrong here costs only speed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use bytes::Bytes;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, Result, call};

/// A new file format takes a new folder.
const FORMAT_FOLDER: &str = "v1";
const LIMITS_FOLDER: &str = "limits-v1";
/// The folder is measured at a process's first write, and then after this share of the cap.
const SWEEPS_PER_CAP: u64 = 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    pub(super) status: u16,
    pub(super) fetched_at: Timestamp,
    pub(super) expires_at: Timestamp,
    #[serde(skip)]
    pub(super) body: Bytes,
}

pub(super) struct Disk {
    folder: PathBuf,
    pub(super) limits_folder: PathBuf,
    cap_bytes: u64,
    written_since_sweep: AtomicU64,
}

impl Disk {
    pub(super) fn new(cache_dir: &Path, cap_bytes: u64) -> Self {
        Self {
            folder: cache_dir.join(FORMAT_FOLDER),
            limits_folder: cache_dir.join(LIMITS_FOLDER),
            cap_bytes,
            written_since_sweep: AtomicU64::new(cap_bytes),
        }
    }

    /// Writes a file where replies go and where rate limits go. Gives the folder that holds both.
    pub(super) fn check(&self) -> Result<String> {
        for folder in [&self.folder, &self.limits_folder] {
            let write =
                || std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)?.write_all(b"\n"));
            write().map_err(|error| {
                Error::operator(format!(
                    "Cannot write in {}: {error}. Replies are fetched again by each process, and rate limits are not \
                     shared. Set `dir` in [cache] to a folder that can be written.",
                    folder.display()
                ))
            })?;
        }
        Ok(self.folder.parent().unwrap_or(&self.folder).display().to_string())
    }

    pub(super) fn path(&self, key: &str) -> PathBuf {
        self.folder.join(hex::encode(Sha256::digest(key)))
    }

    pub(super) async fn read(&self, key: &str) -> Option<Stored> {
        let path = self.path(key);
        call::blocking(move || decode(&std::fs::read(path).ok()?.into())).await.ok()?
    }

    pub(super) async fn write(&self, key: &str, stored: Stored) {
        let (folder, path, cap_bytes) = (self.folder.clone(), self.path(key), self.cap_bytes);
        let size = stored.body.len() as u64;
        let is_sweep_due =
            self.written_since_sweep.fetch_add(size, Ordering::Relaxed) + size >= cap_bytes / SWEEPS_PER_CAP;
        if is_sweep_due {
            self.written_since_sweep.store(0, Ordering::Relaxed);
        }
        let work = move || {
            save(&folder, &path, &stored)?;
            if is_sweep_due { sweep(&folder, cap_bytes) } else { Ok(()) }
        };
        if let Ok(Err(error)) = call::blocking(work).await {
            tracing::info!(%error, "the disk cache could not be written");
        }
    }
}

/// Deletes every reply, and gives their number and size. The record of the rate limits stays: it is no copy of anything.
pub(crate) fn clear(cache_dir: &Path) -> io::Result<(usize, u64)> {
    let files = match own_files(&cache_dir.join(FORMAT_FOLDER)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        files => files?,
    };
    for (_, _, path) in &files {
        match std::fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok((files.len(), files.iter().map(|(_, size, _)| size).sum()))
}

/// The time, size and path of each reply, finished or not. `dir` may point at a folder that holds the user's files too.
fn own_files(folder: &Path) -> io::Result<Vec<(SystemTime, u64, PathBuf)>> {
    let is_own = |name: &str| {
        name.starts_with(".tmp") || (name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let files = std::fs::read_dir(folder)?.filter_map(|entry| {
        let entry = entry.ok().filter(|entry| entry.file_name().to_str().is_some_and(is_own))?;
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    });
    Ok(files.collect())
}

/// Ends the life of every entry, as time would.
#[cfg(feature = "test-support")]
pub(crate) fn expire_disk_cache(cache_dir: &Path) -> io::Result<()> {
    rewrite_all(cache_dir, |stored| stored.expires_at = stored.fetched_at)
}

#[cfg(any(test, feature = "test-support"))]
pub(super) fn rewrite_all(cache_dir: &Path, change: impl Fn(&mut Stored)) -> io::Result<()> {
    let folder = cache_dir.join(FORMAT_FOLDER);
    for (_, _, path) in own_files(&folder)? {
        if let Some(mut stored) = decode(&std::fs::read(&path)?.into()) {
            change(&mut stored);
            save(&folder, &path, &stored)?;
        }
    }
    Ok(())
}

fn decode(file: &Bytes) -> Option<Stored> {
    let (checksum, rest) = file.split_first_chunk()?;
    let header = rest.split(|byte| *byte == b'\n').next()?;
    let body = file.slice_ref(rest.get(header.len() + 1..)?);
    let stored = serde_json::from_slice(header).ok()?;
    (crc32fast::hash(rest) == u32::from_be_bytes(*checksum)).then_some(Stored { body, ..stored })
}

fn save(folder: &Path, path: &Path, stored: &Stored) -> io::Result<()> {
    let mut header = serde_json::to_vec(stored)?;
    header.push(b'\n');
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&header);
    checksum.update(&stored.body);

    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    for part in [&checksum.finalize().to_be_bytes()[..], &header, &stored.body] {
        file.write_all(part)?;
    }
    file.persist(path)?;
    Ok(())
}

/// Deletes the oldest files, until there is room for what may be written before the next sweep.
fn sweep(folder: &Path, cap_bytes: u64) -> io::Result<()> {
    let mut files = own_files(folder)?;
    files.sort_unstable();
    let mut kept_bytes = 0;
    for (_, size, path) in files.into_iter().rev() {
        kept_bytes += size;
        if kept_bytes > cap_bytes - cap_bytes / SWEEPS_PER_CAP {
            // Another process may have been quicker.
            std::fs::remove_file(path).ok();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(body: Vec<u8>) -> Stored {
        Stored { status: 200, fetched_at: Timestamp::UNIX_EPOCH, expires_at: Timestamp::MAX, body: body.into() }
    }

    #[tokio::test]
    async fn any_damage_to_an_entry_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let disk = Disk::new(folder.path(), 1 << 20);
        disk.write("key", stored(b"one\ntwo".to_vec())).await;
        assert_eq!(disk.read("key").await.unwrap().body, "one\ntwo");

        let whole = std::fs::read(disk.path("key")).unwrap();
        for place in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[place] ^= 1;
            assert!(decode(&flipped.into()).is_none());
            assert!(decode(&whole[..place].to_vec().into()).is_none());
        }
    }

    #[tokio::test]
    async fn the_folder_stays_within_its_cap() {
        let folder = tempfile::tempdir().unwrap();
        let disk = Disk::new(folder.path(), 100_000);
        for key in 0..40 {
            disk.write(&key.to_string(), stored(vec![0; 9000])).await;
        }
        let sizes = std::fs::read_dir(&disk.folder).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len());
        assert!((80_000..=100_000).contains(&sizes.sum::<u64>()));
        assert!(disk.read("0").await.is_none());
    }
}
