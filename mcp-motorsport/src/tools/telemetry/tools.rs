//! `get_telemetry`.

use futures_util::future::{OptionFuture, join};
use mcp_common::{Error, Json, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Telemetry};
use super::choice::choose;
use super::{TelemetryTools, chart, load};
use crate::analysis::sessions;
use crate::tools::sessions::{ChartArg, SessionArgs};

#[derive(Deserialize, JsonSchema)]
struct GetTelemetry {
    /// Name, three-letter code or car number.
    driver: String,
    /// Default: the best lap.
    #[schemars(range(min = 1))]
    lap: Option<u32>,
    /// A driver to compare with, or "teammate".
    other: Option<String>,
    /// Default: `lap` in a race, else their best. Without `other`, a second lap of `driver`.
    #[schemars(range(min = 1))]
    other_lap: Option<u32>,
    /// Adds speed, pedals, gear and gap at 81 points.
    trace: Option<bool>,
    #[serde(flatten)]
    session: SessionArgs,
    #[serde(flatten)]
    chart: ChartArg,
}

impl TelemetryTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![get_telemetry]
    }

    /// Car data of one F1 lap: top and minimum speed, full throttle, braking zones and, with `other`, where on the lap the
    /// time went. Example: driver=verstappen other=perez year=2023 grand_prix=Monaco.
    #[tool]
    async fn get_telemetry(&self, Parameters(args): Parameters<GetTelemetry>) -> Result<Json<Telemetry>> {
        let mut found = args.session.held(&self.openf1).await?;
        let title = found.title();
        let field = sessions::field(&self.openf1, &mut found).await?;
        let driver = field.find(&args.driver, &title, &mut found.notes)?;
        let other = match args.other.as_deref() {
            Some(other) if sessions::means_teammate(other) => Some(field.teammate(&driver, &title)?),
            Some(other) => Some(field.find(other, &title, &mut found.notes)?),
            None => args.other_lap.map(|_| driver.clone()),
        };
        let cars: Vec<_> = [&driver].into_iter().chain(&other).map(|driver| driver.number).collect();
        let only_best_laps = args.lap.or(args.other_lap).is_none();
        let timing = load::timing(&self.openf1, &mut found, &cars, only_best_laps).await?;
        let chosen = choose(&mut found, &driver, timing.car(driver.number), args.lap)?;
        // Outside a race, two cars' laps of one number have nothing in common.
        let other_lap = args.other_lap.or(args.lap.filter(|_| found.session.kind.is_race()));
        let rival = other.as_ref().map(|other| choose(&mut found, other, timing.car(other.number), other_lap));
        let rival = rival.transpose()?;
        if rival.as_ref().is_some_and(|rival| *rival.driver == driver && rival.lap.number == chosen.lap.number) {
            return Err(Error::caller(format!(
                "Both laps are {}. Name someone else in `other`, or another lap in `other_lap`.",
                chosen.label()
            )));
        }
        let rival = OptionFuture::from(rival.map(|rival| load::run(&self.openf1, &found, rival)));
        let (run, rival) = join(load::run(&self.openf1, &found, chosen), rival).await;
        let (run, rival) = (run?, rival.transpose()?);
        let chart = args.chart.is_wanted().then(|| chart::traces(&found, &run, rival.as_ref()));
        Ok(answer::answer(&found, &run, rival.as_ref(), args.trace.unwrap_or_default()).with_chart(chart).await)
    }
}
