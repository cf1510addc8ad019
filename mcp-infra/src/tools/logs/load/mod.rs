//! Feeds a digest from Docker, Kubernetes, the journal or Loki.

mod docker;
mod journal;
pub(super) mod kubernetes;
mod loki;

use mcp_common::{Result, call};

pub(super) use self::docker::containers;
pub(super) use self::journal::unit;
pub(super) use self::loki::logql;
use crate::model::logs::digest::Digest;
use crate::model::time::Window;

/// Of a source that was silent in the usual period.
const TAIL_LINES: usize = 200;

#[derive(Clone, Copy)]
pub(super) enum Period {
    /// Up to the present.
    Recent(Window),
    Past(Window),
    /// The last few lines, however old.
    Tail,
}

/// Folding a long log takes a while, so it is done on another thread.
async fn fill(digest: &mut Digest, push_lines: impl FnOnce(&mut Digest) + Send + 'static) -> Result<()> {
    let mut taken = std::mem::take(digest);
    *digest = call::blocking(move || {
        push_lines(&mut taken);
        taken
    })
    .await?;
    Ok(())
}

fn only_the_newest(lines: usize, of: &str) -> String {
    format!("Only the newest {lines} lines of {of} were read. For older ones, set `until`.")
}
