//! Adds another source's races to a copy of the database, under F1DB's names.

mod identify;
mod stage;
mod standings;

use mcp_common::{Error, Result};

use super::database::Database;
use super::{tables, tallies};
use crate::model::race::{PitStop, Race};

/// A race that the database lacks.
#[derive(Clone, Debug)]
pub(crate) struct Addition {
    /// With its result, and whatever could be had of its sprint and qualifying.
    pub race: Race,
    pub pit_stops: Vec<PitStop>,
    /// For each round that its season still has to come, whether it has a sprint.
    pub rounds_left: Vec<bool>,
}

impl Database {
    /// `additions` are in order, and later than every race here.
    pub(crate) fn with(&self, additions: &[Addition], source: &str) -> Result<Self> {
        let add = || {
            let memory = self.copy()?;
            let connection = &memory.connection;
            connection.execute_batch("BEGIN")?;
            tables::SESSIONS.iter().try_for_each(|csv| csv.stage(connection))?;
            let mut rounds: Vec<(u16, u32)> = Vec::new();
            for addition in additions {
                let previous = rounds.last().copied().unwrap_or((self.latest.year, self.latest.round));
                let round = identify::round(connection, self, &addition.race, previous)?;
                stage::weekend(connection, addition, round)?;
                rounds.push((addition.race.year, round));
            }
            tables::add_sessions(connection)?;
            for (addition, (year, round)) in additions.iter().zip(rounds) {
                standings::add(connection, year, round, &addition.rounds_left)?;
            }
            tallies::recount(connection, self.latest.year)?;
            connection.execute_batch("COMMIT")?;
            Self::new(memory)
        };
        let unfit =
            |error: rusqlite::Error| Error::service(source, format!("sent races that cannot be added: {error}."));
        add().map_err(unfit)?.ok_or_else(|| Error::internal("a copy of the database is empty"))
    }
}
