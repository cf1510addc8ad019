//! The arguments that name a session, and a driver as answers show one. Shared by every session tool.

use mcp_common::{Error, Result, call};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::sessions::{
    Driver, FIRST_TIMED_YEAR, Query, ResolvedSession, SessionQuestion, calendar, resolve, unknown_session,
};
use crate::model::grand_prix::read_event;
use crate::model::session_kind::WantedSession;
use crate::sources::openf1::{LONGEST_OVERRUN, OpenF1};

/// Add to a tool's own arguments with `#[serde(flatten)]`.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct SessionArgs {
    /// Season. Default: the latest.
    #[schemars(range(min = 1950, max = 2100))]
    year: Option<u16>,
    /// Name, country, city, circuit or round number. Default: the latest finished.
    grand_prix: Option<String>,
    /// race (default), qualifying, sprint, sprint qualifying, FP1, FP2 or FP3.
    session: Option<String>,
    /// OpenF1's key, such as 9161, instead of year, grand_prix and session.
    #[schemars(range(min = 1))]
    session_key: Option<u32>,
}

impl SessionArgs {
    pub(crate) fn asked(&self) -> Result<SessionQuestion> {
        let (year, event) = read_event(self.grand_prix.as_deref(), self.year)?;
        let name = self.session.as_deref().unwrap_or("race");
        let wanted = WantedSession::parse(name).ok_or_else(|| unknown_session(name))?;
        let kind =
            if let WantedSession::One(kind) | WantedSession::Phase(kind, _) = wanted { Some(kind) } else { None };
        Ok(SessionQuestion { year, event, kind, phase: wanted.phase(), has_key: self.session_key.is_some() })
    }

    /// The session named, which may be in the future.
    pub(super) async fn scheduled(&self, openf1: &OpenF1) -> Result<ResolvedSession> {
        if self.asked()?.is_before_timing() {
            return Err(Error::caller(format!(
                "This needs OpenF1's timing, which starts in {FIRST_TIMED_YEAR}. For earlier years, get_results has races, \
                 sprints and qualifying, get_lap_times has race laps from 1996, query_history has pit stops from \
                 1994, and get_career compares two drivers."
            )));
        }
        let query = Query {
            year: self.year,
            grand_prix: self.grand_prix.as_deref(),
            session: self.session.as_deref(),
            session_key: self.session_key,
        };
        resolve(&*calendar(openf1).await?, query, call::now())
    }

    /// The session named, which must have begun.
    pub(crate) async fn held(&self, openf1: &OpenF1) -> Result<ResolvedSession> {
        let mut found = self.scheduled(openf1).await?;
        let now = call::now();
        if now < found.session.start {
            let (title, start) = (found.title(), found.starts());
            return Err(Error::caller(format!("The {title} has not been run yet: it starts on {start}.")));
        }
        if now.duration_since(found.session.end) < LONGEST_OVERRUN {
            found.notes.push("This session is under way or only just over, so its data may be incomplete.".into());
        }
        Ok(found)
    }
}

/// Add to a tool's own arguments with `#[serde(flatten)]`.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ChartArg {
    /// Adds a chart, as a PNG.
    chart: Option<bool>,
}

impl ChartArg {
    pub(crate) fn is_wanted(&self) -> bool {
        self.chart.unwrap_or_default()
    }
}

/// A driver, as an answer shows one.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Entrant {
    pub driver_number: u32,
    pub name: Option<String>,
    pub code: Option<String>,
    pub team: Option<String>,
}

impl From<&Driver> for Entrant {
    fn from(driver: &Driver) -> Self {
        let Driver { number, full_name, code, team, .. } = driver.clone();
        Self { driver_number: number, name: full_name, code, team }
    }
}
