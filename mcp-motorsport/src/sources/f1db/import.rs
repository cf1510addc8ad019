//! Reads F1DB's zip of CSV files into a new database.

use std::io::{Cursor, Read};

use rusqlite::Connection;
use rusqlite::types::ValueRef;
use zip::ZipArchive;

use super::database::{Database, Memory};
use super::tables::{self, Csv};

/// Of the files that are read, which take 15 MB in 2026.
const MOST_UNPACKED_MB: u64 = 64;

/// What is wrong with the zip. It continues "a file that".
type Problem = String;

pub(super) fn import(zip: Vec<u8>) -> Result<Database, Problem> {
    let mut archive = ZipArchive::new(Cursor::new(zip)).map_err(|error| format!("is cut off, or no zip: {error}"))?;
    let memory = Memory::new().map_err(unloadable)?;
    memory.connection.execute_batch("BEGIN").map_err(unloadable)?;
    let mut bytes_left = MOST_UNPACKED_MB << 20;
    for csv in tables::files() {
        csv.stage(&memory.connection).map_err(unloadable)?;
        let name = format!("f1db-{}.csv", csv.name);
        let Some(index) = archive.index_for_name(&name) else {
            if csv.is_optional {
                continue;
            }
            return Err(format!("has no {name}"));
        };
        let file = archive.by_index(index).map_err(|error| format!("has a damaged {name}: {error}"))?;
        let too_large = || format!("unpacks to more than {MOST_UNPACKED_MB} MB");
        if file.size() >= bytes_left {
            return Err(too_large());
        }
        // The size that a zip announces may be false.
        let mut capped = file.take(bytes_left);
        let staged = stage_rows(&memory.connection, csv, &mut capped);
        bytes_left = Some(capped.limit()).filter(|&left| left > 0).ok_or_else(too_large)?;
        staged.map_err(|problem| format!("has a {name} that cannot be read: {problem}"))?;
    }
    drop(archive);
    tables::build(&memory.connection).map_err(unloadable)?;
    memory.connection.execute_batch("COMMIT").map_err(unloadable)?;
    Database::new(memory).map_err(unloadable)?.ok_or_else(|| "holds no results".to_owned())
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to map_err")]
fn unloadable(error: rusqlite::Error) -> Problem {
    format!("cannot be loaded: {error}")
}

/// Reading to the end also checks the file's checksum.
fn stage_rows(connection: &Connection, csv: Csv, file: impl Read) -> Result<(), Box<dyn std::error::Error>> {
    let mut reader = csv::Reader::from_reader(file);
    let header = reader.headers()?;
    let place = |name| header.iter().position(|column| column == name).ok_or(format!("it has no column {name}"));
    let places = csv.column_names().map(place).collect::<Result<Vec<_>, _>>()?;
    let mut insert = connection.prepare(&csv.insert_statement())?;
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record)? {
        for (parameter, &place) in (1_usize..).zip(&places) {
            let cell = match record.get(place).unwrap_or_default() {
                "" => ValueRef::Null,
                "true" => ValueRef::Integer(1),
                "false" => ValueRef::Integer(0),
                text => ValueRef::Text(text.as_bytes()),
            };
            insert.raw_bind_parameter(parameter, cell)?;
        }
        insert.raw_execute()?;
    }
    Ok(())
}
