//! The championship since 1950. F1DB's database answers, and Jolpica has what that lacks.

use std::sync::Arc;

use mcp_common::{Check, Result, Setup, call};

use super::f1db::{self, Database, F1db};
use super::jolpica::{self, Jolpica};
use super::top_up::TopUp;
use crate::model::race::{Race, RaceLap};
use crate::model::session_kind::SessionKind;
use crate::model::standings::{Championship, Standings};

/// The service that has calendars and old laps, and that a gap in those is put down to.
pub(crate) const SOURCE: &str = jolpica::NAME;

/// Jolpica has no pit stops before this.
const FIRST_STOPS_YEAR: u16 = 2011;

#[derive(Clone)]
pub(crate) struct History {
    f1db: F1db,
    jolpica: Jolpica,
    top_up: TopUp,
}

/// One source of calendars, results and tables. Two can number a season's rounds differently, so a question keeps to one.
#[derive(Clone)]
pub(crate) enum Archive {
    F1db(Arc<Database>),
    Jolpica(Jolpica),
}

impl History {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        Ok(Self { f1db: F1db::new(setup)?, jolpica: Jolpica::new(setup)?, top_up: TopUp::default() })
    }

    /// Puts a question to the database, on another thread, once it has every race up to `last_year` that can be had.
    pub(crate) async fn ask<T: Send + 'static>(
        &self,
        last_year: u16,
        question: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let database = self.database(last_year).await?;
        call::blocking(move || question(&database)).await?
    }

    /// With every race up to `last_year` that can be had.
    pub(crate) async fn database(&self, last_year: u16) -> Result<Arc<Database>> {
        self.top_up.database(self.f1db.database(false).await?, &self.jolpica, last_year).await
    }

    /// F1DB alone, for a question that [`Self::jolpica`] can answer too.
    pub(crate) async fn f1db(&self) -> Result<Archive> {
        self.f1db.database(true).await.map(Archive::F1db)
    }

    pub(crate) fn jolpica(&self) -> Archive {
        Archive::Jolpica(self.jolpica.clone())
    }

    /// A season's rounds, in order, with the times of their sessions. Cancelled events are not among them.
    pub(crate) async fn calendar(&self, year: u16) -> Result<Vec<Race>> {
        self.jolpica.calendar(year).await
    }

    /// One driver's laps of a race, as [`Self::jolpica`] gave it.
    pub(crate) async fn laps(&self, race: &Race, driver_id: &str) -> Result<Vec<RaceLap>> {
        self.jolpica.laps(race, driver_id).await
    }

    /// The laps at whose end a driver came into the pits. `None` if the race's stops are not on record.
    pub(crate) async fn in_laps(&self, race: &Race, driver_id: &str) -> Result<Option<Vec<u32>>> {
        if race.year < FIRST_STOPS_YEAR {
            return Ok(None);
        }
        let stops = self.jolpica.pit_stops(race).await?;
        let own = stops.iter().filter(|stop| stop.driver_id == driver_id).map(|stop| stop.lap);
        Ok((!stops.is_empty()).then(|| own.collect()))
    }

    pub(crate) async fn check_jolpica(self) -> Result<Check> {
        self.jolpica.check().await
    }

    pub(crate) async fn check_f1db(self) -> Result<Check> {
        self.f1db.check().await
    }
}

impl Archive {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::F1db(_) => f1db::NAME,
            Self::Jolpica(_) => jolpica::NAME,
        }
    }

    /// Whether the other source can have nothing newer about this season.
    pub(crate) fn has_all_of(&self, year: u16) -> bool {
        match self {
            Self::F1db(database) => year < database.upcoming.first().unwrap_or(&database.latest).year,
            Self::Jolpica(_) => true,
        }
    }

    /// A season's rounds, in order.
    pub(crate) async fn calendar(&self, year: u16) -> Result<Vec<Race>> {
        match self {
            Self::F1db(database) => read(database, move |database| database.calendar(year)).await,
            Self::Jolpica(jolpica) => jolpica.calendar(year).await,
        }
    }

    /// The round with its result for `kind`, which must be a race, a sprint or qualifying. `None` if there is no result.
    pub(crate) async fn round(&self, year: u16, round: u32, kind: SessionKind) -> Result<Option<Race>> {
        match self {
            Self::F1db(database) => Ok(read(database, move |database| database.round(year, round))
                .await?
                .filter(|race| race.has_result(kind))),
            Self::Jolpica(jolpica) => jolpica.round(year, round, kind).await,
        }
    }

    /// The table after `round`, or the season's latest.
    pub(crate) async fn standings(
        &self,
        year: u16,
        kind: Championship,
        round: Option<usize>,
    ) -> Result<Option<Standings>> {
        match self {
            Self::F1db(database) => read(database, move |database| database.standings(year, kind, round)).await,
            Self::Jolpica(jolpica) => jolpica.standings(year, kind, round).await,
        }
    }
}

async fn read<T: Send + 'static>(
    database: &Arc<Database>,
    question: impl FnOnce(&Database) -> Result<T> + Send + 'static,
) -> Result<T> {
    let database = Arc::clone(database);
    call::blocking(move || question(&database)).await?
}
