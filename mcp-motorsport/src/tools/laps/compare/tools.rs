//! `compare_drivers`.

use mcp_common::{Error, Json, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Comparison};
use super::chart;
use crate::analysis::chart::shading::Shading;
use crate::analysis::sessions;
use crate::analysis::timing::{Part, load};
use crate::tools::laps::LapTools;
use crate::tools::sessions::{ChartArg, SessionArgs};

#[derive(Deserialize, JsonSchema)]
struct CompareDrivers {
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

impl LapTools {
    pub(crate) fn compare() -> Vec<Tool<Self>> {
        tools![compare_drivers]
    }

    /// Who was faster of two F1 drivers, by how much, and in which sector. Qualifying compares best laps of the last phase in
    /// which both set a time (session=Q1 picks one); a race or sprint, the median gap over laps clean for both, and the gap on track lap by lap; practice, best
    /// laps. Example: driver=verstappen year=2023 grand_prix=Singapore session=qualifying sector=2.
    #[tool]
    async fn compare_drivers(&self, Parameters(args): Parameters<CompareDrivers>) -> Result<Json<Comparison>> {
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
        let shading = Shading::load(args.chart.is_wanted(), &self.openf1, &found, &timing).await;
        let chart = shading.map(|shading| chart::comparison(&found, &timing, [&driver, &other], part, &shading));
        Ok(answer::answer(&found, &field, &timing, [&driver, &other], part).with_chart(chart).await)
    }
}
