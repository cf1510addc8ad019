//! A Docker engine for one test, on a socket in its own folder, with one image: busybox. It needs root.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::ops::Deref;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::engine_cli::{EngineCli, IMAGE, PATIENCE};

/// More than the engine remembers.
const MANY_EVENTS: usize = 300;

pub(crate) struct Dockerd {
    process: Child,
    cli: EngineCli,
    folder: TempDir,
}

impl Dockerd {
    pub(crate) fn start() -> Self {
        Self::start_with("")
    }

    pub(crate) fn start_with(more_flags: &str) -> Self {
        // The paths of the sockets below it are limited in length.
        let folder = tempfile::Builder::new().prefix("dk").tempdir_in("/tmp").unwrap();
        let at = folder.path().display();
        // 20.10 would write a key to /etc/docker. Later engines have none, and refuse the setting.
        let version = Command::new("dockerd").arg("--version").output().expect("dockerd must be installed").stdout;
        let key = format!(r#"{{"deprecated-key-path": "{at}/key.json"}}"#);
        fs::write(format!("{at}/daemon.json"), if version.starts_with(b"Docker version 20.") { &key } else { "{}" })
            .unwrap();
        let log = File::create(format!("{at}/log")).unwrap();
        let flags = format!(
            "--config-file {at}/daemon.json -H unix://{at}/docker.sock --data-root {at}/data --exec-root {at}/exec \
             --pidfile {at}/pid --storage-driver=vfs --bridge=none --iptables=false --ip6tables=false \
             --ip-forward=false --ip-masq=false --userland-proxy=false --cgroup-parent=/mcp-test {more_flags}"
        );
        let mut command = Command::new("dockerd");
        command.args(flags.split_whitespace()).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        let cli = format!("-u DOCKER_CONTEXT DOCKER_CONFIG={at} docker -H unix://{at}/docker.sock");
        let cli = EngineCli::new(cli.split(' ').map(str::to_owned).collect());
        let mut dockerd = Self { process: command.spawn().unwrap(), cli, folder };

        let started = Instant::now();
        while !dockerd.attempt(&["version"]).status.success() {
            let is_starting = dockerd.process.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE;
            assert!(
                is_starting,
                "never became ready:\n{}",
                fs::read_to_string(dockerd.folder.path().join("log")).unwrap()
            );
            std::thread::sleep(Duration::from_millis(100));
        }
        dockerd.import_busybox(dockerd.folder.path());
        dockerd
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// For `DOCKER_HOST`, or `host` in [docker].
    pub(crate) fn host(&self) -> String {
        format!("unix://{}/docker.sock", self.folder.path().display())
    }

    /// Pushes every event so far out of the engine's memory, as health probes soon do on a real machine.
    pub(crate) fn forget_events(&self) {
        for _ in 0..MANY_EVENTS {
            let mut socket = UnixStream::connect(self.folder.path().join("docker.sock")).unwrap();
            write!(socket, "POST /images/{IMAGE}/tag?repo=other HTTP/1.0\r\nContent-Length: 0\r\n\r\n").unwrap();
            let mut reply = String::new();
            socket.read_to_string(&mut reply).unwrap();
            assert!(reply.contains(" 201 "), "{reply}");
        }
    }
}

impl Deref for Dockerd {
    type Target = EngineCli;

    fn deref(&self) -> &EngineCli {
        &self.cli
    }
}

impl Drop for Dockerd {
    fn drop(&mut self) {
        self.remove_all();
        // Asked, not killed, so that it stops its containerd and unmounts its folders.
        let _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::TERM,
        );
        let _ = self.process.wait();
        // It leaves this mount behind, which would keep the folder from being removed.
        let _ = Command::new("umount").arg(self.folder.path().join("exec/netns/default")).output();
    }
}
