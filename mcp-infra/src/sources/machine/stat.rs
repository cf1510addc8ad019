//! The size and age of files, on this machine or over ssh.

use std::collections::HashMap;

use jiff::Timestamp;
use mcp_common::{Result, call};

use crate::sources::ssh::client::Ssh;
use crate::sources::ssh::commands::FILE_SIZES;

pub(crate) struct File {
    pub bytes: u64,
    pub modified: Timestamp,
}

/// By path. One that is not there, or that this user may not see, is left out.
pub(crate) async fn files(ssh: Option<&Ssh>, paths: Vec<String>) -> Result<HashMap<String, File>> {
    match ssh {
        _ if paths.is_empty() => Ok(HashMap::new()),
        Some(ssh) => Ok(ssh.text(FILE_SIZES, &paths).await?.lines().filter_map(printed).collect()),
        None => call::blocking(|| paths.into_iter().filter_map(own).collect()).await,
    }
}

fn own(path: String) -> Option<(String, File)> {
    let file = std::fs::metadata(&path).ok()?;
    Some((path, File { bytes: file.len(), modified: file.modified().ok()?.try_into().ok()? }))
}

fn printed(line: &str) -> Option<(String, File)> {
    let mut words = line.splitn(3, ' ');
    let bytes = words.next()?.parse().ok()?;
    let modified = Timestamp::from_second(words.next()?.parse().ok()?).ok()?;
    Some((words.next()?.to_owned(), File { bytes, modified }))
}
