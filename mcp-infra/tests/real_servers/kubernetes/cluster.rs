//! A real one-node cluster for one test, which runs the server inside its namespaces. It needs root and cgroup v1.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use crate::namespaces::Namespaces;

const MANUAL: &str = include_str!("../../../../docs/infra/kubernetes.md");
/// Load and memory are the real machine's.
const CONFIG: &str = "[host]\nenabled = false\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 20\n";

pub(super) struct Cluster {
    namespaces: Namespaces,
    folder: TempDir,
}

impl Cluster {
    /// With `healthy.yaml` running.
    pub(super) fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let role = MANUAL.split("```yaml").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
        let files = [
            ("role.yaml", role),
            ("healthy.yaml", include_str!("healthy.yaml")),
            ("faults.yaml", include_str!("faults.yaml")),
            ("steps.sh", include_str!("steps.sh")),
        ];
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut namespaces = Namespaces::start(folder.path(), include_str!("launcher.sh"), include_str!("cluster.sh"));
        namespaces.wait_until(|namespaces| !namespaces.read("started").is_empty());
        let cluster = Self { namespaces, folder };
        cluster.shell("bash steps.sh settle");
        cluster
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// In its folder, where kubectl finds `kubeconfig`.
    #[track_caller]
    pub(super) fn shell(&self, script: &str) {
        let folder = self.folder.path().display();
        let script =
            format!("cd '{folder}'; export HOME=$PWD KUBECONFIG=$PWD/kubeconfig; exec >shell.log 2>&1; {script}");
        assert!(self.namespaces.shell(&script).is_some(), "{script}:\n{}", self.namespaces.read("shell.log"));
    }

    /// The words that start the server with these keys in `[kubernetes]`, and these variables.
    fn server(&self, keys: &str, variables: &[&str]) -> Vec<String> {
        fs::write(self.path("config.toml"), format!("{CONFIG}[kubernetes]\n{keys}")).unwrap();
        let config = format!("MCP_SERVERS_CONFIG={}", self.path("config.toml").display());
        let words =
            ["env", &config].into_iter().chain(variables.iter().copied()).chain([env!("CARGO_BIN_EXE_mcp-infra")]);
        words.map(str::to_owned).collect()
    }

    pub(super) async fn answer_with(&self, keys: &str, variables: &[&str], call: &str) -> Value {
        let server = self.server(keys, variables);
        self.namespaces.answer(&server.iter().map(String::as_str).collect::<Vec<_>>(), call).await
    }

    /// The answer to a call such as "diagnose limit=30", in one context of its kubeconfig.
    pub(super) async fn answer(&self, context: &str, call: &str) -> Value {
        self.answer_with(&keys(&[context]), &[], call).await
    }

    /// Whether a command line succeeds, and what it prints.
    pub(super) async fn run(&self, contexts: &[&str], arguments: &str) -> (bool, String) {
        let server = self.server(&keys(contexts), &[]);
        self.namespaces.run(&server.iter().map(String::as_str).chain(arguments.split(' ')).collect::<Vec<_>>()).await
    }
}

fn keys(contexts: &[&str]) -> String {
    format!("enabled = true\nkubeconfig = 'kubeconfig'\ncontexts = {contexts:?}")
}
