//! Which module of a crate names which other, read from its source files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// From the crate's root: `["sources", "docker"]`. One that starts with [`OUTSIDE`] is in another crate.
pub(super) type ModulePath = Vec<String>;
pub(super) const OUTSIDE: &str = "extern";

#[derive(Default)]
pub(super) struct Imports {
    /// Every module that has a file, and whether that is a folder's `mod.rs`.
    pub(super) modules: BTreeMap<ModulePath, bool>,
    /// Each path as it is written, with the module that it stands in.
    mentions: Vec<(ModulePath, Vec<String>)>,
    /// What a module's `use` lines bring in, by the path under which others can reach it there.
    re_exports: BTreeMap<ModulePath, Vec<String>>,
}

impl Imports {
    /// Tests may use anything, and are left out.
    pub(super) fn read(source_dir: &Path) -> Self {
        let mut imports = Self::default();
        imports.read_folder(source_dir, &[]);
        imports
    }

    /// Pairs of an importing module and the item that it names, followed through re-exports to where it is defined.
    pub(super) fn pairs(&self) -> BTreeSet<(&ModulePath, ModulePath)> {
        self.mentions.iter().map(|(module, written)| (module, self.resolve(module, written))).collect()
    }

    fn read_folder(&mut self, folder: &Path, parent: &[String]) {
        for entry in std::fs::read_dir(folder).expect("a readable folder") {
            let path = entry.expect("a readable folder").path();
            let name = path.file_stem().and_then(|name| name.to_str()).expect("a plain name").to_owned();
            let is_own_file = ["mod", "main", "lib"].contains(&name.as_str());
            let module = if is_own_file { parent.to_vec() } else { [parent, std::slice::from_ref(&name)].concat() };
            if is_test(&name) {
                continue;
            }
            if path.is_dir() {
                self.read_folder(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                *self.modules.entry(module.clone()).or_default() |= is_own_file || path.with_extension("").is_dir();
                let source = std::fs::read_to_string(&path).expect("a readable file");
                self.read_tokens(source.parse().expect("Rust"), &module);
            }
        }
    }

    fn read_tokens(&mut self, stream: TokenStream, module: &ModulePath) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let is_word = |at: Option<usize>, word: &str| {
            at.is_some_and(|at| matches!(&tokens[at], TokenTree::Ident(own) if own == word))
        };
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let mut length = 1;
            match token {
                // `pub(in crate::x)` imports nothing.
                TokenTree::Group(_) if is_word(at.checked_sub(1), "pub") => {}
                TokenTree::Group(body) if is_word(at.checked_sub(2), "mod") => {
                    let name = tokens[at - 1].to_string();
                    if !is_test(&name) {
                        self.read_tokens(body.stream(), &[module.clone(), vec![name]].concat());
                    }
                }
                TokenTree::Group(group) => self.read_tokens(group.stream(), module),
                TokenTree::Ident(_) => {
                    let paths;
                    (paths, length) = paths_at(&tokens[at..]);
                    for (written, name) in paths.into_iter().filter(|(written, _)| written.len() > 1) {
                        if is_word(at.checked_sub(1), "use") {
                            self.re_exports.insert([module.clone(), vec![name]].concat(), written.clone());
                        }
                        self.mentions.push((module.clone(), written));
                    }
                }
                _ => {}
            }
            at += length;
        }
    }

    fn resolve(&self, module: &[String], written: &[String]) -> ModulePath {
        let mut path = module.to_vec();
        for (at, segment) in written.iter().enumerate() {
            match segment.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => {
                    path.push(segment.clone());
                    if self.modules.contains_key(&path) {
                        continue;
                    }
                    match self.re_exports.get(&path) {
                        Some(source) if source[0] != *segment => path = self.resolve(&path[..path.len() - 1], source),
                        _ if at == 0 => path = vec![OUTSIDE.to_owned(), segment.clone()],
                        _ => {}
                    }
                }
            }
        }
        path
    }
}

fn is_test(name: &str) -> bool {
    name == "tests" || name.ends_with("_tests")
}

/// The paths that start here, `a::{b, c::d as e}`, each with the name that `use` gives it; and their number of tokens.
fn paths_at(tokens: &[TokenTree]) -> (Vec<(Vec<String>, String)>, usize) {
    let is_colon = |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':');
    let head = tokens[0].to_string();
    let (tails, length) = match &tokens[1..] {
        [first, second, TokenTree::Ident(_), ..] if is_colon(first) && is_colon(second) => paths_at(&tokens[3..]),
        [first, second, TokenTree::Group(list), ..]
            if is_colon(first) && is_colon(second) && list.delimiter() == Delimiter::Brace =>
        {
            let items: Vec<TokenTree> = list.stream().into_iter().collect();
            let items = items.split(|token| token.to_string() == ",").filter(|item| !item.is_empty());
            (items.flat_map(|item| paths_at(item).0).collect(), 1)
        }
        [first, second, glob, ..] if is_colon(first) && is_colon(second) && glob.to_string() == "*" => {
            paths_at(&tokens[3..])
        }
        [TokenTree::Ident(word), TokenTree::Ident(alias), ..] if word == "as" => {
            return (vec![(vec![head], alias.to_string())], 3);
        }
        _ => return (vec![(vec![head.clone()], head)], 1),
    };
    let whole = |(tail, name): (Vec<String>, String)| {
        ([vec![head.clone()], tail].concat(), if name == "self" { head.clone() } else { name })
    };
    (tails.into_iter().map(whole).collect(), length + 3)
}
