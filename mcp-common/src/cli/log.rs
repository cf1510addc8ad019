//! The log on stderr. A thread of its own writes it, so that a client that never reads stderr cannot hang the server.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Lines past these are dropped, and counted.
const MOST_WAITING_LINES: usize = 4096;
const TIME_TO_FLUSH: Duration = Duration::from_secs(1);

/// Made with the first line: most runs log nothing.
static QUEUE: OnceLock<SyncSender<Vec<u8>>> = OnceLock::new();
static UNWRITTEN: AtomicUsize = AtomicUsize::new(0);
static DROPPED: AtomicUsize = AtomicUsize::new(0);

/// Libraries log only their errors: at lower levels they quote whole messages and URLs.
pub(super) fn start(level: LevelFilter) {
    let targets = Targets::new().with_default(level.min(LevelFilter::ERROR)).with_target("mcp_", level);
    tracing_subscriber::registry().with(tracing_subscriber::fmt::layer().with_writer(|| Log)).with(targets).init();
    std::panic::set_hook(Box::new(|panic| write_line(&panic.to_string())));
}

pub(super) fn write_line(text: &str) {
    enqueue(format!("{text}\n").into_bytes());
}

/// Gives the waiting lines a moment to leave before the process ends, also after a panic.
pub(super) struct FlushOnExit;

impl Drop for FlushOnExit {
    fn drop(&mut self) {
        let started = Instant::now();
        while UNWRITTEN.load(Ordering::Acquire) > 0 && started.elapsed() < TIME_TO_FLUSH {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

fn enqueue(line: Vec<u8>) {
    UNWRITTEN.fetch_add(1, Ordering::AcqRel);
    if QUEUE.get_or_init(start_writer).try_send(line).is_err() {
        UNWRITTEN.fetch_sub(1, Ordering::AcqRel);
        DROPPED.fetch_add(1, Ordering::Relaxed);
    }
}

fn start_writer() -> SyncSender<Vec<u8>> {
    let (queue, lines) = sync_channel::<Vec<u8>>(MOST_WAITING_LINES);
    let write = move || {
        for line in lines {
            // With stderr gone there is nowhere left to report to.
            io::stderr().write_all(&line).ok();
            let dropped = DROPPED.swap(0, Ordering::Relaxed);
            if dropped > 0 {
                writeln!(io::stderr(), "{dropped} later log lines were dropped, because stderr was not read.").ok();
            }
            UNWRITTEN.fetch_sub(1, Ordering::AcqRel);
        }
    };
    std::thread::Builder::new().spawn(write).ok();
    queue
}

/// The subscriber writes each line in one piece.
struct Log;

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        enqueue(line.to_vec());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
