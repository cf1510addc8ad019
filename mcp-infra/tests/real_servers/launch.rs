//! Starts real servers for one test: on loopback, in a folder of their own, and killed when dropped.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const STARTUP: Duration = Duration::from_mins(2);

pub(crate) struct Daemon {
    process: Child,
    address: SocketAddr,
    folder: TempDir,
}

impl Daemon {
    /// Runs the command that `prepare` builds for a fresh folder and a free address, and waits until
    /// `ready_path` answers 200.
    pub(crate) fn start(ready_path: &str, prepare: impl FnOnce(&Path, SocketAddr) -> Command) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // Held while `prepare` works, so that no other test is given the port meanwhile.
        let reserved = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = reserved.local_addr().unwrap();
        let mut command = prepare(folder.path(), address);
        let log = File::create(folder.path().join("log")).unwrap();
        command.current_dir(&folder).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        drop(reserved);
        let process = command.spawn().unwrap_or_else(|error| panic!("{command:?} must be installed: {error}"));
        let mut daemon = Self { process, address, folder };
        daemon.wait_until_ready(ready_path);
        daemon
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The whole HTTP response, head included.
    pub(crate) fn get(&self, path: &str) -> std::io::Result<String> {
        let mut stream = TcpStream::connect(self.address)?;
        stream.set_read_timeout(Some(STARTUP))?;
        stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: {}\r\n\r\n", self.address).as_bytes())?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        Ok(response)
    }

    fn wait_until_ready(&mut self, path: &str) {
        let started = Instant::now();
        while !self.get(path).is_ok_and(|response| response.split(' ').nth(1) == Some("200")) {
            let is_starting = self.process.try_wait().unwrap().is_none() && started.elapsed() < STARTUP;
            assert!(
                is_starting,
                "never became ready:\n{}",
                fs::read_to_string(self.folder.path().join("log")).unwrap()
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Made-up samples for a server to start with. Add a metric's series one after another.
#[derive(Default)]
pub(crate) struct History {
    open_metrics: String,
}

impl History {
    /// `series` is as in `up{job="api"}`; `samples` are Unix seconds and values, oldest first.
    pub(crate) fn add(&mut self, series: &str, samples: impl IntoIterator<Item = (i64, f64)>) {
        for (time, value) in samples {
            writeln!(self.open_metrics, "{series} {value} {time}").unwrap();
        }
    }
}

/// `config` is the text of `prometheus.yml`; an empty one scrapes nothing.
pub(crate) fn prometheus(config: &str, history: &History) -> Daemon {
    Daemon::start("/-/ready", |folder, address| {
        fs::write(folder.join("prometheus.yml"), config).unwrap();
        if !history.open_metrics.is_empty() {
            fs::write(folder.join("history"), format!("{}# EOF\n", history.open_metrics)).unwrap();
            let backfill = Command::new("promtool")
                .args(["tsdb", "create-blocks-from", "openmetrics", "history", "tsdb"])
                .current_dir(folder)
                .output()
                .expect("promtool must be installed");
            assert!(backfill.status.success(), "{}", String::from_utf8_lossy(&backfill.stderr));
        }
        let mut command = Command::new("prometheus");
        command.args([
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=tsdb",
            "--storage.tsdb.retention.time=100y",
        ]);
        command.arg(format!("--web.listen-address={address}"));
        command
    })
}
