//! A container's log, as the kubelet gives it.

use jiff::Timestamp;
use mcp_common::{Reply, Request, Result};

pub(crate) const MOST_BYTES: usize = 16 << 20;
/// With status 200, for a run whose log has been removed.
const GONE: [&str; 2] = ["unable to retrieve container logs", "failed to try resolving symlinks"];

/// One run of one container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub namespace: String,
    pub pod: String,
    pub container: String,
    /// The run before the one that is going on. Of a container that is down, the latest run is the one that ended.
    pub is_previous: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub since: Option<Timestamp>,
    pub last_lines: Option<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Log {
    /// Oldest first.
    pub lines: Vec<(Timestamp, Box<str>)>,
    /// [`MOST_BYTES`] were read, and later lines were not.
    pub is_cut: bool,
    pub is_gone: bool,
}

pub(super) fn request(path: Request, run: &Run, span: Span) -> Request {
    let options = [
        run.is_previous.then(|| ("previous", "true".to_owned())),
        span.since.map(|since| ("sinceTime", format!("{since:.0}"))),
        span.last_lines.map(|lines| ("tailLines", lines.to_string())),
    ];
    // Asked for text/plain, the server answers 406.
    let request = path.accept("*/*").query("container", &run.container).query("timestamps", true);
    let request = request.query("limitBytes", MOST_BYTES);
    options.into_iter().flatten().fold(request, |request, (name, value)| request.query(name, value))
}

pub(super) fn parse(reply: &Reply) -> Result<Log> {
    let body = String::from_utf8_lossy(reply.bytes());
    let mut read = Log { is_cut: reply.bytes().len() >= MOST_BYTES, ..Log::default() };
    for line in body.lines() {
        let (stamp, text) = line.split_once(' ').unwrap_or((line, ""));
        match (stamp.parse(), read.lines.last()) {
            (Ok(time), _) => read.lines.push((time, text.into())),
            // The kubelet's own remark on a read that failed midway.
            (Err(_), Some(&(time, _))) => read.lines.push((time, line.into())),
            (Err(_), None) if GONE.iter().any(|words| line.starts_with(words)) => {
                return Ok(Log { is_gone: true, ..read });
            }
            (Err(_), None) => {
                reply.require_content()?;
                return Err(reply.error(format!("sent no log, but: {}.", reply.quote(line, 160))));
            }
        }
    }
    Ok(read)
}
