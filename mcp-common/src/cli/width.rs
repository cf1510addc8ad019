//! How wide a stream is, and text wrapped to it. What goes into a pipe is never wrapped.

use std::io::IsTerminal;

use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

/// For a terminal that reports no size, as a serial console does.
const USUAL_COLUMNS: usize = 80;
pub(super) const INDENT: &str = "  ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Columns(usize),
    /// A pipe or a file.
    Unlimited,
}

impl Width {
    pub(super) fn of_stdout() -> Self {
        Self::of(&std::io::stdout(), terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0))
    }

    pub(super) fn of_stderr() -> Self {
        Self::of(&std::io::stderr(), terminal_size::terminal_size_of(std::io::stderr()).map(|(width, _)| width.0))
    }

    fn of(stream: &impl IsTerminal, reported: Option<u16>) -> Self {
        if stream.is_terminal() { Self::Columns(reported.map_or(USUAL_COLUMNS, usize::from)) } else { Self::Unlimited }
    }

    pub(super) fn columns(self) -> usize {
        match self {
            Self::Columns(columns) => columns,
            Self::Unlimited => usize::MAX,
        }
    }

    /// What is left for text that will go through [`indent`].
    pub(super) fn indented(self) -> Self {
        self.less(INDENT.len())
    }

    /// Breaks lines between words, and inside a word only if no line could hold it. Each keeps its indentation.
    pub(super) fn wrap(self, text: &str) -> String {
        self.wrap_with(text, "")
    }

    /// The same, with the rest of a broken line further in, so that the start of the next one stands out.
    pub(super) fn hang(self, text: &str) -> String {
        self.wrap_with(text, INDENT)
    }

    fn wrap_with(self, text: &str, hanging: &str) -> String {
        let Self::Columns(columns) = self else { return text.to_owned() };
        lines(text.replace('\t', INDENT).split('\n'), |line| {
            let line = line.trim_end();
            let words = line.trim_start_matches(' ');
            let first = " ".repeat((line.len() - words.len()).min(columns / 2));
            let later = format!("{first}{hanging}");
            let options = Options::new(columns).word_splitter(WordSplitter::NoHyphenation);
            textwrap::fill(words, options.initial_indent(&first).subsequent_indent(&later))
        })
    }

    /// A command for a POSIX shell, continued with backslashes so that it can still be pasted. No part is broken.
    pub(super) fn command(self, parts: &[String]) -> String {
        if cfg!(windows) { parts.join(" ") } else { self.less(" \\".len()).fill(parts, " ").join(" \\\n  ") }
    }

    /// Puts as many whole parts on each line as it holds, leaving room to indent all lines but the first.
    pub(super) fn fill(self, parts: &[String], separator: &str) -> Vec<String> {
        let mut filled: Vec<String> = Vec::new();
        for part in parts {
            let room = if filled.len() > 1 { self.indented() } else { self }.columns();
            match filled.last_mut() {
                Some(line) if seen_width(line) + separator.len() + seen_width(part) <= room => {
                    line.extend([separator, part]);
                }
                _ => filled.push(part.clone()),
            }
        }
        filled
    }

    fn less(self, taken: usize) -> Self {
        match self {
            Self::Columns(columns) => Self::Columns(columns.saturating_sub(taken).max(1)),
            Self::Unlimited => self,
        }
    }
}

/// The columns that a line takes: none for its styles, and two for a wide character.
pub(super) fn seen_width(line: &str) -> usize {
    anstream::adapter::strip_str(line).map(UnicodeWidthStr::width).sum()
}

pub(super) fn indent(text: &str) -> String {
    lines(text.lines(), |line| format!("{INDENT}{line}").trim_end().to_owned())
}

pub(super) fn lines<T>(items: impl IntoIterator<Item = T>, line: impl FnMut(T) -> String) -> String {
    items.into_iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_keep_their_indentation() {
        let text = "  Ley 29/1994, de arrendamientos BOE-A-1994-26003\n\n東京 東京 東京 東京 東京";
        let wrapped = "  Ley 29/1994, de\n  arrendamientos\n  BOE-A-1994-26003\n\n東京 東京 東京 東京\n東京";
        assert_eq!(Width::Columns(22).wrap(text), wrapped);
        assert_eq!(Width::Unlimited.hang(text), text);
    }

    #[test]
    #[cfg(unix)]
    fn a_long_command_is_continued_outside_its_quotes() {
        let parts = ["mcp-spain call", "search_boe", "query='salario mínimo'", "limit=3"].map(str::to_owned);
        let continued = "mcp-spain call search_boe \\\n  query='salario mínimo' \\\n  limit=3";
        assert_eq!(Width::Columns(32).command(&parts), continued);
        assert_eq!(Width::Unlimited.command(&parts), parts.join(" "));
    }
}
