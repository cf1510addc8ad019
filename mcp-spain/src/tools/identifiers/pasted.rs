//! Picks identifiers out of what was pasted: a list of them, or a spreadsheet's rows with names and other data beside them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::identifiers::{Kind, compact, eu_vat_shapes, identify, is_label};

/// The most words that one identifier is written in: the longest IBAN, in groups of four.
const MOST_WORDS: usize = 9;
/// Those of the longest IBAN, with room for separators.
const MOST_BYTES: usize = 50;
/// The characters of a DNI that has lost its leading zero. Anything shorter fits a check by chance too often.
const FEWEST_CHARS: usize = 8;
const YEAR_CHARS: usize = 4;

/// What is plainly meant as a NIF, an account or a cadastral reference, even with a wrong check character.
static SHAPES: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let nif = "(ES)?([0-9]{7,8}[A-Z]|[A-Z][0-9]{7}[A-Z0-9]|X0[0-9]{7}[A-Z])";
    let parcel = "[0-9]{7}[A-Z]{2}[0-9]{4}[A-Z]|[0-9]{5}[A-Z][0-9]{8}";
    Regex::new(&format!("^({nif}|ES[0-9]{{18,26}}|[0-9]{{20}}|({parcel})([0-9]{{4}}[A-Z]{{2}})?)$")).ok()
});

static EU_VAT_SHAPES: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&format!("^({})$", eu_vat_shapes())).ok());

#[derive(Default)]
pub(super) struct Pasted<'a> {
    pub(super) values: Vec<Value<'a>>,
    /// The rows, below any heading, in which no identifier was found.
    pub(super) rows_without: Vec<&'a str>,
    /// The rows above the first identifier, which are taken as titles and headings.
    pub(super) headings: Vec<&'a str>,
    /// Whether cells with digits, such as telephones, were left out.
    pub(super) has_other_figures: bool,
}

pub(super) struct Value<'a> {
    pub(super) text: &'a str,
    /// The name in its row.
    pub(super) beside: Option<&'a str>,
}

impl<'a> Pasted<'a> {
    pub(super) fn add(&mut self, text: &'a str) {
        let has_lines = text.trim().contains(['\n', '\r']);
        let is_word = |word: Range<usize>| is_name(&text[word.clone()]) || (has_lines && is_label(&text[word]));
        let is_table = text.contains(['\t', '|', '"']) || words(text).any(is_word);
        let (before, headings, rows_without) = (self.values.len(), self.headings.len(), self.rows_without.len());
        if is_table && (has_lines || !identify(text).is_valid()) {
            self.add_table(text);
        }
        if self.values.len() == before {
            self.headings.truncate(headings);
            self.rows_without.truncate(rows_without);
            self.values
                .extend(split(text).into_iter().flat_map(split_at_spaces).map(|text| Value { text, beside: None }));
        }
    }

    fn add_table(&mut self, text: &'a str) {
        let separator = ['\t', ';', '|'].into_iter().find(|mark| text.contains(*mark)).unwrap_or(',');
        let read = |line: &'a str| (line, cells(line, separator).map(Cell::read).collect::<Vec<_>>());
        let rows: Vec<_> = text.split(['\n', '\r']).map(read).collect();
        let columns = identifier_columns(rows.iter().map(|(_, cells)| &cells[..]));
        let mut has_started = false;
        for (line, cells) in &rows {
            let beside = cells.iter().find_map(|cell| cell.name);
            let before = self.values.len();
            for (column, cell) in cells.iter().enumerate() {
                // Among identifiers, what fits no shape is a mistyped one. A title above them is not.
                let is_title = |figure: &str| !has_started && (compact(figure).len() <= YEAR_CHARS || is_date(figure));
                let mistyped = cell.figure.filter(|figure| columns.get(&column) == Some(&true) && !is_title(figure));
                self.has_other_figures |= cell.figure.is_some() && mistyped.is_none();
                self.values.extend(cell.found.iter().copied().chain(mistyped).map(|text| Value { text, beside }));
            }
            if self.values.len() > before {
                has_started = true;
            } else if line.contains(char::is_alphanumeric) {
                let rows = if has_started { &mut self.rows_without } else { &mut self.headings };
                rows.push(beside.unwrap_or(line));
                has_started |= cells.iter().any(|cell| is_label(cell.text));
            }
        }
    }
}

struct Cell<'a> {
    text: &'a str,
    found: Vec<&'a str>,
    /// In a cell with no identifier, from its first word with a digit to its last.
    figure: Option<&'a str>,
    /// Its words before any of those, if they hold a name.
    name: Option<&'a str>,
}

impl<'a> Cell<'a> {
    fn read(text: &'a str) -> Self {
        let words: Vec<_> = words(text).collect();
        let (mut spans, mut at) = (Vec::new(), 0);
        while at < words.len() {
            let length = identifier_at(text, &words[at..]);
            spans.extend(length.map(|length| words[at].start..words[at + length - 1].end));
            at += length.unwrap_or(1);
        }
        let mut with_digits = words.iter().filter(|word| has_digit(&text[(*word).clone()]));
        let first = with_digits.next();
        let figure = first.map(|first| first.start..with_digits.next_back().unwrap_or(first).end);
        let has_name = |text: &&str| self::words(text).any(|word| is_name(&text[word]));
        let figure = figure.filter(|_| spans.is_empty()).map(|span| if has_name(&text) { span } else { 0..text.len() });

        let taken = spans.first().or(figure.as_ref()).cloned().unwrap_or(text.len()..text.len());
        let after = spans.last().map_or(text.len(), |last| last.end);
        let sides =
            [&text[..taken.start], &text[after..]].map(|side| side.trim_matches(|c: char| is_gap(c) || c == '-'));
        Self {
            text,
            name: sides.into_iter().find(has_name),
            found: spans.into_iter().map(|span| &text[span]).collect(),
            figure: figure.map(|span| &text[span]),
        }
    }
}

/// How many of `words`, from the first, make an identifier: the most that are a valid one, or else that have its shape.
fn identifier_at(text: &str, words: &[Range<usize>]) -> Option<usize> {
    let start = words.first()?.start;
    let runs =
        words.iter().take(MOST_WORDS).map(|last| &text[start..last.end]).take_while(|run| run.len() <= MOST_BYTES);
    let (mut valid, mut shaped) = (None, None);
    for (length, run) in (1..).zip(runs) {
        let characters = compact(run);
        // Not a telephone, an address for e-mail or a piece of a sentence.
        if characters.len() < FEWEST_CHARS || run.contains(['+', '@']) || !run.starts_with(char::is_alphanumeric) {
            continue;
        }
        let has_shape =
            SHAPES.as_ref().is_some_and(|shapes| shapes.is_match(&characters)) || is_eu_vat(run, &characters);
        // A slash is for a Social Security number. With a letter, it is an invoice's.
        let is_invoice_number = run.contains('/') && characters.len() <= 9;
        let is_long = characters.len() >= 11 || run.starts_with(char::is_alphabetic);
        if is_invoice_number {
            continue;
        }
        if (has_shape || is_long) && identify(run).is_valid() {
            valid = Some(length);
        } else if has_shape {
            shaped = Some(length);
        }
    }
    valid.or(shaped)
}

/// "de 612345678" is a Spanish word and a telephone, so a prefix that stands apart must be in capitals.
fn is_eu_vat(run: &str, characters: &str) -> bool {
    let is_word = run.split(is_gap).next().is_some_and(|first| !has_digit(first) && first.contains(char::is_lowercase));
    !is_word && EU_VAT_SHAPES.as_ref().is_some_and(|shapes| shapes.is_match(characters))
}

/// For each column, whether it is headed as one of identifiers, or at least half of its cells with digits hold one.
fn identifier_columns<'a>(rows: impl Iterator<Item = &'a [Cell<'a>]>) -> HashMap<usize, bool> {
    let mut tallies: HashMap<usize, (bool, usize, usize)> = HashMap::new();
    for (column, cell) in rows.flat_map(|cells| cells.iter().enumerate()) {
        let (is_headed, found, other) = tallies.entry(column).or_default();
        *is_headed |= is_label(cell.text);
        *found += usize::from(!cell.found.is_empty());
        *other += usize::from(cell.figure.is_some());
    }
    let verdict = |(column, (is_headed, found, other))| (column, is_headed || found >= usize::max(other, 1));
    tallies.into_iter().map(verdict).collect()
}

/// A separator between quotation marks divides nothing.
fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let divides = move |c: char| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    };
    line.split(divides).map(|cell| cell.trim_matches(is_gap))
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;:|\"()[]=".contains(c)
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.match_indices(is_gap).chain([(text.len(), "")]).filter_map(move |(end, gap)| {
        let word = start..end;
        start = end + gap.len();
        (!word.is_empty()).then_some(word)
    })
}

fn has_digit(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

fn is_date(figure: &str) -> bool {
    let parts: Vec<usize> = figure.split(['/', '-', '.']).map(str::len).collect();
    matches!(parts[..], [2, 2, 4] | [4, 2, 2])
}

/// One or two letters can be part of an identifier.
fn is_name(word: &str) -> bool {
    !has_digit(word) && compact(word).chars().count() > 2 && !is_label(word)
}

/// A pasted list is several values.
fn split(value: &str) -> Vec<&str> {
    let values = divided(value, &['\n', '\r', ';'], |_| true);
    // Commas between a number's thousands, or before its decimals, leave a piece too short to be one.
    values.into_iter().flat_map(|value| divided(value, &[','], |piece| piece.len() >= FEWEST_CHARS)).collect()
}

/// The pieces between `marks`, or the whole if one of them could not stand alone.
fn divided<'a>(value: &'a str, marks: &[char], stands_alone: fn(&str) -> bool) -> Vec<&'a str> {
    let pieces: Vec<&str> = value.split(marks).map(str::trim).filter(|piece| !piece.is_empty()).collect();
    if pieces.iter().all(|piece| stands_alone(piece)) { pieces } else { vec![value.trim()] }
}

/// Spaces also group the characters of one value, so they divide only where that makes better sense of it.
fn split_at_spaces(value: &str) -> Vec<&str> {
    let pieces: Vec<&str> = value.split_whitespace().collect();
    let is_valid = |text: &str| identify(text).is_valid();
    let stands_alone = |piece: &&str| is_valid(piece) || identify(piece).kind == Kind::EuVat;
    let is_list = pieces.iter().all(|piece| piece.len() >= 9) && !is_valid(value) && pieces.iter().any(stands_alone);
    if is_list { pieces } else { vec![value] }
}
