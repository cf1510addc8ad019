//! `get_records`.

use mcp_common::{Error, Json, Result};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Records};
use crate::analysis::championship::this_year;
use crate::model::grand_prix;
use crate::tools::history::HistoryTools;

#[derive(Deserialize, JsonSchema)]
struct GetRecords {
    /// Name, city or country. Default: all.
    circuit: Option<String>,
    /// First season counted.
    #[schemars(range(min = 1950, max = 2100))]
    year_from: Option<u16>,
    /// Last season counted.
    #[schemars(range(min = 1950, max = 2100))]
    year_to: Option<u16>,
    /// Rows in each list. Default: 5, or for one season every winner and pole-sitter.
    #[schemars(range(min = 1, max = 30))]
    limit: Option<usize>,
}

#[tool_router(router = records, vis = "pub(crate)")]
impl HistoryTools {
    /// F1 records since 1950 or in one season, at one circuit or all: wins and poles by driver and constructor, how many
    /// different winners, how often pole wins, wins from furthest back, youngest and oldest winners.
    /// Example: circuit=Monza year_from=2000.
    #[tool]
    async fn get_records(&self, Parameters(args): Parameters<GetRecords>) -> Result<Json<Records>> {
        let from = args.year_from.unwrap_or(1950);
        let years = from..=args.year_to.unwrap_or_else(|| this_year().max(from));
        if years.is_empty() {
            return Err(Error::caller("`year_from` is after `year_to`. Swap them."));
        }
        let mut notes = Vec::new();
        let circuit = match &args.circuit {
            Some(name) => {
                let circuits = self.history.circuits().await?;
                Some(grand_prix::circuit_named(&circuits, name, &mut notes)?.clone())
            }
            None => None,
        };
        let winners = self.history.winners(circuit.as_ref(), &years).await;
        let poles = self.history.pole_sitters(circuit.as_ref(), &years).await;
        let winners = match winners {
            Err(error) if poles.as_ref().map_or(true, Vec::is_empty) => return Err(error),
            winners => winners,
        };
        let [winners, poles] = [("Winners", winners), ("Pole-sitters", poles)].map(|(who, races)| {
            races.unwrap_or_else(|error| {
                notes.push(format!("{who} could not be fetched, so their lists are left out. {error}"));
                Vec::new()
            })
        });
        let place = circuit.map(|circuit| format!(" at {}", circuit.name)).unwrap_or_default();
        let answer = answer::answer(&place, &winners, &poles, args.limit).ok_or_else(|| {
            Error::caller(format!("No race has been held{place} from {from} to {}. Widen the years.", years.end()))
        })?;
        Ok(answer.notes(notes))
    }
}
