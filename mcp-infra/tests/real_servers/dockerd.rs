//! A Docker engine for one test, on a socket in its own folder, with one image: busybox. It needs root.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_mins(2);
const IMAGE: &str = "busybox:local";

pub(crate) struct Dockerd {
    process: Child,
    folder: TempDir,
}

impl Dockerd {
    pub(crate) fn start() -> Self {
        // The paths of the sockets below it are limited in length.
        let folder = tempfile::Builder::new().prefix("dk").tempdir_in("/tmp").unwrap();
        let at = folder.path().display();
        fs::write(format!("{at}/daemon.json"), format!(r#"{{"deprecated-key-path": "{at}/key.json"}}"#)).unwrap();
        let log = File::create(format!("{at}/log")).unwrap();
        let flags = format!(
            "--config-file {at}/daemon.json -H unix://{at}/docker.sock --data-root {at}/data --exec-root {at}/exec \
             --pidfile {at}/pid --storage-driver=vfs --bridge=none --iptables=false --ip6tables=false \
             --ip-forward=false --ip-masq=false --cgroup-parent=/mcp-test"
        );
        let mut command = Command::new("dockerd");
        command.args(flags.split_whitespace()).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        let mut dockerd = Self { process: command.spawn().expect("dockerd must be installed"), folder };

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
        dockerd.docker(&["import", &pack_busybox(dockerd.folder.path()), IMAGE]);
        dockerd
    }

    /// For `DOCKER_HOST`, or `host` in [docker].
    pub(crate) fn host(&self) -> String {
        format!("unix://{}/docker.sock", self.folder.path().display())
    }

    /// Starts a shell script in a new container. `options` are those of `docker run`.
    pub(crate) fn run(&self, name: &str, options: &[&str], script: &str) {
        self.docker(
            &[&["run", "-d", "--network", "none", "--name", name], options, &[IMAGE, "sh", "-c", script]].concat(),
        );
    }

    /// Waits until a template of `docker inspect`, such as `{{ge .RestartCount 3}}`, gives `expected`.
    pub(crate) fn wait_for(&self, name: &str, template: &str, expected: &str) {
        let started = Instant::now();
        while self.docker(&["inspect", "--format", template, name]).trim() != expected {
            assert!(started.elapsed() < PATIENCE, "{template} of {name} never became {expected}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    /// What a command of the Docker CLI prints.
    pub(crate) fn docker(&self, arguments: &[&str]) -> String {
        let output = self.attempt(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn attempt(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new("docker");
        command.env_remove("DOCKER_CONTEXT").env("DOCKER_HOST", self.host()).env("DOCKER_CONFIG", self.folder.path());
        command.args(["-H", &self.host()]).args(arguments).output().expect("docker must be installed")
    }
}

impl Drop for Dockerd {
    fn drop(&mut self) {
        let ids = String::from_utf8_lossy(&self.attempt(&["ps", "-aq"]).stdout).into_owned();
        self.attempt(&["rm", "-f"].into_iter().chain(ids.lines()).collect::<Vec<_>>());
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

/// The path of an archive that holds a static busybox and a link for each of its commands.
fn pack_busybox(folder: &Path) -> String {
    let script = "mkdir -p rootfs/bin && cp \"$(command -v busybox)\" rootfs/bin/ && \
        for name in sh cat echo head seq sleep tail tr true; do ln -s busybox rootfs/bin/$name; done && \
        tar -C rootfs -cf rootfs.tar .";
    let packed = Command::new("sh").args(["-c", script]).current_dir(folder).status().unwrap();
    assert!(packed.success(), "busybox-static must be installed");
    folder.join("rootfs.tar").display().to_string()
}
