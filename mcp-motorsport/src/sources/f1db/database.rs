//! A database in this process's memory, which never changes once it is built.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use mcp_common::{Error, Result};
use rusqlite::{Connection, OpenFlags, Row, ToSql};

use super::races;
use crate::model::race::Race;
use crate::model::scope::Scope;

/// For all of SQLite in this process, the databases included.
pub(super) const MOST_MEMORY_MB: u64 = 100;

/// A database that is still being filled. It is freed with its last connection.
pub(super) struct Memory {
    address: String,
    pub connection: Connection,
}

impl Memory {
    pub(super) fn new() -> rusqlite::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let address = format!("file:/f1db-{}?vfs=memdb", COUNT.fetch_add(1, Ordering::Relaxed));
        let connection = connect(&address, OpenFlags::default())?;
        connection.execute_batch("PRAGMA journal_mode = OFF")?;
        Ok(Self { address, connection })
    }

    /// Copying reads every row, so it fails on a file whose structure is damaged.
    fn copy_of(source: &Connection) -> rusqlite::Result<Self> {
        let copy = Self::new()?;
        source.execute("VACUUM INTO ?", [&copy.address])?;
        Ok(copy)
    }
}

fn connect(address: impl AsRef<Path>, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(address, flags)?;
    let most_bytes = MOST_MEMORY_MB * 1_000_000;
    connection.execute_batch(&format!("PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = {most_bytes}"))?;
    Ok(connection)
}

fn read_only() -> OpenFlags {
    OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX
}

/// Its questions block for some milliseconds.
pub(crate) struct Database {
    address: String,
    connection: Mutex<Connection>,
    /// The last race that has a result.
    pub latest: Race,
    /// The rounds of its calendar after that.
    pub upcoming: Vec<Race>,
}

/// Values by the names that a statement may use for them.
pub(super) type Parameters<'a> = [(&'static str, &'a dyn ToSql)];

impl Database {
    /// `None` if it has no result.
    pub(super) fn new(memory: Memory) -> rusqlite::Result<Option<Self>> {
        // A new connection leaves the staged files behind.
        let connection = connect(&memory.address, OpenFlags::default())?;
        let mut rounds = races::from_the_latest(&connection)?.into_iter();
        Ok(rounds.next().map(|latest| Self {
            address: memory.address,
            connection: Mutex::new(connection),
            latest,
            upcoming: rounds.collect(),
        }))
    }

    pub(super) fn load(file: &Path) -> rusqlite::Result<Option<Self>> {
        Self::new(Memory::copy_of(&connect(file, read_only())?)?)
    }

    /// `file` must be empty.
    pub(super) fn save(&self, file: &str) -> rusqlite::Result<()> {
        // A connection to the database itself would make the copy in memory too.
        let connection = connect(":memory:", OpenFlags::default())?;
        connection.execute("ATTACH ? AS source", [&self.address])?;
        connection.execute("VACUUM source INTO ?", [file]).map(drop)
    }

    pub(super) fn copy(&self) -> rusqlite::Result<Memory> {
        Memory::copy_of(&connect(&self.address, OpenFlags::default())?)
    }

    /// A connection of its own, for work that may take long.
    pub(super) fn reader(&self) -> rusqlite::Result<Connection> {
        connect(&self.address, read_only())
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        parameters: &Parameters,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        rows(&connection, sql, parameters, read).map_err(Error::internal)
    }

    /// [`Self::rows`], with `{scope}` in `sql` standing for the condition that a result is within it.
    pub(super) fn rows_in<T>(
        &self,
        scope: &Scope,
        sql: &str,
        parameters: &Parameters,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let of_scope: &Parameters = &[
            (":from", scope.years.start()),
            (":to", scope.years.end()),
            (":circuit", &scope.circuit),
            (":grand_prix", &scope.grand_prix),
            (":team", &scope.team),
            (":engine", &scope.engine),
        ];
        self.rows(&sql.replace("{scope}", &condition(scope)), &[of_scope, parameters].concat(), read)
    }
}

/// A venue is looked up among the races, which are few, and their results by index.
fn condition(scope: &Scope) -> String {
    let parts = [
        (scope.years != Scope::all_time().years, "year BETWEEN :from AND :to"),
        (scope.circuit.is_some(), "race_no IN (SELECT race_no FROM races WHERE circuit = :circuit)"),
        (scope.grand_prix.is_some(), "race_no IN (SELECT race_no FROM races WHERE grand_prix = :grand_prix)"),
        (scope.team.is_some(), "constructor = :team"),
        (scope.engine.is_some(), "engine = :engine"),
        (true, "TRUE"),
    ];
    parts.into_iter().filter_map(|(applies, part)| applies.then_some(part)).collect::<Vec<_>>().join(" AND ")
}

/// Parameters that the statement does not name are passed over.
pub(super) fn rows<T>(
    connection: &Connection,
    sql: &str,
    parameters: &Parameters,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    let mut statement = connection.prepare(sql)?;
    for (name, value) in parameters {
        if let Some(index) = statement.parameter_index(name)? {
            statement.raw_bind_parameter(index, value)?;
        }
    }
    statement.raw_query().mapped(read).collect()
}

pub(super) fn count(row: &Row, column: usize) -> rusqlite::Result<usize> {
    row.get::<_, u32>(column).map(|count| count as usize)
}
