//! Whether the words of a line report a failure.

use std::sync::LazyLock;

use regex::Regex;

/// Words, and the texts of errno and of the usual network and TLS libraries.
const FAILURES: &str = "[a-z]*error|[a-z]*exception|with errors|failed|failure|fatal|panic|panicked|traceback|segfault|\
    refused|denied|cannot|can't|could not|couldn't|unable|killed|aborted|aborting|crashed|corrupt|corrupted|corruption|\
    timed out|i/o timeout|deadline exceeded|out of memory|no space left|quota exceeded|too many open files|\
    read-only file system|no such (?:file|host|device|table)|not a directory|is a directory|operation not permitted|\
    resource busy|invalid argument|command not found|: not found|address (?:already )?in use|no route to host|\
    unreachable|reset by peer|broken pipe|name or service not known|name does not resolve|bad address|\
    x509: [a-z]+|certificate has expired|bad certificate|database is locked|not authori[sz]ed|unauthori[sz]ed|\
    unsuccessful|authentication failures|(?:bad|incorrect|invalid|wrong) (?:password|credentials|username)|\
    password (?:is )?incorrect|(?:no such|unknown) user|\
    exit(?:ed with)? (?:code|status):? (?:[1-9][0-9]?|12[0-7]|13[479]|255)|unexpectedly|uncaught|unhandled|crash report|\
    connect(?:ion)? timeout|connection (?:to [!-~]+ )?lost|lost connection|remounting filesystem read-only|\
    segmentation fault|illegal instruction|core dumped|status=(?:bounced|deferred)|\
    (?-i:is DOWN)|has no server available|\
    (?-i:E(?:CONN[A-Z]+|ADDR[A-Z]+|[A-Z]+UNREACH|ACCES|NOENT|NOSPC|NOTFOUND|PERM|PIPE|ROFS|TIMEDOUT|MFILE|AI_AGAIN))";
/// How PostgreSQL, Redis, php-fpm, Apache and systemd report a crash, and a trace that was passed to a logger.
const CRASHES: [&str; 7] = [
    r"was terminated by signal (?:4|6|7|8|9|11)\b",
    "crashed by signal",
    r"\(SIG(?:SEGV|ABRT|BUS|ILL|FPE)\b",
    "signal Segmentation fault",
    r"\(core dumped\)",
    "dumped core",
    r"Traceback \(most recent call last\)",
];

pub(super) fn sounds_like_failure(text: &str) -> bool {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&format!(r"(?i-u)\b(?:{FAILURES})\b")).ok());
    let mut found = PATTERN.iter().flat_map(|pattern| pattern.find_iter(text));
    found.any(|words| is_affirmed(&text[..words.start()], &text[words.end()..]))
}

pub(super) fn reports_crash(text: &str) -> bool {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&format!("(?-u){}", CRASHES.join("|"))).ok());
    PATTERN.as_ref().is_some_and(|pattern| pattern.is_match(text))
}

/// False for a word of failure that is part of a path or a name, or as in "0 failed", "no error" and "error=nil".
pub(super) fn is_affirmed(before: &str, after: &str) -> bool {
    let goes_on =
        |joints: &[char]| after.strip_prefix(joints).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let is_in_name = before.ends_with('/') && !before.ends_with("I/")
        || before.strip_suffix('-').is_some_and(|rest| rest.ends_with(|c: char| c.is_alphanumeric() || c == '-'))
        || goes_on(&['-', '/'])
        || goes_on(&['.']);
    if is_in_name {
        return false;
    }
    let is_separator = |c: char| c.is_whitespace() || "=:,;\"'()[]{}".contains(c);
    let previous = before.strip_suffix(' ').and_then(|before| before.rsplit(' ').next()).unwrap_or_default();
    let next = after.trim_start_matches(is_separator).split(is_separator).next().unwrap_or_default();
    let has_value = after.trim_start_matches(['"', ' ']).starts_with([':', '=']);
    let is_denied = ["0", "no", "not", "without", "level:"].iter().any(|word| previous.eq_ignore_ascii_case(word));
    let is_empty = after.starts_with("=\"\"") || has_value && !["", "-"].contains(&next) && is_nothing(next);
    let is_attribute = after.starts_with(' ')
        && ["log", "logs", "rate", "page", "pages", "reporting", "handler", "support"].contains(&next);
    !(is_denied || is_empty || is_attribute)
}

pub(super) fn is_nothing(value: &str) -> bool {
    ["", "0", "nil", "null", "none", "false", "-", "<nil>"].iter().any(|none| value.eq_ignore_ascii_case(none))
}
