//! Outside text, masked and cut to what a sentence or a cell has room for.

use mcp_common::{mask_secrets, text};

/// Masked before it is cut, since half a secret is not recognised.
pub(crate) fn shortened(said: &str, max_chars: usize) -> String {
    text::truncate(&mask_secrets(said), max_chars).into_owned()
}

/// As [`shortened`], on one line and without colour codes.
pub(crate) fn one_line(said: &str, max_chars: usize) -> String {
    let visible = text::strip_controls(said);
    let words = text::one_line(&mask_secrets(&visible));
    text::truncate(&words, max_chars).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_before_the_cut() {
        assert_eq!(one_line("\x1b[31mno\n  pg://app:hunter2hunter2@db\x1b[0m", 18), "no pg://app:***@db");
    }
}
