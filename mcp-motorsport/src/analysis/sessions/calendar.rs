//! Every meeting and session that OpenF1 lists, with the round numbers that it lacks.

use jiff::{SignedDuration, Timestamp};
use mcp_common::text;

use crate::model::grand_prix::GrandPrix;
use crate::model::places;
use crate::model::session_kind::{SessionKind, WantedSession};
use crate::sources::openf1::{MeetingRow, SessionRow};

#[derive(Clone, Debug)]
pub(crate) struct Meeting {
    pub key: u32,
    pub year: u16,
    /// `None` for a test or a cancelled event.
    pub round: Option<u32>,
    pub name: String,
    pub location: String,
    pub circuit: String,
    pub country: String,
    pub country_code: String,
    pub start: Timestamp,
    pub cancelled: bool,
    /// In order.
    pub sessions: Vec<Session>,
}

#[derive(Clone, Debug)]
pub(crate) struct Session {
    pub key: u32,
    pub kind: SessionKind,
    /// OpenF1's own, such as "Sprint Shootout".
    pub name: String,
    pub start: Timestamp,
    /// As scheduled.
    pub end: Timestamp,
    pub cancelled: bool,
}

impl Meeting {
    /// "2023 Singapore Grand Prix".
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.year, self.name)
    }
}

/// Meetings in date order.
#[derive(Debug)]
pub(crate) struct Calendar(Vec<Meeting>);

impl Calendar {
    pub(crate) fn new(meetings: &[MeetingRow], sessions: &[SessionRow]) -> Self {
        let mut meetings: Vec<_> = meetings.iter().filter_map(|row| meeting(row, sessions)).collect();
        meetings.sort_by_key(|meeting| (meeting.start, meeting.key));
        meetings.dedup_by_key(|meeting| meeting.key);
        for season in meetings.chunk_by_mut(|one, next| one.year == next.year) {
            let rounds = season.iter_mut().filter(|meeting| !meeting.cancelled && !meeting.is_test());
            for (round, meeting) in (1..).zip(rounds) {
                meeting.round = Some(round);
            }
        }
        Self(meetings)
    }

    pub(crate) fn meetings(&self) -> &[Meeting] {
        &self.0
    }

    /// Oldest first.
    pub(crate) fn seasons(&self) -> impl DoubleEndedIterator<Item = &[Meeting]> {
        self.0.chunk_by(|one, next| one.year == next.year)
    }

    pub(crate) fn sessions(&self) -> impl DoubleEndedIterator<Item = (&Meeting, &Session)> {
        self.0.iter().flat_map(|meeting| meeting.sessions.iter().map(move |session| (meeting, session)))
    }
}

fn meeting(row: &MeetingRow, sessions: &[SessionRow]) -> Option<Meeting> {
    let text = |field: &Option<String>| field.as_deref().unwrap_or_default().trim().to_owned();
    let mut sessions: Vec<_> =
        sessions.iter().filter(|each| each.meeting_key == row.meeting_key).filter_map(session).collect();
    sessions.sort_by_key(|session| (session.start, session.key));
    sessions.dedup_by_key(|session| session.key);
    let race_cancelled = sessions.iter().any(|session| session.kind == SessionKind::Race && session.cancelled);
    Some(Meeting {
        key: row.meeting_key,
        year: row.year?,
        round: None,
        name: text(&row.meeting_name),
        location: text(&row.location),
        circuit: text(&row.circuit_short_name),
        country: text(&row.country_name),
        country_code: text(&row.country_code),
        start: row.date_start.or_else(|| Some(sessions.first()?.start))?,
        cancelled: row.is_cancelled.unwrap_or(race_cancelled),
        sessions,
    })
}

/// The kind comes from the name, since `session_type` calls a sprint a race.
fn session(row: &SessionRow) -> Option<Session> {
    let name = row.session_name.clone()?;
    let WantedSession::One(kind) = WantedSession::parse(&name)? else { return None };
    let start = row.date_start?;
    let end = row.date_end.or_else(|| start.checked_add(SignedDuration::from_hours(2)).ok())?;
    Some(Session { key: row.session_key, kind, name, start, end, cancelled: row.is_cancelled == Some(true) })
}

impl GrandPrix for Meeting {
    const OF_YEAR: &'static str = "of";
    const ALSO: &'static str = "The same country also has";

    fn name(&self) -> &str {
        &self.name
    }

    fn country(&self) -> Option<&str> {
        Some(&self.country_code)
    }

    fn country_names(&self) -> Vec<&str> {
        [&[self.country.as_str(), self.country_code.as_str()], places::country_names(&self.country_code)].concat()
    }

    fn names(&self) -> Vec<&str> {
        let own = [self.name.as_str(), self.location.as_str(), self.circuit.as_str()];
        [&own, places::circuit_names(&self.circuit), &self.country_names()].concat()
    }

    fn is_test(&self) -> bool {
        self.name.contains("Test")
    }

    fn describe(&self) -> String {
        match self.round {
            Some(round) => format!("the {} ({}, round {round})", self.name, self.location),
            None if self.cancelled => format!("the {} (cancelled)", self.name),
            None => {
                let keys = text::list(self.sessions.iter().map(|session| session.key));
                format!("{} from {} (session_key {keys})", self.name, self.start.strftime("%Y-%m-%d"))
            }
        }
    }

    fn round(&self) -> Option<u32> {
        self.round
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled
    }
}
