//! The `count_deadline` tool.

use jiff::civil::Date;
use mcp_common::{Error, Json, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{CountReport, answer};
use super::count::{Length, Workdays};
use super::procedure::{COURTS, Procedure};
use crate::model::dates::{parse_date, today_in_madrid};
use crate::model::holidays;
use crate::model::places::Region;
use crate::model::words::words;
use crate::tools::tax::TaxTools;

const LAST_YEAR: i16 = 2100;
const ASSUMED_PROCEDURE: &str =
    "This is the rule for administrative procedures, not for contracts. For a court, give `procedure`.";

#[derive(Deserialize, JsonSchema)]
struct CountDeadline {
    /// Day of the notification or publication. Counting starts the day after.
    notified_on: String,
    /// Length of the period.
    #[schemars(range(min = 1, max = 1000))]
    days: Option<u16>,
    /// Instead of days. A year is 12.
    #[schemars(range(min = 1, max = 120))]
    months: Option<u16>,
    /// Of the days: working (hábiles, default) or calendar (naturales).
    kind: Option<String>,
    /// administrative (default), civil, labour, or labour_urgent: dismissal, changed conditions and the other cases that count August and Christmas.
    procedure: Option<String>,
    /// Region or province: the court's, or both the person's and the office's.
    region: Option<Vec<String>>,
    /// Dates of local holidays.
    holidays: Option<Vec<String>>,
}

impl TaxTools {
    pub(in crate::tools::tax) fn deadline_tools() -> Vec<Tool<Self>> {
        tools![count_deadline]
    }

    /// The last day to answer or appeal a Spanish administrative or court notice, skipping holidays. Example: notified_on=2026-12-03 days=10 region=Valencia.
    #[tool]
    async fn count_deadline(&self, Parameters(args): Parameters<CountDeadline>) -> Result<Json<CountReport>> {
        let today = today_in_madrid(call::now())?;
        let holidays = holidays::load()?;
        let notified_on = parse_date("notified_on", &args.notified_on, today)?;
        let first_year = holidays.first_year().unwrap_or(today.year());
        if !(first_year..=LAST_YEAR).contains(&notified_on.year()) {
            return Err(Error::caller(format!(
                "`notified_on`: holidays are known only from {first_year} to {LAST_YEAR}, not for {notified_on}."
            )));
        }
        let (regions, local) = (args.regions()?, args.local_holidays(today)?);
        let procedure = args.procedure.as_deref().map_or(Ok(Procedure::Administrative), Procedure::parse)?;
        if procedure.is_in_court() && regions.len() > 1 {
            return Err(Error::caller("`region`: only the holidays of the court's own seat count, so give that one."));
        }
        let workdays = Workdays { procedure, holidays, regions: &regions, local: &local };
        let courts = COURTS.load()?;
        let stale = holidays.stale_note(today).or(courts.stale_note(today).filter(|_| procedure.is_in_court()));
        let assumed = args.procedure.is_none().then(|| ASSUMED_PROCEDURE.to_owned());
        Ok(answer(workdays, notified_on, args.length()?, holidays.checked_on).notes(assumed).notes(stale))
    }
}

impl CountDeadline {
    fn length(&self) -> Result<Length> {
        let in_days = self.kind.as_deref().map_or(Ok(Length::WorkingDays as fn(u16) -> Length), kind_of_days);
        match (self.days, self.months) {
            (Some(days), None) => Ok(in_days?(days)),
            (None, Some(months)) => Ok(Length::Months(months)),
            _ => Err(Error::caller("Give either `days` or `months`.")),
        }
    }

    fn regions(&self) -> Result<Vec<&'static Region>> {
        let mut regions = self.region.iter().flatten().map(|text| Region::parse(text)).collect::<Result<Vec<_>>>()?;
        regions.sort_by_key(|region| region.name);
        regions.dedup();
        Ok(regions)
    }

    /// One item may hold several dates with commas between them, though a date may have a comma of its own.
    fn local_holidays(&self, today: Date) -> Result<Vec<Date>> {
        let parse = |text: &str| parse_date("holidays", text.trim(), today);
        let mut dates = Vec::new();
        for text in self.holidays.iter().flatten() {
            match parse(text) {
                Ok(date) => dates.push(date),
                Err(_) => dates.extend(text.split([',', ';']).map(parse).collect::<Result<Vec<_>>>()?),
            }
        }
        dates.sort_unstable();
        dates.dedup();
        Ok(dates)
    }
}

fn kind_of_days(kind: &str) -> Result<fn(u16) -> Length> {
    let mut words = words(kind);
    words.retain(|word| !["dia", "dias", "day", "days"].contains(&word.as_str()));
    match words.concat().as_str() {
        "working" | "business" | "habil" | "habiles" => Ok(Length::WorkingDays),
        "calendar" | "natural" | "naturales" => Ok(Length::CalendarDays),
        _ => Err(Error::caller(format!("`kind`: \"{kind}\" is neither working (hábiles) nor calendar (naturales)."))),
    }
}
