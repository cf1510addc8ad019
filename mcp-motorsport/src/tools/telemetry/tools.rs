//! `get_telemetry`.

use futures_util::future::{OptionFuture, join};
use mcp_common::{Error, Json, Result};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::analysis::Run;
use super::answer::{self, Telemetry};
use super::choice::{Chosen, choose};
use super::trace::Trace;
use super::{TelemetryTools, chart, load};
use crate::analysis::sessions::{self, Resolved};
use crate::analysis::timing::{self, Timing};
use crate::sources::openf1;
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

#[tool_router(vis = "pub(super)")]
impl TelemetryTools {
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
        let lean = self.lean_timing(&mut found, &cars, args.lap.or(args.other_lap).is_none()).await?;
        let whole;
        let timing: &Timing = if let Some(lean) = &lean {
            lean
        } else {
            whole = timing::load::timing(&self.openf1, &mut found).await?;
            &whole
        };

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
        let rival = OptionFuture::from(rival.map(|rival| self.run(&found, rival)));
        let (run, rival) = join(self.run(&found, chosen), rival).await;
        let (run, rival) = (run?, rival.transpose()?);
        let chart = args.chart.is_wanted().then(|| chart::traces(&found, &run, rival.as_ref()));
        Ok(answer::answer(&found, &run, rival.as_ref(), args.trace.unwrap_or_default()).with_chart(chart).await)
    }
}

impl TelemetryTools {
    /// Each lap's car data takes a request, so a table is saved where it cannot change which laps they are.
    async fn lean_timing(&self, found: &mut Resolved, cars: &[u32], only_best_laps: bool) -> Result<Option<Timing>> {
        if only_best_laps && !found.session.kind.is_race() {
            load::official_laps(&self.openf1, found, cars).await
        } else {
            Ok(None)
        }
    }

    async fn run<'a>(&self, found: &Resolved, chosen: Chosen<'a>) -> Result<Run<'a>> {
        let samples = self.openf1.car_data(found.scope(), chosen.driver.number, chosen.start, chosen.time).await;
        let samples = samples.map_err(|error| found.failed(error))?;
        if samples.is_empty() {
            return Err(openf1::has_no(&format!("car data of {}", chosen.label()), &found.title()));
        }
        let trace = Trace::new(samples, chosen.time.seconds()).ok_or_else(|| {
            let problem = format!(
                "has car data that is missing or frozen for over a quarter of {}. Ask for another lap.",
                chosen.label()
            );
            found.failed(Error::service(openf1::NAME, problem))
        })?;
        Ok(Run::new(chosen, trace))
    }
}
