//! `cache`: where the replies of public services are kept, and forgetting them.

use std::process::ExitCode;

use super::print;
use super::width::Width;
use crate::config::Config;
use crate::{Error, Result, text, upstream};

#[derive(Clone, Copy, clap::Subcommand)]
pub(super) enum Action {
    /// Print the cache folder, which all the servers share
    Path,
    /// Delete every cached reply
    Clear,
}

pub(super) fn run(action: Action, config: &Config) -> Result<ExitCode> {
    let folder = config
        .cache_dir(&config.section("cache", &[])?)
        .ok_or_else(|| Error::operator("There is no home folder to keep a cache in. Set `dir` in [cache]."))?;
    let shown = folder.display();
    match action {
        Action::Path => print(&shown.to_string())?,
        Action::Clear => {
            let (files, bytes) = upstream::clear_disk(&folder)
                .map_err(|error| Error::operator(format!("Cannot clear the cache in {shown}: {error}.")))?;
            let megabytes = bytes as f64 / f64::from(1 << 20);
            let done = format!("Deleted {} ({megabytes:.1} MB) from {shown}.", text::count(files, "cached file"));
            print(&Width::of_stdout().wrap(&done))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
