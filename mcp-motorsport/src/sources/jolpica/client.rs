//! Typed requests to Jolpica.

use jiff::Timestamp;
use mcp_common::{Check, Result, Service, Setup, Upstream, text};

use super::paging::{self, PAGE_ROWS};
use super::{convert, wire};
use crate::model::race::{PitStop, Race, RaceLap};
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

    /// The round with its result. Any kind but a sprint or qualifying is the race. `None` if there is no result.
    pub(crate) async fn round(&self, year: u16, round: u32, kind: SessionKind) -> Result<Option<Race>> {
        let endpoint = match kind {
            SessionKind::Sprint => "sprint",
            SessionKind::Qualifying => "qualifying",
            _ => "results",
        };
        Ok(self.races(&format!("{year}/{round}/{endpoint}")).await?.into_iter().find(|race| race.has_result(kind)))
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

    /// Empty if Jolpica has none for the race.
    pub(crate) async fn pit_stops(&self, race: &Race) -> Result<Vec<PitStop>> {
        let races = paging::list::<wire::Race>(&self.0, &format!("{}/{}/pitstops", race.year, race.round)).await?;
        let stop =
            |stop: wire::PitStop| Some(PitStop { driver_id: stop.driver_id, lap: stop.lap?, time: stop.duration });
        Ok(races.into_iter().flat_map(|race| race.pit_stops).filter_map(stop).collect())
    }

    /// Names Jolpica in the call's sources, for an answer from what was kept of its replies.
    pub(crate) fn cite(&self, fetched_at: Timestamp) {
        self.0.cite_kept(fetched_at);
    }

    pub(crate) async fn check(self) -> Result<Check> {
        let rounds = self.calendar(2024).await?.len();
        Ok(Check::Working(format!("{} lists {} in 2024", self.0.base_url()?, text::count(rounds, "round"))))
    }
}
