//! How large the containers' logs are, which the engine does not say.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use mcp_common::Result;
use tokio::time::{Instant, timeout_at};

use super::client::Engine;
use super::container::Container;
use super::details::Details;
use crate::sources::machine::stat;
use crate::sources::ssh::client::Ssh;

const ROTATED_FILES: usize = 9;
const MOST_COUNTED_BYTES: u64 = 32 << 20;
const TIME_TO_COUNT: Duration = Duration::from_secs(8);
const AT_ONCE: usize = 4;

/// How the files of an engine's machine can be looked at.
#[derive(Clone, Copy)]
pub(crate) enum Access<'a> {
    None,
    Direct,
    Over(&'a Ssh),
}

pub(super) struct LogSize {
    pub container: String,
    pub bytes: u64,
    /// It is that of the files. Otherwise it is that of the lines which were read, and so too low.
    pub is_exact: bool,
    /// The counting stopped before its end, so it may be of any size.
    pub is_cut_short: bool,
}

/// Usually only root may look at the files, so a log that cannot be measured there is read and counted.
pub(super) async fn log_sizes(engine: &Engine, access: Access<'_>) -> Result<Vec<LogSize>> {
    let inspect = |container: Container| async move { Some((engine.inspect(&container).await.ok()??, container)) };
    let all: Vec<_> = stream::iter(engine.containers().await?).map(inspect).buffered(AT_ONCE).collect().await;
    let all: Vec<(Details, Container)> = all.into_iter().flatten().collect();
    let paths = all.iter().flat_map(|(details, container)| files_of(details, container)).collect();
    let files = match access {
        Access::None => Ok([].into()),
        Access::Direct => stat::files(None, paths).await,
        Access::Over(ssh) => stat::files(Some(ssh), paths).await,
    };
    let (files, deadline) = (&files.unwrap_or_default(), Instant::now() + TIME_TO_COUNT);
    let measure = |(details, container): (Details, Container)| async move {
        let sizes = files_of(&details, &container).into_iter().filter_map(|path| Some(files.get(&path)?.bytes));
        let on_disk = sizes.reduce(u64::saturating_add);
        let (mut bytes, mut is_cut_short) = (on_disk.unwrap_or(0), false);
        // Other drivers keep the lines elsewhere than on the engine's disk.
        if on_disk.is_none()
            && ["json-file", "local", "k8s-file"].contains(&details.host_config.log_config.driver.as_str())
        {
            let counted = timeout_at(deadline, count(engine, container.name(), &details, &mut bytes)).await;
            is_cut_short = !matches!(counted, Ok(Ok(()))) || bytes >= MOST_COUNTED_BYTES;
        }
        LogSize { container: container.name().to_owned(), bytes, is_exact: on_disk.is_some(), is_cut_short }
    };
    Ok(stream::iter(all).map(measure).buffer_unordered(AT_ONCE).collect().await)
}

/// Only a path that has the container's id in it, so that an engine cannot have other files looked at.
fn files_of(details: &Details, container: &Container) -> Vec<String> {
    let path = &details.log_path;
    let rotated = (1..=ROTATED_FILES).flat_map(|number| [format!("{path}.{number}"), format!("{path}.{number}.gz")]);
    let is_rotated = details.host_config.log_config.options.most_files.is_some();
    let files = [path.clone()].into_iter().chain(rotated.filter(|_| is_rotated));
    files.filter(|_| path.contains(&container.id)).collect()
}

async fn count(engine: &Engine, name: &str, details: &Details, bytes: &mut u64) -> Result<()> {
    let mut log = engine.log_of_inspected(name, details, None, None).await?;
    while *bytes < MOST_COUNTED_BYTES && log.read_piece(|line| *bytes += line.text.len() as u64 + 1).await? {}
    Ok(())
}
