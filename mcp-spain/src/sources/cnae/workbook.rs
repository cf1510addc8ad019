//! INE's workbook of the correspondence from CNAE-2009 to CNAE-2025, which holds both versions whole.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, DataType, Reader, Xlsx};
use mcp_common::text::one_line;
use zip::ZipArchive;
use zip::result::ZipResult;

use super::tables::Tables;

/// The first sheet holds notes.
const SHEET: usize = 1;
/// Packed or unpacked.
pub(super) const LARGEST_FILE_MB: u64 = 64;

/// The error completes "the file ...".
pub(super) fn read(bytes: &[u8]) -> Result<Tables, String> {
    if unpacks_too_large(bytes).map_err(unreadable)? {
        return Err(format!("unpacks to more than the limit of {LARGEST_FILE_MB} MB"));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheet = workbook.worksheet_range_at(SHEET).ok_or("has no second sheet")?.map_err(unreadable)?;
    let mut tables = Tables::default();
    for row in sheet.rows() {
        add(&mut tables, row);
    }
    tables.check_whole().map_err(|problem| format!("is not INE's whole correspondence table: {problem}"))?;
    Ok(tables)
}

fn unreadable(cause: impl Display) -> String {
    format!("is not a readable Excel workbook ({cause})")
}

/// A workbook is a zip archive, whose stated sizes need not be true.
fn unpacks_too_large(bytes: &[u8]) -> ZipResult<bool> {
    let (mut archive, mut room) = (ZipArchive::new(Cursor::new(bytes))?, (LARGEST_FILE_MB << 20) + 1);
    for index in 0..archive.len() {
        room -= io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?;
    }
    Ok(room == 0)
}

/// Passes over headers and footnotes. A damaged row is missed by the check for wholeness.
fn add(tables: &mut Tables, row: &[Data]) -> Option<()> {
    let [old_code, old_title, new_code, new_title, level, ..] = row else { return None };
    let level = usize::try_from(level.as_i64()?).ok()?;
    tables.add((&code(old_code, level)?, &title(old_title)?), (&code(new_code, level)?, &title(new_title)?));
    Some(())
}

fn code(cell: &Data, level: usize) -> Option<String> {
    let dotted = match (cell, level) {
        (Data::String(text), _) => text.clone(),
        (number, 2..=4) => format!("{:.*}", level - 2, number.as_f64()?),
        _ => return None,
    };
    let code: String = dotted.chars().filter(char::is_ascii_alphanumeric).collect();
    ((1..=4).contains(&level) && (1..=level).contains(&code.len())).then(|| format!("{code:0>level$}"))
}

fn title(cell: &Data) -> Option<String> {
    let title = one_line(cell.get_string()?);
    let title = if title.ends_with("n.c.o.p.") { &title } else { title.trim_end_matches('.') };
    (!title.is_empty()).then(|| title.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numeric_cell_gets_its_zeros_back() {
        for (number, level, expected) in [(1.0, 2, "01"), (1.1, 3, "011"), (62.1, 4, "6210"), (1.11, 4, "0111")] {
            assert_eq!(code(&Data::Float(number), level).unwrap(), expected);
        }
        assert_eq!(code(&Data::String("41.01 ".into()), 4).unwrap(), "4101");
        assert_eq!(code(&Data::String("CNAE-2009".into()), 4), None);
    }

    #[test]
    fn a_title_loses_its_full_stop_unless_that_abbreviates() {
        assert_eq!(title(&Data::String(" Cría de\n caracoles.".into())).unwrap(), "Cría de caracoles");
        assert_eq!(title(&Data::String("Otros n.c.o.p.".into())).unwrap(), "Otros n.c.o.p.");
    }
}
