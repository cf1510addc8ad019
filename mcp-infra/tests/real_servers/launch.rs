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
/// In the config of a Prometheus, stands for the address that it is given.
pub(crate) const OWN_ADDRESS: &str = "own-address";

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
        daemon.wait_for(ready_path, is_success);
        daemon
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Host and port, as a scrape target is written.
    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// The whole HTTP response, head included.
    pub(crate) fn get(&self, path: &str) -> std::io::Result<String> {
        self.send("GET", path, "")
    }

    /// Seeds the server, which must accept it.
    pub(crate) fn post(&self, path: &str, body: &str) {
        let response = self.send("POST", path, body).unwrap();
        assert!(is_success(&response), "{response}");
    }

    /// Waits until the response to `path` passes the test: for a first scrape, or for an alert to fire.
    pub(crate) fn wait_for(&mut self, path: &str, is_as_wanted: impl Fn(&str) -> bool) {
        let started = Instant::now();
        while !self.get(path).is_ok_and(|response| is_as_wanted(&response)) {
            let may_still_come = self.process.try_wait().unwrap().is_none() && started.elapsed() < STARTUP;
            assert!(
                may_still_come,
                "{path} never answered as wanted: {:?}\n{}",
                self.get(path),
                fs::read_to_string(self.folder.path().join("log")).unwrap()
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn send(&self, method: &str, path: &str, body: &str) -> std::io::Result<String> {
        let mut stream = TcpStream::connect(self.address)?;
        stream.set_read_timeout(Some(STARTUP))?;
        let head =
            format!("Host: {}\r\nContent-Type: application/json\r\nContent-Length: {}", self.address, body.len());
        stream.write_all(format!("{method} {path} HTTP/1.0\r\n{head}\r\n\r\n{body}").as_bytes())?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        Ok(response)
    }
}

fn is_success(response: &str) -> bool {
    response.split(' ').nth(1).is_some_and(|status| status.starts_with('2'))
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
    prometheus_with_rules(config, "", history)
}

/// `rules` is the text of `rules.yml`, which `config` names under `rule_files`.
pub(crate) fn prometheus_with_rules(config: &str, rules: &str, history: &History) -> Daemon {
    Daemon::start("/-/ready", |folder, address| {
        fs::write(folder.join("rules.yml"), rules).unwrap();
        fs::write(folder.join("prometheus.yml"), config.replace(OWN_ADDRESS, &address.to_string())).unwrap();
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
            // An alert that fires before Alertmanager is discovered would otherwise wait a minute.
            "--rules.alert.resend-delay=1s",
        ]);
        command.arg(format!("--web.listen-address={address}"));
        command
    })
}

/// Notifies nobody. `more_config` is added to its file, as for `inhibit_rules`.
pub(crate) fn alertmanager(more_config: &str) -> Daemon {
    Daemon::start("/-/ready", |folder, address| {
        let config = format!("route: {{receiver: nobody}}\nreceivers: [{{name: nobody}}]\n{more_config}");
        fs::write(folder.join("alertmanager.yml"), config).unwrap();
        let mut command = Command::new("prometheus-alertmanager");
        command.args(["--config.file=alertmanager.yml", "--storage.path=data", "--cluster.listen-address="]);
        command.arg(format!("--web.listen-address={address}"));
        command
    })
}

/// Runs only the named collectors, and also serves `metrics`, which is in the text format.
pub(crate) fn node_exporter(collectors: &[&str], metrics: &str) -> Daemon {
    Daemon::start("/", |folder, address| {
        fs::write(folder.join("made_up.prom"), metrics).unwrap();
        let mut command = Command::new("prometheus-node-exporter");
        command.args(["--collector.disable-defaults", "--collector.textfile", "--collector.textfile.directory=."]);
        command.args(collectors.iter().map(|collector| format!("--collector.{collector}")));
        command.arg(format!("--web.listen-address={address}"));
        command
    })
}

/// `config` has Prometheus's `scrape_configs`; an empty one scrapes nothing.
pub(crate) fn victoria_metrics(config: &str, history: &History) -> Daemon {
    let daemon = Daemon::start("/health", |folder, address| {
        fs::write(folder.join("scrape.yml"), config).unwrap();
        let mut command = Command::new("victoria-metrics");
        command.args(["-storageDataPath=data", "-promscrape.config=scrape.yml", "-retentionPeriod=100y"]);
        command.arg(format!("-httpListenAddr={address}"));
        command
    });
    if !history.open_metrics.is_empty() {
        // It wants milliseconds, and shows new samples only once they are flushed.
        daemon.post("/api/v1/import/prometheus", &history.open_metrics.replace('\n', "000\n"));
        daemon.get("/internal/force_flush").unwrap();
    }
    daemon
}
