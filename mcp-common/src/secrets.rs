//! Masks what looks like a credential in text from outside.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

pub(crate) const MASK: &str = "***";

/// A match's groups are kept, and what lies between them is the secret.
const PATTERNS: [&str; 7] = [
    r"(://[^\s/:@]*:)[^\s/]+(@)",
    r"(://)[A-Za-z0-9_-]{20,}(@)",
    r#"(?i-u)(authorization\\?["']?\s*[:=]\s*\[?\\?["']?(?:(?:bearer|basic|token|digest)\s+)?)[a-z0-9._~+/=-]{4,}"#,
    r"(?i-u)(\bbearer\s+)[a-z._~+/=-]*[0-9][a-z0-9._~+/=-]{6,}",
    r#"((?i-u:password|passwd|passphrase|pwd|[_-]pass|secret|token|(?:api|access|private|secret)[_-]?key|cookie|signature)(?:\\?["']\s*:\s*|\s*=>?\s*|:\s*))(?:\\?"[^"]*"|'[^']*'|[^\s"'&,;=~][^\s"'&,;]*)"#,
    r"(--(?:password|token|secret|api-key) +)[^\s-]\S*",
    r"(?-u)()\b(?:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?:gh[pousr]_|github_pat_|glpat-|glsa_|xox[abprs]-|sk-|[sr]k_live_)[\w-]{16,}|AKIA[0-9A-Z]{16})",
];

/// Every pattern needs one of these. Most text has none, and so never pays for compiling them.
const HINTS: [&str; 23] = [
    "@",
    "authorization",
    "bearer",
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "cookie",
    "signature",
    "eyj",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "glsa_",
    "xox",
    "akia",
    "sk-",
    "k_live_",
];

static COMPILED: LazyLock<Vec<Regex>> =
    LazyLock::new(|| PATTERNS.iter().filter_map(|pattern| Regex::new(pattern).ok()).collect());

/// Replaces passwords, tokens, keys and the credentials in URLs with `***`.
///
/// Every answer of a server with private data goes through this. Call it yourself before text is
/// shortened or grouped, since half a secret is no longer recognised.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let lower = text.to_ascii_lowercase();
    let mut masked = Cow::Borrowed(text);
    if HINTS.iter().any(|hint| lower.contains(hint)) {
        for pattern in COMPILED.iter() {
            if let Cow::Owned(replaced) = pattern.replace_all(&masked, "${1}***${2}") {
                masked = Cow::Owned(replaced);
            }
        }
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        assert_eq!(COMPILED.len(), PATTERNS.len());
    }

    #[test]
    fn credentials_are_masked() {
        let cases = [
            ("postgres://app:p@ss@db:5432/x", "postgres://app:***@db:5432/x"),
            ("redis://:hunter2@cache", "redis://:***@cache"),
            ("GET /a?api_key=abc123&page=2", "GET /a?api_key=***&page=2"),
            (r#"{"password": "two words", "user": "ana"}"#, r#"{"password": ***, "user": "ana"}"#),
            ("DB_PASSWORD=hunter2 started", "DB_PASSWORD=*** started"),
            ("Authorization: Basic YW5hOng=", "Authorization: Basic ***"),
            ("sent Bearer abc123def456", "sent Bearer ***"),
            ("run --password hunter2 -v", "run --password *** -v"),
            ("got eyJhbGciOiJIUzI1.eyJzdWIiOiIx.c2ln back", "got *** back"),
        ];
        for (text, masked) in cases {
            assert_eq!(mask_secrets(text), masked);
        }
    }

    #[test]
    fn talk_about_credentials_is_left_alone() {
        for text in [
            "password authentication failed for ana@example.org",
            "the bearer token expired",
            "tokens_total=5",
            "task-queue-consumer-production",
        ] {
            assert_eq!(mask_secrets(text), text);
        }
    }
}
