//! Finds the metric or label value that was probably meant.

use std::cmp::Reverse;

use mcp_common::text;

const MOST_SUGGESTIONS: usize = 5;
/// So many names end in these that sharing one means nothing.
const UNIT_WORDS: [&str; 6] = ["total", "seconds", "bytes", "count", "sum", "bucket"];

/// Misspellings first, then names that share most of `typed`'s words, as after a rename.
pub(crate) fn similar_names<'a>(typed: &str, known: &'a [String]) -> Vec<&'a str> {
    let mut similar = text::near_misses(typed, known.iter().map(String::as_str));
    let mut words = text::words(typed);
    words.retain(|word| !UNIT_WORDS.contains(&word.as_str()));
    let mut sharing: Vec<_> = known
        .iter()
        .filter(|name| !similar.contains(&name.as_str()))
        .map(|name| (Reverse(shared_words(&words, name)), name.len(), name.as_str()))
        .filter(|(Reverse(shared), ..)| shared * 2 > words.len())
        .collect();
    sharing.sort_unstable();
    similar.extend(sharing.into_iter().map(|(.., name)| name));
    similar.truncate(MOST_SUGGESTIONS);
    similar
}

fn shared_words(words: &[String], name: &str) -> usize {
    let name = name.to_lowercase();
    words.iter().filter(|word| name.contains(word.as_str())).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typos_missing_suffixes_and_missing_prefixes_are_all_found() {
        let known = [
            "up",
            "node_load1",
            "node_cpu_seconds_total",
            "node_memory_MemAvailable_bytes",
            "prometheus_http_requests_total",
        ]
        .map(String::from);
        assert_eq!(similar_names("node_laod1", &known), ["node_load1"]);
        assert_eq!(similar_names("node_cpu", &known), ["node_cpu_seconds_total"]);
        assert_eq!(similar_names("node_memory_available", &known), ["node_memory_MemAvailable_bytes"]);
        assert_eq!(similar_names("http_requests_total", &known), ["prometheus_http_requests_total"]);
        assert!(similar_names("kafka_lag_seconds_total", &known).is_empty());
    }
}
