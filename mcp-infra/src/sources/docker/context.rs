//! The contexts that the Docker CLI has stored.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::tls::Tls;

pub(super) struct Context {
    pub host: String,
    pub tls: Option<Tls>,
}

/// The one that `docker context use` chose.
pub(super) fn current(cli_folder: &Path) -> Option<String> {
    read_json(&cli_folder.join("config.json"))?["currentContext"].as_str().map(str::to_owned)
}

pub(super) fn named(cli_folder: &Path, name: &str) -> Option<Context> {
    let contexts = cli_folder.join("contexts");
    fs::read_dir(contexts.join("meta")).ok()?.flatten().find_map(|entry| {
        let meta = read_json(&entry.path().join("meta.json")).filter(|meta| meta["Name"] == name)?;
        let (endpoint, folder) =
            (&meta["Endpoints"]["docker"], contexts.join("tls").join(entry.file_name()).join("docker"));
        let skips_verification = endpoint["SkipTLSVerify"] == true;
        let tls = (skips_verification || folder.exists()).then_some(Tls { folder, skips_verification });
        Some(Context { host: endpoint["Host"].as_str()?.to_owned(), tls })
    })
}

fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
