//! The sentences that sum up a log.

use mcp_common::text;

use crate::model::logs::digest::{Digest, SAME_FAILURE, says_little};
use crate::model::logs::entry::on_one_line;
use crate::model::logs::folding::Pattern;
use crate::model::logs::level::Level;

const LONGEST_QUOTE: usize = 200;

/// `subject` is such as "container api in the 1h to …".
pub(super) fn summary(digest: &Digest, patterns: &[Pattern], subject: &str, is_complete: bool) -> String {
    let caveat = (!is_complete).then(|| "Not everything was read: see the notes.".to_owned());
    let read = format!("{} from {subject}", text::count(digest.lines_read, "line"));
    let some = |number, noun| if number == 0 { format!("no {noun}s") } else { text::count(number, noun) };
    let levels = format!("{} and {}", some(digest.errors, "error"), some(digest.warnings, "warning"));
    let counts = match digest.wanted.contains.as_deref().map(|wanted| text::truncate(wanted, 60)) {
        _ if digest.lines_read == 0 => format!("No lines from {subject}."),
        Some(wanted) if digest.entries == 0 => format!("Read {read}: none contains \"{wanted}\"."),
        Some(wanted) => format!("Read {read}: {} with \"{wanted}\", among them {levels}.", digest.entries),
        None => format!("Read {read}: {levels}."),
    };
    let sources = &digest.sources_with_errors;
    let whose = (sources.len() > 1).then(|| format!("Errors are in {}.", text::truncate(&text::list(sources), 200)));
    let order = (!digest.newest.is_empty()).then(|| "The newest line is first.".to_owned());
    let chief = chief_error(patterns).or_else(|| chief_repetition(patterns));
    [Some(counts), whose, chief, order, caveat].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The rarest errors lead the table, so the summary has the most frequent.
fn chief_error(patterns: &[Pattern]) -> Option<String> {
    let errors = || patterns.iter().filter(|pattern| pattern.level == Level::Error);
    // An exception says more than the request that it failed.
    let weight = |one: &&Pattern| (one.count, one.count > 1 && one.http_status.is_none(), one.last);
    let commonest = errors().max_by_key(weight)?;
    let is_cause =
        |one: &&Pattern| !says_little(&one.example) && one.last.duration_since(commonest.last).abs() <= SAME_FAILURE;
    let cause = errors().filter(is_cause).max_by_key(weight).filter(|_| says_little(&commonest.example));
    let chief = cause.unwrap_or(commonest);
    let which = match (errors().count(), chief.count) {
        _ if cause.is_some() => "The error before the last failure,".to_owned(),
        (1, 1) => "The error".to_owned(),
        (_, 1) => "The latest error".to_owned(),
        (_, count) => format!("The most frequent error, {count} times and last"),
    };
    Some(format!("{which} at {:.0}: {}.", chief.last, quote(chief)))
}

/// Attempts to log in are often no errors, and who made them is still the question.
fn chief_repetition(patterns: &[Pattern]) -> Option<String> {
    let worst = patterns.first()?.level;
    let chief = patterns.iter().filter(|pattern| pattern.level == worst).max_by_key(|pattern| pattern.count)?;
    let noun = if worst == Level::Warning { "warning" } else { "line" };

    (chief.has_counts && chief.http_status.is_none() && worst != Level::Debug)
        .then(|| format!("The most frequent {noun}, {} times: {}.", chief.count, quote(chief)))
}

fn quote(pattern: &Pattern) -> String {
    match &pattern.values {
        Some(values) => {
            let status = pattern.http_status.as_ref().map(|status| format!("HTTP {status}; ")).unwrap_or_default();
            format!("«{}» ({status}{values})", on_one_line(&pattern.template, LONGEST_QUOTE))
        }
        None => format!("«{}»", on_one_line(&pattern.example, LONGEST_QUOTE)),
    }
}
