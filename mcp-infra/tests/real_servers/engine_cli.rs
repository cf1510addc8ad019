//! The command line of a test's own Docker or Podman.

use std::path::Path;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

pub(crate) const PATIENCE: Duration = Duration::from_mins(2);
pub(crate) const IMAGE: &str = "busybox:local";
/// A script that logs 1.2 MiB in few lines, which even a busy engine soon reads back.
pub(crate) const CHATTER: &str =
    r"line=$(head -c 4095 /dev/zero | tr '\0' x); for _ in $(seq 300); do echo $line; done";
/// No image is ever fetched.
const OFFLINE: [&str; 4] = ["--pull", "never", "--network", "none"];

pub(crate) struct EngineCli {
    /// The arguments with which `env` runs it.
    launcher: Vec<String>,
}

impl EngineCli {
    pub(crate) fn new(launcher: Vec<String>) -> Self {
        Self { launcher }
    }

    pub(crate) fn import_busybox(&self, folder: &Path) {
        self.docker(&["import", &pack_busybox(folder), IMAGE]);
    }

    /// Starts a shell script in a new container. `options` are those of `docker run`.
    pub(crate) fn run(&self, name: &str, options: &[&str], script: &str) {
        self.docker(&[&["run", "-d", "--name", name], &OFFLINE[..], options, &[IMAGE, "sh", "-c", script]].concat());
    }

    /// As [`Self::run`], with options that have no space in their values.
    pub(crate) fn plant(&self, name: &str, options: &str, script: &str) {
        self.run(name, &options.split_whitespace().collect::<Vec<_>>(), script);
    }

    /// Makes a container whose program does not exist, and tries to start it.
    pub(crate) fn fail_to_start(&self, name: &str, options: &[&str]) {
        self.docker(&[&["create", "--name", name], &OFFLINE[..], options, &[IMAGE, "/missing"]].concat());
        assert!(!self.attempt(&["start", name]).status.success());
    }

    /// The id of its main process.
    pub(crate) fn pid(&self, name: &str) -> i32 {
        self.docker(&["inspect", "--format", "{{.State.Pid}}", name]).trim().parse().unwrap()
    }

    /// Waits until a template of `docker inspect`, such as `{{ge .RestartCount 3}}`, gives `expected`.
    pub(crate) fn wait_for(&self, name: &str, template: &str, expected: &str) {
        let started = Instant::now();
        while self.docker(&["inspect", "--format", template, name]).trim() != expected {
            assert!(started.elapsed() < PATIENCE, "{template} of {name} never became {expected}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    /// What a command prints.
    pub(crate) fn docker(&self, arguments: &[&str]) -> String {
        let output = self.attempt(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub(crate) fn attempt(&self, arguments: &[&str]) -> Output {
        Command::new("env").args(&self.launcher).args(arguments).output().unwrap()
    }

    pub(crate) fn remove_all(&self) {
        let ids = String::from_utf8_lossy(&self.attempt(&["ps", "-aq"]).stdout).into_owned();
        self.attempt(&["rm", "-f"].into_iter().chain(ids.lines()).collect::<Vec<_>>());
    }
}

/// The options that Compose gives a container of a project's service.
pub(crate) fn compose(project: &str, service: &str) -> String {
    format!("-l com.docker.compose.project={project} -l com.docker.compose.service={service}")
}

/// The path of an archive that holds a static busybox and a link for each of its commands.
fn pack_busybox(folder: &Path) -> String {
    let script = "mkdir -p rootfs/bin && cp \"$(command -v busybox)\" rootfs/bin/ && \
        for name in sh cat echo head seq sleep tail test touch tr true false; do ln -s busybox rootfs/bin/$name; done && \
        tar -C rootfs -cf rootfs.tar .";
    let packed = Command::new("sh").args(["-c", script]).current_dir(folder).status().unwrap();
    assert!(packed.success(), "busybox-static must be installed");
    folder.join("rootfs.tar").display().to_string()
}
