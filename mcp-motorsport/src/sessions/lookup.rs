//! The arguments that name a session, and the fetching behind them. Shared by every session tool.

use futures_util::future::try_join;
use mcp_common::{Error, Result, call};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::calendar::Calendar;
use super::drivers::{Driver, Field};
use super::resolve::{Query, Resolved, resolve};
use crate::openf1::{LONGEST_OVERRUN, OpenF1, Scope};

/// Add to a tool's own arguments with `#[serde(flatten)]`.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct SessionArgs {
    /// Season, from 2023. Default: the latest.
    #[schemars(range(min = 2023, max = 2100))]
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
    /// The session named, which may be in the future.
    pub(super) async fn scheduled(&self, openf1: &OpenF1) -> Result<Resolved> {
        let (meetings, sessions) = try_join(openf1.calendar(), openf1.calendar()).await?;
        let query = Query {
            year: self.year,
            grand_prix: self.grand_prix.as_deref(),
            session: self.session.as_deref(),
            session_key: self.session_key,
        };
        resolve(&Calendar::new(&meetings, &sessions), query, call::now())
    }

    /// The session named, which must have begun.
    pub(crate) async fn held(&self, openf1: &OpenF1) -> Result<Resolved> {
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

impl Resolved {
    pub(crate) fn scope(&self) -> Scope {
        Scope::session(self.session.key, self.session.end)
    }

    /// Adds which session a failed fetch was for, since the caller may not have named it.
    pub(crate) fn failed(&self, mut error: Error) -> Error {
        if let Error::Service { problem, .. } = &mut error {
            *problem = format!("{problem} The session asked for was the {}.", self.title());
        }
        error
    }
}

/// The session's drivers. Where its own list has holes, the rest of the weekend fills them.
pub(crate) async fn field(openf1: &OpenF1, found: &mut Resolved) -> Result<Field> {
    let rows = openf1.table(found.scope()).await.map_err(|error| found.failed(error))?;
    let mut field = Field::new(&rows);
    if field.has_gaps() {
        let end = found.meeting.sessions.last().unwrap_or(&found.session).end;
        let weekend = openf1.table(Scope::meeting(found.meeting.key, end)).await;
        let filled = weekend.is_ok_and(|rows| field.fill_from(Field::new(&rows)));
        let remedy = if filled { "; the rest is from the weekend's other sessions" } else { "" };
        found.notes.push(format!("OpenF1's list of drivers for this session is incomplete{remedy}."));
    }
    Ok(field)
}

/// A driver, as an answer shows one.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Entrant {
    driver_number: u32,
    name: Option<String>,
    code: Option<String>,
    team: Option<String>,
}

impl From<&Driver> for Entrant {
    fn from(driver: &Driver) -> Self {
        let Driver { number, full_name, code, team, .. } = driver.clone();
        Self { driver_number: number, name: full_name, code, team }
    }
}
