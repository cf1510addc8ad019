//! `get_standings`.

use jiff::tz::TimeZone;
use mcp_common::{Error, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, ChampionshipTable};
use super::progression::Course;
use crate::analysis::championship;
use crate::model::grand_prix;
use crate::model::race::Race;
use crate::model::standings::Championship;
use crate::sources::history::Archive;
use crate::tools::history::HistoryTools;

#[derive(Deserialize, JsonSchema)]
struct GetStandings {
    /// Default: the latest season.
    #[schemars(range(min = 1950, max = 2100))]
    year: Option<u16>,
    /// Default: drivers.
    kind: Option<Championship>,
    /// The table after this round: its number or Grand Prix. Default: the latest.
    round: Option<String>,
    /// Adds the points round by round, and the changes of lead.
    progression: Option<bool>,
    /// Adds a picture of that.
    chart: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

impl HistoryTools {
    pub(crate) fn standings() -> Vec<Tool<Self>> {
        tools![get_standings]
    }

    /// An F1 championship table since 1950, with gaps and where it was won. During a season, also who can still win the title and what the
    /// leader needs to clinch it at the next round. Example: year=2025 kind=drivers round=23.
    #[tool]
    async fn get_standings(&self, Parameters(args): Parameters<GetStandings>) -> Result<Json<ChampionshipTable>> {
        let (kind, year) = (args.kind.unwrap_or_default(), args.year.unwrap_or_else(championship::this_year));
        if year < kind.first_year() {
            let (whose, first) = (kind.possessive(), kind.first_year());
            return Err(Error::caller(format!("The {whose} championship began in {first}. Give a later `year`.")));
        }
        let mut notes = Vec::new();
        let round = self.round(year, args.round.as_deref(), &mut notes).await?;
        let mut season = championship::season(&self.history, year, kind, round).await?;
        if season.is_none() && args.year.is_none() && round.is_none() {
            notes.push(format!("{year} has no standings yet."));
            season = championship::season(&self.history, year - 1, kind, None).await?;
        }
        let season = season.ok_or_else(|| {
            Error::caller(match round {
                Some(round) => format!(
                    "There are no standings after round {round} of {year}: it has not been run, or there is no such \
                     round. Leave out `round` for the latest."
                ),
                None => format!("There are no standings for {year} yet. Give an earlier `year`."),
            })
        })?;
        let today = round.is_none().then(|| TimeZone::UTC.to_datetime(call::now()).date());
        let (year, wants_chart) = (season.year, args.chart.unwrap_or_default());
        let mut course = None;
        if wants_chart || args.progression.unwrap_or_default() {
            match self.history.ask(year, move |database| database.progress(year, kind)).await {
                Ok(lines) => course = Course::new(lines, round),
                Err(error) => notes.push(format!("The points by round could not be had: {error}")),
            }
        }
        let chart = course.as_ref().filter(|_| wants_chart).map(|course| course.chart(year, kind));
        // Where the table is Jolpica's, for want of F1DB, a note has said so.
        let decision = if season.is_over()
            && let Ok(Archive::F1db(database)) = self.history.f1db().await
        {
            call::blocking(move || database.decision(year, kind)).await??
        } else {
            None
        };
        let answer =
            answer::answer(&season, today, course.as_ref(), decision.as_ref()).notes(notes).with_chart(chart).await;
        let paging =
            if course.is_some() && args.paging.limit().is_none() { args.paging.at_most(10) } else { args.paging };
        answer.paged_whole(&paging, |data| &mut data.standings)
    }

    async fn round(&self, year: u16, asked: Option<&str>, notes: &mut Vec<String>) -> Result<Option<usize>> {
        let Some(asked) = asked else { return Ok(None) };
        let folded = asked.trim().to_lowercase();
        if matches!(folded.as_str(), "last" | "latest" | "final" | "current") {
            return Ok(None);
        }
        match folded.trim_start_matches("round").trim_start_matches('r').trim().parse::<i64>() {
            Ok(round @ 1..=99) => Ok(usize::try_from(round).ok()),
            Ok(_) => Err(Error::caller("`round` is a number from 1 to 99, or a Grand Prix.")),
            Err(_) => {
                let calendar = self.calendar_for(year, asked).await?;
                Ok(usize::try_from(grand_prix::race_named(&calendar, asked, notes)?.round).ok())
            }
        }
    }

    /// That of the source which will give the table after the race of this name.
    async fn calendar_for(&self, year: u16, name: &str) -> Result<Vec<Race>> {
        if let Ok(f1db) = self.history.f1db().await {
            let calendar = f1db.calendar(year).await?;
            let round = grand_prix::race_named(&calendar, name, &mut Vec::new()).ok().map(|race| race.round as usize);
            if f1db.has_all_of(year)
                || (round.is_some() && f1db.standings(year, Championship::Drivers, round).await?.is_some())
            {
                return Ok(calendar);
            }
        }
        self.history.calendar(year).await
    }
}
