//! Runs a caller's own SELECT. SQLite's authorizer and limits confine it, whatever its text.

use std::time::{Duration, Instant};

use mcp_common::{Error, Result, call, number, text};
use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{self, ValueRef};
use rusqlite::{Connection, ErrorCode};
use serde_json::Value;

use super::database::{Database, MOST_MEMORY_MB};

pub(crate) const LONGEST_QUERY: Duration = Duration::from_secs(5);
const MOST_ROWS: usize = 100_000;
/// One function on one value cannot be interrupted, and some take quadratic time.
const LONGEST_VALUE_BYTES: i32 = 32_000;
/// More than the largest answer can show.
const KEPT_BYTES: usize = 200_000;
const STEPS_BETWEEN_CHECKS: i32 = 200;
const ONLY_SELECT: &str = "`sql` must be one SELECT, and can only read the tables in this tool's description.";

pub(crate) struct Found {
    pub columns: Vec<String>,
    /// All are counted, but those that the page cannot show are empty.
    pub rows: Vec<Vec<Value>>,
}

fn authorize(context: AuthContext) -> Authorization {
    match context.action {
        AuthAction::Function { function_name: "load_extension" | "fts3_tokenizer" } => Authorization::Deny,
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive | AuthAction::Function { .. } => {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }
}

/// The bundled SQLite is built without them.
fn add_mathematics(connection: &Connection) -> rusqlite::Result<()> {
    type Function = fn(f64, f64) -> f64;
    let functions: [(&str, i32, Function); 9] = [
        ("floor", 1, |x, _| x.floor()),
        ("ceil", 1, |x, _| x.ceil()),
        ("ceiling", 1, |x, _| x.ceil()),
        ("sqrt", 1, |x, _| x.sqrt()),
        ("ln", 1, |x, _| x.ln()),
        ("exp", 1, |x, _| x.exp()),
        ("pow", 2, f64::powf),
        ("power", 2, f64::powf),
        ("mod", 2, |x, y| x % y),
    ];
    functions.into_iter().try_for_each(|(name, arguments, function)| {
        connection.create_scalar_function(name, arguments, FunctionFlags::SQLITE_DETERMINISTIC, move |given| {
            let (first, last): (Option<f64>, Option<f64>) = (given.get(0)?, given.get(given.len() - 1)?);
            // A whole result stays whole when it is joined to text, as in (floor(year / 10.0) * 10) || 's'.
            let whole = |real: f64| real.to_string().parse().map_or(types::Value::Real(real), types::Value::Integer);
            Ok(first.zip(last).map(|(first, last)| whole(function(first, last))))
        })
    })
}

fn confine(connection: &mut Connection) -> rusqlite::Result<()> {
    connection.execute_batch("PRAGMA query_only = ON")?;
    // Otherwise a misspelt "column" would be read as text.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    for (limit, most) in [
        (Limit::SQLITE_LIMIT_ATTACHED, 0),
        (Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE_BYTES),
        (Limit::SQLITE_LIMIT_COLUMN, 200),
        (Limit::SQLITE_LIMIT_EXPR_DEPTH, 100),
        (Limit::SQLITE_LIMIT_COMPOUND_SELECT, 100),
        (Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200),
        (Limit::SQLITE_LIMIT_WORKER_THREADS, 0),
    ] {
        connection.set_limit(limit, most)?;
    }
    let deadline = Instant::now() + LONGEST_QUERY;
    connection.progress_handler(
        STEPS_BETWEEN_CHECKS,
        Some(move || Instant::now() > deadline || call::still_wanted().is_err()),
    )?;
    connection.authorizer(Some(authorize))
}

/// A cell, and about how many bytes it takes in an answer.
fn cell(value: ValueRef) -> (Value, usize) {
    match value {
        ValueRef::Null => (Value::Null, 2),
        ValueRef::Integer(whole) => (whole.into(), 2),
        // Sums of thousandths pick up noise in their last digits.
        ValueRef::Real(real) => (if real.abs() < 1e9 { number::decimals(real, 6) } else { real }.into(), 2),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => (String::from_utf8_lossy(bytes).into(), 2 + bytes.len() / 4),
    }
}

impl Database {
    /// Blocks for up to [`LONGEST_QUERY`]. The page starts after `skipped` rows.
    pub(crate) fn select(&self, sql: &str, skipped: usize) -> Result<Found> {
        let mut connection = self.reader().map_err(Error::internal)?;
        add_mathematics(&connection).and_then(|()| confine(&mut connection)).map_err(Error::internal)?;
        let refused = |error| self.explain(&error, sql);
        let mut statement = connection.prepare(sql).map_err(refused)?;
        if !statement.readonly() || statement.column_count() == 0 {
            return Err(Error::caller(ONLY_SELECT));
        }
        let columns: Vec<_> = statement.column_names().map(String::from).collect();
        let (mut found, mut rows, mut kept_bytes) = (statement.query([]).map_err(refused)?, Vec::new(), 0);
        while let Some(row) = found.next().map_err(refused)? {
            if rows.len() == MOST_ROWS {
                return Err(Error::caller(format!(
                    "The query gives over {MOST_ROWS} rows. Aggregate them, or add a LIMIT."
                )));
            }
            let mut cells = Vec::new();
            if rows.len() >= skipped && kept_bytes < KEPT_BYTES {
                for column in 0..columns.len() {
                    let (value, bytes) = cell(row.get_ref(column).map_err(refused)?);
                    kept_bytes += bytes;
                    cells.push(value);
                }
            }
            rows.push(cells);
        }
        Ok(Found { columns, rows })
    }

    pub(crate) fn too_slow() -> Error {
        let seconds = LONGEST_QUERY.as_secs();
        Error::caller(format!("The query was stopped after {seconds} s. Join on race_no, or filter before joining."))
    }

    fn explain(&self, error: &rusqlite::Error, sql: &str) -> Error {
        let (code, said) = match error {
            rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error.code), msg.clone()),
            _ => (error.sqlite_error_code(), error.to_string()),
        };
        Error::caller(match code {
            Some(ErrorCode::OperationInterrupted) => return Self::too_slow(),
            Some(ErrorCode::OutOfMemory) => {
                format!("The query was stopped at {MOST_MEMORY_MB} MB of memory. Ask for less.")
            }
            Some(ErrorCode::TooBig) => {
                format!("SQLite says: {said}. A value may have {LONGEST_VALUE_BYTES} bytes at most.")
            }
            Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly) => {
                format!("SQLite says: {said}. {ONLY_SELECT}")
            }
            _ if matches!(error, rusqlite::Error::MultipleStatement | rusqlite::Error::Empty) => ONLY_SELECT.to_owned(),
            _ => format!("SQLite says: {said}.{}", self.near_names(&said, sql).unwrap_or_default()),
        })
    }

    /// For an unknown table or column, the names that the query may have meant.
    fn near_names(&self, said: &str, sql: &str) -> Option<String> {
        let schema = "SELECT t.name, group_concat(c.name, ', ') FROM sqlite_schema t, pragma_table_info(t.name) c
                      WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' GROUP BY 1";
        let tables: Vec<(String, String)> = self.rows(schema, &[], |row| Ok((row.get(0)?, row.get(1)?))).ok()?;
        if said.starts_with("no such table") {
            return Some(format!(" The tables are {}.", text::list(tables.iter().map(|(table, _)| table))));
        }
        let unknown =
            said.strip_prefix("no such column: ").or_else(|| said.strip_prefix("cannot join using column "))?;
        let unknown = unknown.split(" - ").next()?.rsplit('.').next()?.trim_matches('"').to_lowercase();
        let columns = || tables.iter().flat_map(|(_, columns)| columns.split(", "));
        let mut near = text::near_misses(&unknown, columns());
        near.extend(
            columns().filter(|column| column.len() > 3 && (column.contains(&unknown) || unknown.contains(column))),
        );
        near.sort_unstable();
        near.dedup();
        let near = if near.is_empty() { String::new() } else { format!(" Near columns: {}.", text::some_of(near, 6)) };
        let words: Vec<_> = sql.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_lowercase).collect();
        let named = tables.iter().filter(|(table, _)| words.contains(table));
        Some(near + &named.map(|(table, columns)| format!(" {table} has {columns}.")).collect::<Vec<_>>().concat())
    }
}
