//! Finds names by their words.

use mcp_common::text;

/// The names that have every word of `query`: in the name itself first, then with the aid of their help.
pub(super) fn matching<'a>(query: &str, names: &'a [String], help: impl Fn(&str) -> &'a str) -> Vec<&'a str> {
    let words = text::words(query);
    let mut found: Vec<_> = names
        .iter()
        .filter_map(|name| {
            let folded = text::fold(name);
            let missing: Vec<_> = words.iter().filter(|word| !folded.contains(word.as_str())).collect();
            let help = if missing.is_empty() { Vec::new() } else { text::words(help(name)) };
            let is_in_help = |word: &&String| help.iter().any(|said| said.starts_with(word.as_str()));
            let own = text::words(name);
            let partial = words.iter().filter(|word| !own.contains(word)).count();
            missing.iter().all(is_in_help).then_some((missing.len(), own != words, partial, name.as_str()))
        })
        .collect();
    found.sort_unstable();
    found.into_iter().map(|(.., name)| name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_rank_before_help_and_whole_words_before_parts() {
        let names = ["a_download_bytes", "node_load", "pressure", "up"].map(String::from);
        let help = |name: &str| if name == "pressure" { "Load on the CPU." } else { "Uploads." };
        assert_eq!(super::matching("LOAD", &names, help), ["node_load", "a_download_bytes", "pressure"]);
        assert_eq!(super::matching("load, node", &names, help), ["node_load"]);
    }
}
