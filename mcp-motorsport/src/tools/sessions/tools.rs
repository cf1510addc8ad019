//! `resolve_session_key` and `resolve_driver_number`.

use mcp_common::{Answer, Json, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SessionTools;
use super::arguments::{Entrant, SessionArgs};
use crate::analysis::sessions::field;
use crate::sources::openf1;

#[derive(Serialize, JsonSchema)]
struct SessionAnswer {
    session_key: u32,
    meeting_key: u32,
    year: u16,
    round: Option<u32>,
    grand_prix: String,
    session: String,
    circuit: String,
    location: String,
    country: String,
    start: String,
    scheduled_end: String,
}

#[derive(Deserialize, JsonSchema)]
struct ResolveDriverNumber {
    /// Name, three-letter code or car number.
    driver: String,
    #[serde(flatten)]
    session: SessionArgs,
}

#[derive(Serialize, JsonSchema)]
struct DriverAnswer {
    #[serde(flatten)]
    driver: Entrant,
    teammate: Option<Entrant>,
    session_key: u32,
}

impl SessionTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![resolve_driver_number, resolve_session_key]
    }

    /// Find an F1 session's OpenF1 key, round, circuit and start time. The other tools take the same names directly.
    /// Example: year=2024 grand_prix=Spa session=quali.
    #[tool]
    async fn resolve_session_key(&self, Parameters(args): Parameters<SessionArgs>) -> Result<Json<SessionAnswer>> {
        let found = args.scheduled(&self.openf1).await?;
        let round = found.meeting.round.map(|round| format!("round {round}, ")).unwrap_or_default();
        let timing =
            if call::now() < found.session.start { "has not been run yet, and starts on" } else { "was scheduled for" };
        let summary = format!(
            "The {} ({round}{}) has session_key {}. It {timing} {}.",
            found.title(),
            found.meeting.location,
            found.session.key,
            found.starts()
        );
        let (meeting, session) = (found.meeting, found.session);
        let data = SessionAnswer {
            session_key: session.key,
            meeting_key: meeting.key,
            year: meeting.year,
            round: meeting.round,
            grand_prix: meeting.name,
            session: session.name,
            circuit: meeting.circuit,
            location: meeting.location,
            country: meeting.country,
            start: session.start.to_string(),
            scheduled_end: session.end.to_string(),
        };
        Ok(Answer::new(summary, data).notes(found.notes))
    }

    /// Find an F1 driver's car number, team and teammate in one session; these change between seasons. The other tools
    /// take names directly. Example: driver=verstappen year=2026 grand_prix=Canada.
    #[tool]
    async fn resolve_driver_number(
        &self,
        Parameters(args): Parameters<ResolveDriverNumber>,
    ) -> Result<Json<DriverAnswer>> {
        let mut found = args.session.held(&self.openf1).await?;
        let title = found.title();
        let field = field(&self.openf1, &mut found).await?;
        if field.is_empty() {
            return Err(openf1::has_no("drivers", &title));
        }
        let driver = field.find(&args.driver, &title, &mut found.notes)?;
        let teammate = field.teammate(&driver, &title).ok();

        let name = driver.full_name.as_deref().unwrap_or("A driver whom OpenF1 does not name");
        let team = driver.team.as_ref().map(|team| format!(" for {team}")).unwrap_or_default();
        let beside = teammate.as_ref().map(|mate| format!(", with {} (car {}) as teammate", mate.surname, mate.number));
        let summary = format!("{name} had car {}{team} in the {title}{}.", driver.number, beside.unwrap_or_default());
        let data = DriverAnswer {
            driver: (&driver).into(),
            teammate: teammate.as_ref().map(Entrant::from),
            session_key: found.session.key,
        };
        Ok(Answer::new(summary, data).notes(found.notes))
    }
}
