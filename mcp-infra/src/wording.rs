//! Long lists and outside text, cut to what a sentence or a cell has room for.

use std::fmt::Display;

use mcp_common::{mask_secrets, text};

/// "a, b and 40 more"
pub(crate) fn some_of(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    let more = items.count();
    named.extend((more > 0).then(|| format!("{more} more")));
    text::list(named)
}

/// Masked before it is cut, since half a secret is not recognised.
pub(crate) fn shortened(said: &str, max_chars: usize) -> String {
    text::truncate(&mask_secrets(said), max_chars).into_owned()
}

/// As [`shortened`], on one line and without colour codes.
pub(crate) fn one_line(said: &str, max_chars: usize) -> String {
    let visible = text::strip_controls(said);
    let words = mask_secrets(&visible).split_whitespace().collect::<Vec<_>>().join(" ");
    text::truncate(&words, max_chars).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_counts_the_rest() {
        assert_eq!([0, 2, 5].map(|count| some_of(1..=count, 2)), ["", "1 and 2", "1, 2 and 3 more"]);
    }

    #[test]
    fn a_secret_is_masked_before_the_cut() {
        assert_eq!(one_line("\x1b[31mno\n  pg://app:hunter2hunter2@db\x1b[0m", 18), "no pg://app:***@db");
    }
}
