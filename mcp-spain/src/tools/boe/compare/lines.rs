//! Two wordings of an article, compared paragraph by paragraph and table row by table row.

use std::ops::Range;

use mcp_common::call;
use mcp_common::text::one_line;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::redline::Redline;
use crate::model::words::{is_stop_word, words};

/// Two paragraphs that share less of their vocabulary than this are not one paragraph reworded.
const LEAST_LIKENESS: f64 = 0.35;
/// Past this many possible pairs in one run of changes, lines are paired by position alone.
const MOST_PAIRS: usize = 250_000;

/// A paragraph, or a row of a table.
#[derive(Debug)]
pub(super) struct Line {
    pub(super) text: String,
    /// The numbered section that it lies in.
    pub(super) section: Option<String>,
    /// For a row, the first row of its table.
    pub(super) table_head: Option<String>,
}

pub(super) enum Change<'a> {
    Removed(&'a Line),
    Added(&'a Line),
    /// Holds the new line.
    Reworded(&'a Line, Redline),
}

impl Line {
    /// The lines of one Markdown paragraph. Spacing and bold type are layout, so they are dropped.
    pub(super) fn split(markdown: &str, section: Option<&str>) -> Vec<Self> {
        let spaced = |text: &str| one_line(&text.replace("**", ""));
        let line = |text, table_head| Self { text, section: section.map(str::to_owned), table_head };
        if !markdown.starts_with('|') {
            return vec![line(spaced(markdown), None)];
        }
        let has_content = |row: &&str| !row.chars().all(|c| matches!(c, '|' | '-' | ' '));
        let rows: Vec<String> = markdown.lines().filter(has_content).map(spaced).collect();
        rows.iter().map(|row| line(row.clone(), rows.first().cloned())).collect()
    }

    pub(super) fn is_row(&self) -> bool {
        self.table_head.is_some()
    }

    /// Without the marks of italics.
    pub(super) fn wording(&self) -> String {
        self.text.replace('*', "")
    }

    fn vocabulary(&self) -> Vec<String> {
        let mut vocabulary = words(&self.text);
        vocabulary.retain(|word| !is_stop_word(word));
        vocabulary.sort_unstable();
        vocabulary.dedup();
        vocabulary
    }
}

/// The section of each paragraph, in an article that runs "1.", "2.", "2 bis.", "3." from its first line.
pub(super) fn section_numbers(paragraphs: &[String]) -> impl Iterator<Item = Option<&str>> {
    let is_numbered = paragraphs.first().is_some_and(|first| first.starts_with("1. "));
    let (mut last, mut current) = (0, None);
    paragraphs.iter().map(move |paragraph| {
        let label = paragraph.split_once(". ").map_or("", |cut| cut.0);
        let (number, suffix) = label.split_once(' ').unwrap_or((label, ""));
        let follows =
            |&number: &u32| if suffix.is_empty() { number > last } else { number == last && !suffix.contains(' ') };
        if let Some(number) = number.parse().ok().filter(follows).filter(|_| is_numbered) {
            (last, current) = (number, Some(label));
        }
        current
    })
}

/// What differs, in the order of the text.
pub(super) fn changes<'a>(old: &'a [Line], new: &'a [Line]) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    for (removed, added) in call::while_wanted(differing_runs(old, new)) {
        let (old, new) = (&old[removed], &new[added]);
        let (mut old_at, mut new_at) = (0, 0);
        for (from, to) in pairs(old, new).into_iter().chain([(old.len(), new.len())]) {
            changes.extend(old[old_at..from].iter().map(Change::Removed));
            changes.extend(new[new_at..to].iter().map(Change::Added));
            if let Some((old, new)) = old.get(from).zip(new.get(to)).filter(|(old, new)| old.wording() != new.wording())
            {
                let compare = if old.is_row() && new.is_row() { Redline::of_row } else { Redline::of_text };
                changes.push(Change::Reworded(new, compare(&old.text, &new.text)));
            }
            (old_at, new_at) = (from + 1, to + 1);
        }
    }
    changes
}

fn differing_runs(old: &[Line], new: &[Line]) -> Vec<(Range<usize>, Range<usize>)> {
    let [old, new] = [old, new].map(|lines| lines.iter().map(Line::wording).collect::<Vec<_>>());
    let mut runs: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let start = (old_at, new_at);
        (old_at, new_at) = (old_at + operation.old_range().len(), new_at + operation.new_range().len());
        match runs.last_mut() {
            _ if operation.tag() == DiffTag::Equal => {}
            Some(run) if (run.0.end, run.1.end) == start => (run.0.end, run.1.end) = (old_at, new_at),
            _ => runs.push((start.0..old_at, start.1..new_at)),
        }
    }
    runs
}

/// Which old line became which new one: the pairs, in order, with the greatest likeness in all.
fn pairs(old: &[Line], new: &[Line]) -> Vec<(usize, usize)> {
    if old.len() * new.len() > MOST_PAIRS {
        return (0..old.len()).filter(|_| old.len() == new.len()).map(|at| (at, at)).collect();
    }
    let [old_words, new_words] = [old, new].map(|lines| lines.iter().map(Line::vocabulary).collect::<Vec<_>>());
    let gain = |from: usize, to: usize| {
        let similarity = similarity(&old_words[from], &new_words[to]);
        match (old[from].is_row(), new[to].is_row()) {
            // Every figure of a row may change and leave it the same row.
            (true, true) => LEAST_LIKENESS + similarity,
            (false, false) if similarity >= LEAST_LIKENESS => similarity,
            _ => f64::NEG_INFINITY,
        }
    };
    let mut best = vec![vec![0.0_f64; new.len() + 1]; old.len() + 1];
    for from in (0..old.len()).rev() {
        for to in (0..new.len()).rev() {
            best[from][to] = (gain(from, to) + best[from + 1][to + 1]).max(best[from + 1][to]).max(best[from][to + 1]);
        }
    }
    let (mut pairs, mut from, mut to) = (Vec::new(), 0, 0);
    while from < old.len() && to < new.len() {
        if gain(from, to) + best[from + 1][to + 1] >= best[from][to] {
            pairs.push((from, to));
            (from, to) = (from + 1, to + 1);
        } else if best[from + 1][to] >= best[from][to + 1] {
            from += 1;
        } else {
            to += 1;
        }
    }
    pairs
}

/// The share of two sorted vocabularies that is common to both.
fn similarity(a: &[String], b: &[String]) -> f64 {
    let common = a.iter().filter(|word| b.binary_search(word).is_ok()).count();
    2.0 * common as f64 / (a.len() + b.len()).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compared(old: &[&str], new: &[&str]) -> Vec<String> {
        let [old, new] = [old, new].map(|text| text.iter().flat_map(|p| Line::split(p, None)).collect::<Vec<_>>());
        let shown = |change: &Change| match change {
            Change::Removed(line) => format!("- {}", line.text),
            Change::Added(line) => format!("+ {}", line.text),
            Change::Reworded(_, redline) => redline.marked(),
        };
        changes(&old, &new).iter().map(shown).collect()
    }

    #[test]
    fn a_reworded_paragraph_is_found_past_a_new_one() {
        let old = ["1. Igual.", "2. El plazo de entrega vence pronto.", "3. Sobra esto."];
        let new = ["1. Igual.", "2. Cabe recurso.", "3. El plazo de entrega vence tarde."];
        assert_eq!(
            compared(&old, &new),
            ["+ 2. Cabe recurso.", "[-2-]{+3+}. El plazo de entrega vence [-pronto-]{+tarde+}.", "- 3. Sobra esto."]
        );
    }

    #[test]
    fn a_table_is_compared_row_by_row() {
        let old = ["| Base | Tipo |\n|---|---|\n| 0 | 9 |\n| 500 | 14 |"];
        let new = ["| Base | Tipo |\n| --- | --- |\n| 0 | 9 |\n| 200 | 11 |\n| 500 | 15 |"];
        assert_eq!(compared(&old, &new), ["+ | 200 | 11 |", "| 500 | [-14-]{+15+} |"]);
    }

    #[test]
    fn layout_is_no_change() {
        assert!(compared(&["Artículo\u{a0}1.  **Objeto** *legal*."], &["Artículo 1. Objeto legal."]).is_empty());
    }
}
