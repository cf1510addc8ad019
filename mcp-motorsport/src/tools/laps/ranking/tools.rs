//! `rank_drivers`.

use mcp_common::{Error, Json, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{RankedField, TimingSheet};
use super::{by_best, by_consistency, by_gaps, by_pace, by_places};
use crate::analysis::sessions::{self, ResolvedSession};
use crate::analysis::timing::load;
use crate::sources::openf1;
use crate::tools::laps::LapTools;
use crate::tools::sessions::SessionArgs;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum By {
    #[default]
    BestLap,
    #[serde(rename = "sector_1")]
    Sector1,
    #[serde(rename = "sector_2")]
    Sector2,
    #[serde(rename = "sector_3")]
    Sector3,
    IdealLap,
    TopSpeed,
    RacePace,
    CleanAirPace,
    Overtakes,
    Start,
    LapsLed,
    Consistency,
    Gaps,
}

impl By {
    /// Refuses a measure that the session does not have.
    fn check(self, found: &ResolvedSession) -> Result<()> {
        let kind = found.session.kind;
        let needs = match self {
            Self::RacePace if kind.is_qualifying() => "a race, a sprint or practice",
            Self::CleanAirPace | Self::Overtakes | Self::Start | Self::LapsLed | Self::Consistency | Self::Gaps
                if !kind.is_race() =>
            {
                "a race or a sprint"
            }
            _ => return Ok(()),
        };
        Err(Error::caller(format!(
            "That `by` needs {needs}, not the {}. Change `session`, or rank by best_lap.",
            found.title()
        )))
    }
}

#[derive(Deserialize, JsonSchema)]
struct RankDrivers {
    /// Default: best_lap, which also gives best sectors, ideal lap and top speed. race_pace: median clean lap, or long runs
    /// in practice. clean_air_pace: laps over 2 s behind the car ahead. overtakes: on track. start: places gained on lap 1.
    /// consistency: least scatter of lap times. gaps: the running order at `lap`, with gaps, tyres and their age.
    by: Option<By>,
    /// For by=gaps. Default: the last.
    #[schemars(range(min = 1))]
    lap: Option<u32>,
    /// A driver whose rank the summary should give.
    driver: Option<String>,
    #[serde(flatten)]
    session: SessionArgs,
}

impl LapTools {
    pub(crate) fn ranking() -> Vec<Tool<Self>> {
        tools![rank_drivers]
    }

    /// Ranks the whole F1 field in one session: who had the fastest lap, sector, top speed or race pace, led or overtook
    /// most, started best or was most consistent, or the order at a lap. session=Q2 ranks that phase. Example: by=race_pace year=2023 grand_prix=Monaco driver=alonso.
    #[tool]
    async fn rank_drivers(&self, Parameters(args): Parameters<RankDrivers>) -> Result<Json<RankedField>> {
        let by = match (args.by, args.lap) {
            (None | Some(By::Gaps), Some(_)) => By::Gaps,
            (by, None) => by.unwrap_or_default(),
            (Some(_), Some(_)) => {
                return Err(Error::caller(
                    "`lap` goes with by=gaps; the other rankings are of the whole session. get_lap_times has one driver's laps.",
                ));
            }
        };
        let mut found = args.session.held(&self.openf1).await?;
        by.check(&found)?;
        let field = sessions::field(&self.openf1, &mut found).await?;
        let asked = args.driver.map(|driver| field.find(&driver, &found.title(), &mut found.notes)).transpose()?;
        let timing = load::timing(&self.openf1, &mut found).await?;
        let sheet = TimingSheet::new(&found, &field, &timing, asked.map(|driver| driver.number));
        Ok(match by {
            By::BestLap => by_best::best_laps(&sheet),
            By::Sector1 => by_best::sector(&sheet, 0),
            By::Sector2 => by_best::sector(&sheet, 1),
            By::Sector3 => by_best::sector(&sheet, 2),
            By::IdealLap => by_best::ideal_laps(&sheet),
            By::TopSpeed => by_best::top_speeds(&sheet),
            By::RacePace => by_pace::race_pace(&sheet),
            By::CleanAirPace => by_pace::clean_air_pace(&sheet),
            By::Overtakes => by_places::overtakes(&sheet),
            By::LapsLed => by_places::laps_led(&sheet),
            By::Consistency => by_consistency::consistency(&sheet),
            By::Gaps => by_gaps::field_at(&sheet, args.lap)?,
            By::Start => {
                let grid = sessions::grid(&self.openf1, &found).await.map_err(|error| found.failed(error))?;
                if grid.is_empty() {
                    return Err(openf1::has_no("starting grid", &found.title()));
                }
                by_places::starts(&sheet, &sessions::slots(&grid))
            }
        })
    }
}
