//! `get_career`.

use mcp_common::{Error, Json, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Career};
use super::load::{self, Question};
use crate::model::standings::Championship;
use crate::tools::history::HistoryTools;

#[derive(Deserialize, JsonSchema)]
struct GetCareer {
    /// Name or three-letter code.
    driver: Option<String>,
    /// A team. With driver: only their races for it.
    constructor: Option<String>,
    /// One season, with its head-to-head. Default: the whole career.
    #[schemars(range(min = 1950, max = 2100))]
    year: Option<u16>,
    /// A driver or team to compare with, or "teammate", the default with year. Without year: over the seasons they shared.
    other: Option<String>,
    /// Only races at this circuit or Grand Prix.
    circuit: Option<String>,
}

impl HistoryTools {
    pub(crate) fn careers() -> Vec<Tool<Self>> {
        tools![get_career]
    }

    /// An F1 driver's or constructor's starts, wins, podiums, poles, points and titles since 1950, each season's
    /// championship place, and first and last win, podium and pole. With year or other, a head-to-head in wins, qualifying
    /// and races, with the median qualifying gap. Examples: driver=Hamilton circuit=Silverstone; driver=Senna other=Prost.
    #[tool]
    async fn get_career(&self, Parameters(args): Parameters<GetCareer>) -> Result<Json<Career>> {
        let GetCareer { driver, constructor, year, other, circuit } = args;
        let (kind, name, team) = match (driver, constructor) {
            (Some(driver), team) => (Championship::Drivers, driver, team),
            (None, Some(constructor)) => (Championship::Constructors, constructor, None),
            (None, None) => return Err(Error::caller("Give `driver` or `constructor`.")),
        };
        let question = Question { kind, name, team, year, other, circuit };
        self.history
            .ask(year.unwrap_or(u16::MAX), move |database| Ok(answer::answer(load::facts(database, &question)?)))
            .await
    }
}
