//! The line of a log that best says why a run ended.

use jiff::Timestamp;

use super::digest::last_error;
use crate::model::wording::one_line;

const LONGEST_QUOTE: usize = 140;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LastOutput {
    pub line: String,
    pub is_error: bool,
}

impl LastOutput {
    /// The last error or, with none, the last line. `lines` are oldest first.
    pub(crate) fn among<'a>(mut lines: impl DoubleEndedIterator<Item = (Timestamp, &'a str)> + Clone) -> Option<Self> {
        if let Some(line) = last_error(lines.clone().map(|(time, text)| (time, text, None)), LONGEST_QUOTE) {
            return Some(Self { line, is_error: true });
        }
        let (_, last) = lines.rfind(|(_, text)| !text.trim().is_empty())?;
        Some(Self { line: quote(last), is_error: false })
    }
}

/// Text from a container as one short line, masked before it is cut.
pub(crate) fn quote(said: &str) -> String {
    one_line(said, LONGEST_QUOTE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(log: &str) -> Option<(bool, String)> {
        LastOutput::among(log.lines().map(|line| (Timestamp::UNIX_EPOCH, line)))
            .map(|words| (words.is_error, words.line))
    }

    #[test]
    fn the_last_error_is_preferred_to_the_last_line() {
        let log = "ERROR old\nERROR lost pg://app:hunter2@db\nlevel=info msg=\"0 jobs failed\"\nbye";
        assert_eq!(chosen(log), Some((true, "ERROR lost pg://app:***@db".to_owned())));
        assert_eq!(chosen("starting\n\x1b[31mno config\x1b[0m\n \n"), Some((false, "no config".to_owned())));
        assert_eq!(chosen(""), None);
    }

    #[test]
    fn a_last_error_that_says_little_comes_with_its_cause() {
        let log =
            "2026-01-31  1:20:01 0 [ERROR] InnoDB: page corruption on disk\n2026-01-31  1:20:01 0 [ERROR] Aborting";
        let (_, said) = chosen(log).unwrap();
        assert!(said.contains("Aborting; just before: ") && said.ends_with("page corruption on disk"), "{said}");
    }
}
