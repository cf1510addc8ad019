//! Typed requests to Jolpica.

use mcp_common::{Check, Result, Service, Setup, Upstream, text};

use super::paging::{self, PAGE_ROWS};
use super::{convert, wire};
use crate::model::race::{Circuit, Constructor, Driver, Race, RaceLap};
use crate::model::session_kind::SessionKind;
use crate::model::standings::{Championship, Standings};

static SERVICE: Service = Service {
    default_url: Some("https://api.jolpi.ca/ergast/f1"),
    default_rate_limit: &["3/s", "450/hour"],
    link: Some("https://github.com/jolpica/jolpica-f1"),
    ..Service::new(NAME, "jolpica")
};

pub(crate) const NAME: &str = "Jolpica";

#[derive(Clone)]
pub(crate) struct Jolpica(Upstream);

/// The races that a list of results is drawn from.
#[derive(Clone, Copy)]
pub(crate) enum Races<'a> {
    All,
    Season(u16),
    At(&'a Circuit),
}

/// The cars that it holds of each.
#[derive(Clone, Copy)]
pub(crate) enum First {
    AtTheFinish,
    OnTheGrid,
}

impl Jolpica {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        setup.upstream(&SERVICE).map(Self)
    }

    async fn list<T: wire::Listed, U: From<T>>(&self, path: &str) -> Result<Vec<U>> {
        paging::list::<T>(&self.0, path).await.map(convert::all)
    }

    async fn races(&self, path: &str) -> Result<Vec<Race>> {
        self.list::<wire::Race, _>(path).await
    }

    pub(crate) async fn calendar(&self, year: u16) -> Result<Vec<Race>> {
        self.races(&year.to_string()).await
    }

    /// The results of one round, or of every round of the season. Any kind but a sprint or qualifying is the race.
    pub(crate) async fn results(&self, year: u16, round: Option<u32>, kind: SessionKind) -> Result<Vec<Race>> {
        let round = round.map(|round| format!("/{round}")).unwrap_or_default();
        let endpoint = match kind {
            SessionKind::Sprint => "sprint",
            SessionKind::Qualifying => "qualifying",
            _ => "results",
        };
        self.races(&format!("{year}{round}/{endpoint}")).await
    }

    /// Every race result of the driver or constructor with this id.
    pub(crate) async fn results_of(&self, kind: Championship, id: &str) -> Result<Vec<Race>> {
        let list = if kind == Championship::Drivers { "drivers" } else { "constructors" };
        self.races(&format!("{list}/{id}/results")).await
    }

    pub(crate) async fn firsts(&self, first: First, races: Races<'_>) -> Result<Vec<Race>> {
        let list = match first {
            First::AtTheFinish => "results/1",
            First::OnTheGrid => "grid/1/results",
        };
        let path = match races {
            Races::All => list.to_owned(),
            Races::Season(year) => format!("{year}/{list}"),
            Races::At(circuit) => format!("circuits/{}/{list}", circuit.id),
        };
        self.races(&path).await
    }

    pub(crate) async fn standings(
        &self,
        year: u16,
        kind: Championship,
        round: Option<usize>,
    ) -> Result<Option<Standings>> {
        let round = round.map(|round| format!("/{round}")).unwrap_or_default();
        let endpoint = if kind == Championship::Drivers { "driverstandings" } else { "constructorstandings" };
        let tables = self.list::<wire::StandingsList, Standings>(&format!("{year}{round}/{endpoint}")).await?;
        Ok(tables.into_iter().find(|table| !table.rows.is_empty()))
    }

    pub(crate) async fn drivers(&self) -> Result<Vec<Driver>> {
        self.list::<wire::Driver, _>("drivers").await
    }

    /// `id` goes into the path, so one that is guessed from a caller's text must hold only letters and `_`.
    pub(crate) async fn drivers_with_id(&self, id: &str) -> Result<Vec<Driver>> {
        self.list::<wire::Driver, _>(&format!("drivers/{id}")).await
    }

    pub(crate) async fn constructors(&self) -> Result<Vec<Constructor>> {
        self.list::<wire::Constructor, _>("constructors").await
    }

    pub(crate) async fn circuits(&self) -> Result<Vec<Circuit>> {
        self.list::<wire::Circuit, _>("circuits").await
    }

    pub(crate) async fn laps(&self, race: &Race, driver_id: &str) -> Result<Vec<RaceLap>> {
        // The whole field's laps serve every driver, but are worth asking for only if they fit one page.
        let all_laps: usize =
            race.results.iter().map(|finish| finish.laps.map_or(PAGE_ROWS, |laps| laps as usize)).sum();
        let whose = if all_laps <= PAGE_ROWS { String::new() } else { format!("/drivers/{driver_id}") };
        let races = paging::list::<wire::Race>(&self.0, &format!("{}/{}{whose}/laps", race.year, race.round)).await?;
        let own = |lap: &wire::RaceLap| {
            let timing = lap.timings.iter().find(|timing| timing.driver_id == driver_id)?;
            Some(RaceLap { number: lap.number, time: timing.time, position: timing.position })
        };
        Ok(races.iter().flat_map(|race| &race.laps).filter_map(own).collect())
    }

    /// `None` if Jolpica has no pit stops for the race.
    pub(crate) async fn in_laps(&self, race: &Race, driver_id: &str) -> Result<Option<Vec<u32>>> {
        let races = paging::list::<wire::Race>(&self.0, &format!("{}/{}/pitstops", race.year, race.round)).await?;
        let own = |stop: &wire::PitStop| stop.lap.filter(|_| stop.driver_id == driver_id);
        Ok(races.first().map(|race| race.pit_stops.iter().filter_map(own).collect()))
    }

    pub(crate) async fn check(self) -> Result<Check> {
        let rounds = self.calendar(2024).await?.len();
        Ok(Check::Working(format!("{} lists {} in 2024", self.0.base_url()?, text::count(rounds, "round"))))
    }
}
