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
    fn texts(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.cells)
    }

    fn full_width(&self) -> usize {
        self.texts().map(|text| seen_width(text)).max().unwrap_or_default()
    }

    /// The least in which it still reads well, with no word broken.
    fn least_width(&self) -> usize {
        let full = self.full_width();
        let longest_word = self.texts().flat_map(|text| text.split(' ')).map(seen_width).max().unwrap_or_default();
        (full / MOST_LINES).clamp(LONGEST_NAME, ROOMY).max(longest_word).min(full)
    }
}

fn is_blank(cell: &str) -> bool {
    ["", NOTHING].contains(&cell.trim())
}

/// A pipe gets every column, so that a script can count on their places.
pub(super) fn table(mut columns: Vec<Column>, width: Width) -> String {
    if width != Width::Unlimited {
        columns.retain(|column| !column.cells.iter().all(|cell| is_blank(cell)));
    }
    let Some(laid_out) = lay_out(&columns, width) else { return records(&columns, width) };
    let (header, rows) = laid_out.split_once('\n').unwrap_or((&laid_out, ""));
    format!("{}\n{rows}", paint(STRONG, header))
}

/// Rows with no header, each of some short labels and then a sentence. Where that has no room, it goes below them.
pub(super) fn explained<const N: usize>(rows: &[[String; N]], width: Width) -> String {
    let Some((first, rest)) = rows.split_first() else { return String::new() };
    let column = |at: usize| Column {
        name: first[at].clone(),
        cells: rest.iter().map(|row| row[at].clone()).collect(),
        is_numeric: false,
    };
    lay_out(&(0..N).map(column).collect::<Vec<_>>(), width).unwrap_or_else(|| {
        lines(rows, |row| width.wrap(&format!("{}\n{INDENT}{}", row[..N - 1].join(GAP), row[N - 1])))
    })
}

fn lay_out(columns: &[Column], width: Width) -> Option<String> {
    let widths = share_out(columns, width)?;
    let mut table = Table::new();
    table.load_style(TableStyle::new()).add_row(columns.iter().map(|column| &column.name));
    for row in 0..columns.first()?.cells.len() {
        table.add_row(columns.iter().map(|column| &column.cells[row]));
    }
    let gap = u16::try_from(GAP.len()).ok()?;
    for ((drawn, column), width) in table.column_iter_mut().zip(columns).zip(widths) {
        drawn.set_padding((0, gap));
        drawn.set_cell_alignment(if column.is_numeric { CellAlignment::Right } else { CellAlignment::Left });
        let with_gap = u16::try_from(width).ok()?.checked_add(gap)?;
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
        let (widest, _) = widths.iter_mut().zip(&least).filter(|(width, least)| **width > **least).max()?;
        *widest -= 1;
    }
    Some(widths)
}

/// Short values share lines. Each long one has its own, in the order of the columns.
fn records(columns: &[Column], width: Width) -> String {
    let record = |row: usize| {
        let filled = columns.iter().filter(|column| !is_blank(&column.cells[row]));
        let fields: Vec<String> = filled
            .map(|column| format!("{} {}", paint(FAINT, &format!("{}:", column.name)), column.cells[row].trim()))
            .collect();
        let filled = width.fill(&fields, GAP);
        let Some((first, rest)) = filled.split_first() else { return NOTHING.to_owned() };
        let rest = indent(&width.indented().hang(&rest.join("\n")));
        format!("{}\n{rest}", width.hang(first)).trim_end().to_owned()
    };
    let rows = columns.first().map_or(0, |column| column.cells.len());
    (0..rows).map(record).collect::<Vec<_>>().join("\n\n")
}
