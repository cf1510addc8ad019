//! A Podman for one test, with storage of its own and one image: busybox. It needs root.
//!
//! Podman also writes below /run, /var and /dev/shm whatever it is told, so those are empty folders of its own.

use std::fs;
use std::ops::Deref;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::engine_cli::EngineCli;
use crate::namespaces::{Namespaces, UNSHARE};

pub(crate) struct Podman {
    pub namespaces: Namespaces,
    cli: EngineCli,
    folder: TempDir,
}

impl Podman {
    pub(crate) fn start() -> Self {
        // The paths of the sockets below it are limited in length.
        let folder = tempfile::Builder::new().prefix("pm").tempdir_in("/tmp").unwrap();
        let at = folder.path().display();
        let settings = format!(
            "[containers]\nlog_driver = 'k8s-file'\ndefault_ulimits = []\n\
             [network]\nnetwork_config_dir = '{at}/networks'\n\
             [engine]\ncgroup_manager = 'cgroupfs'\nruntime = 'runc'\nlock_type = 'file'\nimage_copy_tmp_dir = '{at}'\n\
             events_logger = 'file'\nevents_logfile_path = '{at}/events'\n"
        );
        let storage = format!("[storage]\ndriver = 'vfs'\ngraphroot = '{at}/data'\nrunroot = '/run/storage'\n");
        fs::create_dir_all(folder.path().join(".config/containers")).unwrap();
        for (file, text) in [
            ("containers.conf", settings.as_str()),
            ("storage.conf", &storage),
            (".config/containers/policy.json", r#"{"default": [{"type": "insecureAcceptAnything"}]}"#),
        ] {
            fs::write(folder.path().join(file), text).unwrap();
        }
        let (namespaces, cli) = boot(folder.path());
        cli.import_busybox(folder.path());
        Self { namespaces, cli, folder }
    }

    /// For `DOCKER_HOST`.
    pub(crate) fn host(&self) -> String {
        format!("unix://{}/podman.sock", self.folder.path().display())
    }

    /// As a power cut does: every process is gone, and so are /run and the containers' cgroups.
    pub(crate) fn reboot(&mut self) {
        let ids = self.docker(&["ps", "--quiet", "--no-trunc"]);
        self.namespaces.stop();
        for id in ids.lines() {
            Command::new("find")
                .args(["/sys/fs/cgroup", "-name", &format!("libpod-{id}"), "-delete"])
                .output()
                .unwrap();
        }
        fs::remove_file(self.folder.path().join("podman.sock")).unwrap();
        (self.namespaces, self.cli) = boot(self.folder.path());
    }
}

fn boot(folder: &Path) -> (Namespaces, EngineCli) {
    let at = folder.display();
    let podman = format!(
        "env HOME={at} CONTAINERS_CONF={at}/containers.conf CONTAINERS_STORAGE_CONF={at}/storage.conf \
         PODMAN_IGNORE_CGROUPSV1_WARNING=1 podman"
    );
    let script = format!(
        "for folder in /run /var/cache /var/lib /dev/shm; do mount -t tmpfs tmpfs $folder; done
        {podman} info >/dev/null
        {podman} system service --time 0 unix://{at}/podman.sock </dev/null &
        read -r _"
    );
    let mut namespaces = Namespaces::start(folder, &format!("exec {UNSHARE} bash init.sh"), &script);
    namespaces.wait_until(|_| folder.join("podman.sock").exists());
    let launcher = namespaces.enter().into_iter().chain(podman.split(' ').map(str::to_owned)).collect();
    (namespaces, EngineCli::new(launcher))
}

impl Deref for Podman {
    type Target = EngineCli;

    fn deref(&self) -> &EngineCli {
        &self.cli
    }
}

impl Drop for Podman {
    fn drop(&mut self) {
        // Without a timeout, it waits ten seconds for each.
        self.attempt(&["rm", "--all", "--force", "--time", "0"]);
    }
}
