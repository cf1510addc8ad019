//! `get_lap_times` and `compare_drivers`.

use mcp_common::{Error, Json, Paging, Result, Toolset};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::comparison::{self, Comparison};
use super::lap_times::{self, LapTimes};
use super::{Part, chart, early, load};
use crate::jolpica::Jolpica;
use crate::openf1::OpenF1;
use crate::sessions::{self, ChartArg, SessionArgs};

pub(crate) fn toolset(openf1: OpenF1, jolpica: Jolpica) -> Toolset {
    Toolset::new("laps", Tools { openf1, jolpica }, Tools::tool_router())
}

struct Tools {
    openf1: OpenF1,
    jolpica: Jolpica,
}

#[derive(Deserialize, JsonSchema)]
struct LapTimesArgs {
    /// Name, three-letter code or car number.
    driver: String,
    #[serde(flatten)]
    session: SessionArgs,
    #[serde(flatten)]
    chart: ChartArg,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
struct CompareArgs {
    /// Name, three-letter code or car number.
    driver: String,
    /// The driver to compare with. Default: the teammate.
    other: Option<String>,
    /// The sector that the question is about. Default: the whole lap.
    #[schemars(range(min = 1, max = 3))]
    sector: Option<usize>,
    #[serde(flatten)]
    session: SessionArgs,
    #[serde(flatten)]
    chart: ChartArg,
}

#[tool_router]
impl Tools {
    /// One F1 driver's laps in a session, with sectors and tyre, marked as in-lap, out-lap, neutralised or deleted, and their
    /// best lap, best sectors, pit stops and stints. From 1996 to 2022, race lap times only.
    /// Example: driver=albon year=2023 grand_prix=Singapore session=qualifying.
    #[tool]
    async fn get_lap_times(&self, Parameters(args): Parameters<LapTimesArgs>) -> Result<Json<LapTimes>> {
        let asked = args.session.asked()?;
        if asked.is_before_timing() {
            let answer = early::lap_times(&self.jolpica, &asked, &args.driver, &args.chart).await?;
            return answer.paged_whole(&args.paging, |data| &mut data.laps);
        }
        let mut found = args.session.held(&self.openf1).await?;
        let field = sessions::field(&self.openf1, &mut found).await?;
        let driver = field.find(&args.driver, &found.title(), &mut found.notes)?;
        let timing = load::timing(&self.openf1, &mut found).await?;
        let chart = args.chart.is_wanted().then(|| chart::lap_times(&found, &timing, &driver));
        lap_times::answer(&found, &timing, &driver)
            .with_chart(chart)
            .await
            .paged_whole(&args.paging, |data| &mut data.laps)
    }

    /// Who was faster of two F1 drivers, by how much, and in which sector. Qualifying compares best laps of the last phase in
    /// which both set a time (session=Q1 picks one); a race or sprint, the median gap over laps clean for both, and the gap on track lap by lap; practice, best
    /// laps. Example: driver=verstappen year=2023 grand_prix=Singapore session=qualifying sector=2.
    #[tool]
    async fn compare_drivers(&self, Parameters(args): Parameters<CompareArgs>) -> Result<Json<Comparison>> {
        let mut found = args.session.held(&self.openf1).await?;
        let title = found.title();
        let field = sessions::field(&self.openf1, &mut found).await?;
        let driver = field.find(&args.driver, &title, &mut found.notes)?;
        let other = match args.other.as_deref().filter(|other| !sessions::means_teammate(other)) {
            Some(other) => field.find(other, &title, &mut found.notes)?,
            None => field.teammate(&driver, &title)?,
        };
        if other == driver {
            return Err(Error::caller(format!(
                "`driver` and `other` are both {}. Name someone else in `other`, or leave it out for the teammate.",
                driver.surname
            )));
        }
        let timing = load::timing(&self.openf1, &mut found).await?;
        let part = args.sector.and_then(|sector| sector.checked_sub(1)).map_or(Part::Lap, Part::Sector);
        let chart = args.chart.is_wanted().then(|| chart::comparison(&found, &timing, [&driver, &other], part));
        Ok(comparison::answer(&found, &field, &timing, [&driver, &other], part).with_chart(chart).await)
    }
}
