//! The `calculate_severance` tool.

use jiff::civil::Date;
use mcp_common::text::words;
use mcp_common::{Error, Json, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Case, SeveranceReport, answer};
use super::award::{Ending, LAW, Law, Service};
use crate::model::dates::{parse_date, parse_optional_date, today_in_madrid};
use crate::model::figures;
use crate::model::money::parse_large_amount;
use crate::tools::tax::TaxTools;
use crate::tools::tax::deadline::urgent_labour_deadline;

/// A longer service is taken for a mistyped year.
const MOST_YEARS: i16 = 70;
/// Words of a `kind` that do not tell one from another.
const FILLERS: [&str; 12] =
    ["despido", "dismissal", "de", "del", "por", "causas", "of", "a", "the", "contrato", "contract", "un"];

#[derive(Deserialize, JsonSchema)]
struct CalculateSeverance {
    /// Gross euros a year, not a month, with extra pay.
    salary: String,
    /// First day worked.
    started_on: String,
    /// Last day worked. Default: today.
    ended_on: Option<String>,
    /// unfair (improcedente, the default), objective, or temporary (a fixed-term contract ends).
    kind: Option<String>,
}

impl TaxTools {
    pub(in crate::tools::tax) fn severance_tools() -> Vec<Tool<Self>> {
        tools![calculate_severance]
    }

    /// Spanish severance (indemnización por despido), and the last day to challenge it. Example: salary=24000 started_on=2020-09-01.
    #[tool]
    async fn calculate_severance(
        &self,
        Parameters(args): Parameters<CalculateSeverance>,
    ) -> Result<Json<SeveranceReport>> {
        let today = today_in_madrid(call::now())?;
        let law = LAW.load()?;
        let service = args.service(law, today)?;
        let case = Case {
            ending: args.kind.as_deref().map_or(Ok(Ending::Unfair), ending)?,
            salary: parse_large_amount("salary", &args.salary)?,
            service,
            challenge_by: urgent_labour_deadline(service.to, law.challenge.working_days)?,
        };
        Ok(answer(law, &case, figures::load()?.named("smi")?).notes(law.stale_note(today)))
    }
}

impl CalculateSeverance {
    fn service(&self, law: &Law, today: Date) -> Result<Service> {
        let from = parse_date("started_on", &self.started_on, today)?;
        let to = parse_optional_date("ended_on", self.ended_on.as_deref(), today)?.unwrap_or(today);
        let reform = law.earlier.until;
        let problem = if from > to {
            format!("`started_on` ({from}) is after `ended_on` ({to}).")
        } else if to < reform {
            format!(
                "`ended_on`: {to} is before {reform}, when today's rules came in. The earlier ones are not covered."
            )
        } else if to.year() - from.year() > MOST_YEARS {
            format!("{to} is more than {MOST_YEARS} years after {from}. Check both years.")
        } else {
            return Ok(Service { from, to });
        };
        Err(Error::caller(problem))
    }
}

fn ending(kind: &str) -> Result<Ending> {
    let mut words = words(kind);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    match words.join(" ").as_str() {
        "unfair" | "improcedente" => Ok(Ending::Unfair),
        "objective" | "objetivo" | "objetivas" | "collective" | "colectivo" | "ere" => Ok(Ending::Objective),
        "temporary" | "temporal" | "fixed term" | "end" | "end temporary" | "temporary end" | "fin"
        | "fin temporal" => Ok(Ending::Temporary),
        _ => Err(Error::caller(format!(
            "`kind`: \"{kind}\" is none of unfair (improcedente), objective (objetivo) and temporary (fin de contrato). \
             A resignation, or a disciplinary dismissal that is upheld, earns no severance."
        ))),
    }
}
