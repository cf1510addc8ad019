//! A machine's files: this one's from its file system, another's from what a script printed of them.

use std::collections::BTreeMap;
use std::fs;

pub(super) trait Files {
    fn read(&self, path: &str) -> Option<String>;

    /// The paths in a folder, sorted.
    fn entries(&self, folder: &str) -> Vec<String>;

    /// Where a path leads, once its links are followed. `None` if there is nothing there.
    fn target(&self, path: &str) -> Option<String>;

    fn line(&self, path: &str) -> Option<String> {
        Some(self.read(path)?.trim().to_owned())
    }
}

pub(super) struct OwnFiles;

impl Files for OwnFiles {
    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(path).ok()
    }

    fn entries(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path().display().to_string()).collect();
        paths.sort();
        paths
    }

    fn target(&self, path: &str) -> Option<String> {
        Some(fs::canonicalize(path).ok()?.display().to_string())
    }
}

pub(super) struct PrintedFiles(BTreeMap<String, String>);

impl PrintedFiles {
    /// Each line follows its file's path and a colon, as `grep -H` prints it. A link has its target for a line.
    pub(super) fn parse(printed: &str) -> Self {
        let mut files = BTreeMap::<String, String>::new();
        for (path, line) in printed.lines().filter_map(|line| line.split_once(':')) {
            files.entry(path.to_owned()).or_default().extend([line, "\n"]);
        }
        Self(files)
    }
}

impl Files for PrintedFiles {
    fn read(&self, path: &str) -> Option<String> {
        self.0.get(path).cloned()
    }

    fn entries(&self, folder: &str) -> Vec<String> {
        let start = format!("{folder}/");
        let below = self.0.range(start.clone()..).map_while(|(path, _)| path.strip_prefix(&start)?.split('/').next());
        let mut paths: Vec<_> = below.map(|name| format!("{start}{name}")).collect();
        paths.dedup();
        paths
    }

    fn target(&self, path: &str) -> Option<String> {
        self.line(path)
    }
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
