//! A script as process 1 of namespaces of its own, with no network. All that it starts ends with it. It needs root.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use mcp_common::testing::Sandbox;
use serde_json::Value;

const PATIENCE: Duration = Duration::from_mins(2);

/// Notes the script's id as the machine knows it, which only the machine's /proc tells.
const PRELUDE: &str = "set -eu
read -r pid _ </proc/self/stat
mount -t proc proc /proc
echo $pid >pid
";
pub(crate) const UNSHARE: &str = "unshare --pid --fork --kill-child --mount --net --uts --ipc";

pub(crate) struct Namespaces {
    keeper: Child,
    folder: PathBuf,
}

impl Namespaces {
    /// `launcher` is a shell command that runs `init.sh` under [`UNSHARE`].
    /// The script must end when its input closes, which it does however the test ends.
    pub(crate) fn start(folder: &Path, launcher: &str, script: &str) -> Self {
        fs::write(folder.join("init.sh"), format!("{PRELUDE}{script}")).unwrap();
        fs::write(folder.join("pid"), "").unwrap();
        let log = File::create(folder.join("log")).unwrap();
        let mut keeper = Command::new("bash");
        keeper.args(["-c", launcher]).current_dir(folder);
        keeper.stdin(Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log);
        let mut namespaces = Self { keeper: keeper.spawn().unwrap(), folder: folder.to_owned() };
        namespaces.wait_until(|namespaces| namespaces.read("pid").ends_with('\n'));
        namespaces
    }

    /// Fails with the script's output if that ends first.
    pub(crate) fn wait_until(&mut self, is_ready: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_ready(self) {
            let may_still_come = self.keeper.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE;
            assert!(may_still_come, "never became ready:\n{}", self.read("log"));
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap_or_default()
    }

    /// The words that, put before a command, run it inside.
    pub(crate) fn enter(&self) -> Vec<String> {
        ["nsenter", "--all", "--target", self.read("pid").trim()].map(str::to_owned).into()
    }

    /// What a shell script prints inside. `None` if it fails.
    pub(crate) fn shell(&self, script: &str) -> Option<String> {
        let output = Command::new("env").args(self.enter()).args(["sh", "-ec", script]).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Runs a command line of the server inside, with a sandbox's environment. Gives its success and all that it prints.
    pub(crate) async fn run(&self, words: &[&str]) -> (bool, String) {
        let enter = self.enter();
        let words: Vec<&str> = enter.iter().map(String::as_str).chain(words.iter().copied()).collect();
        let output = Sandbox::new("env").run(&words).await;
        (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }

    /// The answer of `server`, the words that start the binary, to a call such as "diagnose since=1h".
    pub(crate) async fn answer(&self, server: &[&str], call: &str) -> Value {
        let call: Vec<&str> = call.split(' ').collect();
        let (succeeded, said) = self.run(&[server, &["call", "--json"], &call].concat()).await;
        assert!(succeeded, "{call:?}: {said}");
        // A slow call tells of its progress after that line.
        serde_json::from_str(said.lines().next().unwrap_or_default()).unwrap_or_else(|error| panic!("{error}: {said}"))
    }

    pub(crate) fn stop(&mut self) {
        drop(self.keeper.stdin.take());
        let _ = self.keeper.wait();
    }
}

impl Drop for Namespaces {
    fn drop(&mut self) {
        self.stop();
    }
}
