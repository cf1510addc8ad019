//! Rows and columns within a width: a table where one fits, and otherwise a record for each row.

use comfy_table::{CellAlignment, ColumnConstraint, Table, TableStyle};

use super::style::{FAINT, STRONG, paint};
use super::width::{INDENT, Width, indent, lines, seen_width};

/// What a cell shows when it has no value.
pub(super) const NOTHING: &str = "-";
const GAP: &str = "  ";
/// A cell up to this wide is a name, which reads badly on two lines.
const LONGEST_NAME: usize = 24;
/// Prose is narrowed only until its longest cell has about this many lines, or until it is `ROOMY`.
const MOST_LINES: usize = 3;
const ROOMY: usize = 40;

pub(super) struct Column {
    pub(super) name: String,
    pub(super) cells: Vec<String>,
    pub(super) is_numeric: bool,
}

impl Column {
    fn full_width(&self) -> usize {
        widest(self.cells.iter().map(String::as_str)).max(seen_width(&self.name))
    }

    /// The least in which it still reads well, with no word broken.
    fn least_width(&self) -> usize {
        let longest_cell = widest(self.cells.iter().map(String::as_str));
        let words = self.cells.iter().flat_map(|cell| cell.split(' ')).chain(self.name.split_inclusive('_'));
        (longest_cell / MOST_LINES).clamp(LONGEST_NAME, ROOMY).min(longest_cell).max(widest(words))
    }

    /// Its name, broken after underscores: short figures under a long name would otherwise cost the whole table.
    fn heading(&self, width: usize) -> String {
        let mut heading = String::new();
        for word in self.name.split_inclusive('_') {
            if heading.lines().last().is_some_and(|line| seen_width(line) + seen_width(word) > width) {
                heading.push('\n');
            }
            heading.push_str(word);
        }
        heading
    }
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(seen_width).max().unwrap_or_default()
}

fn is_blank(cell: &str) -> bool {
    ["", NOTHING].contains(&cell.trim())
}

/// A pipe gets every column, so that a script can count on their places.
pub(super) fn table(mut columns: Vec<Column>, width: Width) -> String {
    if width != Width::Unlimited {
        columns.retain(|column| !column.cells.iter().all(|cell| is_blank(cell)));
    }
    let with_header = |widths: Vec<usize>| {
        let headings = columns.iter().zip(&widths).map(|(column, width)| column.heading(*width)).collect();
        let header = draw([headings], &columns, &widths)?;
        Some(format!("{}\n{}", paint(STRONG, &header), draw(rows(&columns), &columns, &widths)?))
    };
    share_out(&columns, width).and_then(with_header).unwrap_or_else(|| records(&columns, width))
}

/// Rows with no header, each of some short labels and then a sentence. Where that has no room, it goes below them.
pub(super) fn explained<const N: usize>(rows: &[[String; N]], width: Width) -> String {
    let cells = |at: usize| rows.iter().map(|row| row[at].clone()).collect();
    let columns: Vec<_> =
        (0..N).map(|at| Column { name: String::new(), cells: cells(at), is_numeric: false }).collect();
    let drawn =
        share_out(&columns, width).and_then(|widths| draw(rows.iter().map(|row| row.to_vec()), &columns, &widths));
    let stacked = |row: &[String; N]| width.wrap(&format!("{}\n{INDENT}{}", row[..N - 1].join(GAP), row[N - 1]));
    drawn.unwrap_or_else(|| lines(rows, stacked))
}

fn rows(columns: &[Column]) -> impl Iterator<Item = Vec<String>> {
    let count = columns.first().map_or(0, |column| column.cells.len());
    (0..count).map(|row| columns.iter().map(|column| column.cells[row].clone()).collect())
}

fn draw(rows: impl IntoIterator<Item = Vec<String>>, columns: &[Column], widths: &[usize]) -> Option<String> {
    let mut table = Table::new();
    table.load_style(TableStyle::new()).add_rows(rows);
    let gap = u16::try_from(GAP.len()).ok()?;
    for ((drawn, column), width) in table.column_iter_mut().zip(columns).zip(widths) {
        drawn.set_padding((0, gap));
        drawn.set_cell_alignment(if column.is_numeric { CellAlignment::Right } else { CellAlignment::Left });
        let with_gap = u16::try_from(*width).ok()?.checked_add(gap)?;
        drawn.set_constraint(ColumnConstraint::Absolute(comfy_table::Width::Fixed(with_gap)));
    }
    Some(table.trim_fmt())
}

/// Narrows the widest column that can give way, until all fit.
fn share_out(columns: &[Column], width: Width) -> Option<Vec<usize>> {
    let room = width.columns().checked_sub(GAP.len() * columns.len().checked_sub(1)?)?;
    let least: Vec<usize> = columns.iter().map(Column::least_width).collect();
    let mut widths: Vec<usize> = columns.iter().map(Column::full_width).collect();
    for _ in room..widths.iter().sum() {
        let (most, _) = widths.iter_mut().zip(&least).filter(|(width, least)| **width > **least).max()?;
        *most -= 1;
    }
    Some(widths)
}

/// Short values share lines. Each long one has its own, in the order of the columns.
fn records(columns: &[Column], width: Width) -> String {
    let record = |row: Vec<String>| {
        let filled = columns.iter().zip(row).filter(|(_, cell)| !is_blank(cell));
        let fields: Vec<String> = filled
            .map(|(column, cell)| format!("{} {}", paint(FAINT, &format!("{}:", column.name)), cell.trim()))
            .collect();
        let filled = width.fill(&fields, GAP);
        let Some((first, rest)) = filled.split_first() else { return NOTHING.to_owned() };
        let rest = indent(&width.indented().hang(&rest.join("\n")));
        format!("{}\n{rest}", width.hang(first)).trim_end().to_owned()
    };
    rows(columns).map(record).collect::<Vec<_>>().join("\n\n")
}
