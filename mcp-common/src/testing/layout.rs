//! Holds a crate to its layers: imports point down, and no folders import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::imports::{Imports, ModulePath, OUTSIDE};
use crate::config::Config;
use crate::{Server, Setup};

/// What `model` may not name: it knows neither the protocol nor the network.
const NOT_IN_MODEL: [&str; 2] = ["rmcp", "reqwest"];

/// Checks that `src/` holds only `layers`, given from the bottom up; that none imports a higher one; that no two folders
/// import each other; and that the children of `tools/` are the server's toolsets.
///
/// `crate_dir` is `env!("CARGO_MANIFEST_DIR")`.
pub fn check_layout(server: &Server, crate_dir: &str, layers: &[&str]) {
    let imports = Imports::read(&Path::new(crate_dir).join("src"));
    let faults = [layer_faults(&imports, layers), cycles(&imports)].concat();
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    let config = Config::from_parts(Some(Path::new(crate_dir).join("config.example.toml")), []);
    let setup = config.and_then(|config| Setup::new(server, config)).expect("a valid example");
    let toolsets = (server.toolsets)(&setup).expect("a valid example");
    let public_names: BTreeSet<&str> = toolsets.iter().map(|toolset| toolset.name).collect();
    let children = imports.modules.keys().filter(|path| path.len() == 2 && path[0] == "tools");
    assert_eq!(children.map(|path| path[1].as_str()).collect::<BTreeSet<_>>(), public_names, "the children of tools/");
}

fn layer_faults(imports: &Imports, layers: &[&str]) -> Vec<String> {
    // What main.rs itself defines is above every layer.
    let height = |path: &ModulePath| path.first().and_then(|top| layers.iter().position(|layer| layer == top));
    let strays = imports.modules.keys().filter(|path| path.len() == 1 && height(path).is_none());
    let upward = imports.pairs().into_iter().filter(|(module, item)| match (height(module), &item[..]) {
        (None, _) | (_, []) => false,
        (Some(_), [first, name, ..]) if first == OUTSIDE => {
            module[0] == "model" && NOT_IN_MODEL.contains(&name.as_str())
        }
        (Some(own), _) => height(item).is_none_or(|other| other > own),
    });
    let upward = upward.map(|(module, item)| format!("{} may not import {}", module.join("::"), item.join("::")));
    strays.map(|path| format!("{} is in no layer", path[0])).chain(upward).collect()
}

/// Files of one folder may use each other. At the top, where each is a subject of its own, they count as folders.
fn cycles(imports: &Imports) -> Vec<String> {
    let mut uses = BTreeMap::<ModulePath, BTreeMap<ModulePath, String>>::new();
    for (module, item) in imports.pairs() {
        let shared = module.iter().zip(&item).take_while(|(a, b)| a == b).count();
        if let (Some(from), Some(to)) = (module.get(..=shared), item.get(..=shared))
            && imports.modules.contains_key(to)
        {
            let example = || format!("{} imports {}", module.join("::"), item.join("::"));
            uses.entry(from.to_vec()).or_default().entry(to.to_vec()).or_insert_with(example);
        }
    }
    let folders: Vec<&ModulePath> =
        uses.keys().filter(|path| path.len() == 1 || imports.modules.get(*path) == Some(&true)).collect();
    let routes: BTreeMap<_, _> = folders.iter().map(|folder| (*folder, routes_from(folder, &uses))).collect();
    let pairs = folders.iter().flat_map(|a| folders.iter().filter(move |b| a < b).map(move |b| (*a, *b)));
    let circular = pairs.filter_map(|(a, b)| Some([&routes[a].get(b)?[..], routes[b].get(a)?].concat()));
    circular.map(|steps| format!("A cycle: {}", steps.join("; "))).collect()
}

/// Each sibling that `start` reaches, with the imports that lead there.
fn routes_from<'a>(
    start: &'a ModulePath,
    uses: &'a BTreeMap<ModulePath, BTreeMap<ModulePath, String>>,
) -> BTreeMap<&'a ModulePath, Vec<&'a str>> {
    let (mut routes, mut queue) = (BTreeMap::from([(start, Vec::new())]), std::collections::VecDeque::from([start]));
    while let Some(from) = queue.pop_front() {
        for (to, example) in uses.get(from).into_iter().flatten() {
            if !routes.contains_key(to) {
                routes.insert(to, [&routes[from][..], &[example.as_str()]].concat());
                queue.push_back(to);
            }
        }
    }
    routes
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The faults of a sound crate, after these files were added to it or replaced.
    fn faults_with(changed: &[(&str, &str)]) -> Vec<String> {
        let sound = [
            ("main.rs", "const NAME: &str = \"\"; fn main() { tools::all(); }"),
            (
                "model/mod.rs",
                "/// See [`crate::tools`].\npub(in crate::model) struct Book; mod tests { use crate::tools::all; }",
            ),
            ("sources/mod.rs", "pub use shop::Shop as Store;"),
            ("sources/shop/mod.rs", "use crate::model::Book;"),
            ("sources/bank/mod.rs", "use super::Store;"),
            ("tools/mod.rs", "use crate::{model, sources::{self, bank::Bank}}; use rmcp::tool;"),
        ];
        let folder = tempfile::tempdir().expect("a folder");
        for (file, source) in sound.iter().chain(changed) {
            let path = folder.path().join(file);
            std::fs::create_dir_all(path.parent().expect("a parent"))
                .and(std::fs::write(path, source))
                .expect("a file");
        }
        let imports = Imports::read(folder.path());
        [layer_faults(&imports, &["model", "sources", "tools"]), cycles(&imports)].concat()
    }

    #[test]
    fn each_kind_of_fault_is_found() {
        assert_eq!(faults_with(&[]), [""; 0]);
        let cases = [
            (("model/book.rs", "use crate::{sources::Store};"), "model::book may not import sources::shop::Shop"),
            (("sources/till.rs", "fn f() { super::super::tools::all() }"), "sources::till may not import tools::all"),
            (("sources/till.rs", "use crate::NAME;"), "sources::till may not import NAME"),
            (("model/book.rs", "fn f(_: reqwest::Url) {}"), "model::book may not import extern::reqwest::Url"),
            (("helpers.rs", ""), "helpers is in no layer"),
            (
                ("sources/shop/wire.rs", "use crate::sources::bank::*;"),
                "A cycle: sources::bank imports sources::shop::Shop; sources::shop::wire imports sources::bank::*",
            ),
        ];
        for (file, fault) in cases {
            assert_eq!(faults_with(&[file]).first().map(String::as_str), Some(fault));
        }
        let through_a_file = [
            ("sources/shop/wire.rs", "use crate::sources::till::Till;"),
            ("sources/till.rs", "use super::bank::Bank;"),
        ];
        assert_eq!(faults_with(&through_a_file).len(), 1);
    }

    #[test]
    fn this_crate_has_no_cycle() {
        let imports = Imports::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        assert!(
            imports.pairs().iter().any(|(module, item)| module.starts_with(&["upstream".to_owned()])
                && item.starts_with(&["error".to_owned()]))
        );
        assert_eq!(cycles(&imports), [""; 0]);
    }
}
