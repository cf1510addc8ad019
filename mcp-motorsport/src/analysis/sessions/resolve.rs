//! From a year, a Grand Prix and a session as people say them to one session.

use jiff::Timestamp;
use mcp_common::{Error, Result};

use super::calendar::{Calendar, Meeting, Session};
use crate::model::grand_prix::{self, Event, read_event};
use crate::model::names::Fit;
use crate::model::session_kind::{SessionKind, WantedSession};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Query<'a> {
    pub year: Option<u16>,
    pub grand_prix: Option<&'a str>,
    pub session: Option<&'a str>,
    pub session_key: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct ResolvedSession {
    pub meeting: Meeting,
    pub session: Session,
    /// The phase of qualifying, when the session was named as "Q1".
    pub phase: Option<usize>,
    /// What was assumed.
    pub notes: Vec<String>,
}

impl ResolvedSession {
    /// "2023 Singapore Grand Prix qualifying".
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.meeting.title(), self.session.name.to_lowercase())
    }

    /// "2023-09-16 at 13:00 UTC".
    pub(crate) fn starts(&self) -> String {
        self.session.start.strftime("%Y-%m-%d at %H:%M UTC").to_string()
    }
}

pub(crate) fn resolve(calendar: &Calendar, query: Query, now: Timestamp) -> Result<ResolvedSession> {
    let asked =
        query.session.map(|name| WantedSession::parse(name).ok_or_else(|| unknown_session(name))).transpose()?;
    let wanted = asked.unwrap_or(WantedSession::One(SessionKind::Race));
    let (year, event) = read_event(query.grand_prix, query.year)?;
    let mut notes = Vec::new();

    let (meeting, session) = if let Some(key) = query.session_key {
        let (meeting, session) = calendar.sessions().find(|(_, session)| session.key == key).ok_or_else(|| {
            Error::caller(format!("OpenF1 lists no session with key {key}. Give year, grand_prix and session instead."))
        })?;
        let season = season(calendar, meeting.year)?;
        let same_event = matches!(event, Event::Latest)
            || candidates(season, &event).is_some_and(|(_, found)| found.iter().any(|each| each.key == meeting.key));
        if !same_event
            || year.is_some_and(|year| year != meeting.year)
            || asked.is_some_and(|asked| !asked.accepts(session.kind))
        {
            return Err(Error::caller(format!(
                "session_key {key} is the {} ({}), which is not what year, grand_prix and session name. Give one or the other.",
                meeting.title(),
                session.name
            )));
        }
        (meeting, session)
    } else {
        let meeting = match (year, &event) {
            (_, Event::Latest) => latest(calendar, year, wanted, now, &mut notes)?,
            (Some(year), _) => meeting_in(season(calendar, year)?, &event, &mut notes)?,
            (None, _) => {
                meeting_in(latest_season_with(calendar, &event, wanted, now, &mut notes)?, &event, &mut notes)?
            }
        };
        (meeting, session_of(meeting, wanted)?)
    };
    if meeting.cancelled || session.cancelled {
        return Err(Error::caller(format!("{} of the {} was cancelled.", session.name, meeting.title())));
    }
    Ok(ResolvedSession { meeting: meeting.clone(), session: session.clone(), phase: wanted.phase(), notes })
}

pub(crate) fn unknown_session(name: &str) -> Error {
    Error::caller(format!(
        "`session`: {name:?} is not a session. Use race, qualifying, sprint, sprint qualifying, FP1, FP2 or FP3."
    ))
}

impl Calendar {
    /// The meeting with this name or round, even a cancelled one.
    pub(crate) fn meeting(&self, year: u16, event: &Event, notes: &mut Vec<String>) -> Result<&Meeting> {
        meeting_in(season(self, year)?, event, notes)
    }
}

fn season(calendar: &Calendar, year: u16) -> Result<&[Meeting]> {
    calendar.seasons().find(|season| season[0].year == year).ok_or_else(|| {
        let meetings = calendar.meetings();
        let span = meetings
            .first()
            .zip(meetings.last())
            .map(|(first, last)| format!(" It covers {} to {}.", first.year, last.year));
        Error::caller(format!("OpenF1 has no sessions in {year}.{}", span.unwrap_or_default()))
    })
}

fn latest<'a>(
    calendar: &'a Calendar,
    year: Option<u16>,
    wanted: WantedSession,
    now: Timestamp,
    notes: &mut Vec<String>,
) -> Result<&'a Meeting> {
    let meetings = year.map_or(Ok(calendar.meetings()), |year| season(calendar, year))?;
    let finished = |session: &Session| wanted.accepts(session.kind) && !session.cancelled && session.end <= now;
    let within = year.map(|year| format!(" in {year}")).unwrap_or_default();
    let meeting = meetings.iter().rfind(|meeting| meeting.round.is_some() && meeting.sessions.iter().any(finished));
    notes.push(format!("No Grand Prix was named, so this is the latest finished {wanted}{within}."));
    meeting.ok_or_else(|| {
        Error::caller(format!("OpenF1 lists no finished {wanted}{within}. Name a grand_prix, or another year."))
    })
}

/// The latest season in which the event has been held; failing that, the latest that lists it.
fn latest_season_with<'a>(
    calendar: &'a Calendar,
    event: &Event,
    wanted: WantedSession,
    now: Timestamp,
    notes: &mut Vec<String>,
) -> Result<&'a [Meeting]> {
    let is_held = |meeting: &&Meeting| {
        let mut sessions = meeting.sessions.iter().filter(|session| wanted.accepts(session.kind));
        !meeting.cancelled && sessions.next().map_or(meeting.start, |session| session.start) <= now
    };
    let has_session = |meeting: &&Meeting| meeting.sessions.iter().any(|session| wanted.accepts(session.kind));
    let ranked = calendar.seasons().filter_map(|season| {
        let (fit, found) = candidates(season, event)?;
        let meant = if let Event::Named(name) = event { grand_prix::meant(&found, name) } else { None };
        let found = meant.map_or(found, |meeting| vec![meeting]);
        let held: Vec<_> = found.into_iter().filter(is_held).collect();
        Some(((std::cmp::Reverse(fit), held.iter().any(has_session), !held.is_empty()), season))
    });
    let season = ranked.max_by_key(|(rank, _)| *rank).map(|(_, season)| season);
    let season = season.or_else(|| calendar.seasons().rfind(|season| season[0].start <= now));
    let season = season.ok_or_else(|| Error::caller("OpenF1 lists no season that has begun."))?;
    notes.push(format!("No year was given, so this is the latest one held: {}.", season[0].year));
    Ok(season)
}

fn session_of(meeting: &Meeting, wanted: WantedSession) -> Result<&Session> {
    let title = meeting.title();
    if meeting.cancelled {
        return Err(Error::caller(format!("The {title} was cancelled.")));
    }
    let mut found: Vec<_> = meeting.sessions.iter().filter(|session| wanted.accepts(session.kind)).collect();
    // A session that was moved can be listed twice, once as cancelled.
    if found.iter().any(|session| !session.cancelled) {
        found.retain(|session| !session.cancelled);
    }
    let list = |sessions: Vec<&Session>| {
        sessions
            .iter()
            .map(|session| format!("{} (session_key {})", session.name, session.key))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match found.as_slice() {
        [session] => Ok(session),
        [] if meeting.sessions.is_empty() => Err(Error::caller(format!("OpenF1 lists no sessions for the {title}."))),
        [] => Err(Error::caller(format!(
            "OpenF1 lists no {wanted} for the {title}. It has: {}.",
            list(meeting.sessions.iter().collect())
        ))),
        _ => Err(Error::caller(format!("The {title} has several {wanted} sessions: {}. Name one.", list(found)))),
    }
}

/// OpenF1's first season.
pub(crate) const FIRST_TIMED_YEAR: u16 = 2023;

/// The arguments, read but not yet looked up in any calendar.
pub(crate) struct SessionQuestion {
    pub year: Option<u16>,
    pub event: Event,
    /// `None` for "practice" with no number.
    pub kind: Option<SessionKind>,
    pub phase: Option<usize>,
    pub has_key: bool,
}

impl SessionQuestion {
    pub(crate) fn is_before_timing(&self) -> bool {
        !self.has_key && self.year.is_some_and(|year| year < FIRST_TIMED_YEAR)
    }
}

fn candidates<'a>(season: &'a [Meeting], event: &Event) -> Option<(Fit, Vec<&'a Meeting>)> {
    match event {
        Event::Latest => None,
        Event::Round(round) => Some((Fit::WholeName, vec![season.iter().find(|each| each.round == Some(*round))?])),
        Event::Named(name) => grand_prix::candidates(season, name),
    }
}

fn meeting_in<'a>(season: &'a [Meeting], event: &Event, notes: &mut Vec<String>) -> Result<&'a Meeting> {
    let year = season[0].year;
    if let Event::Named(name) = event {
        return grand_prix::named(season, year, name, notes);
    }
    let rounds = season.iter().filter(|meeting| meeting.round.is_some()).count();
    let found = candidates(season, event).and_then(|(_, found)| found.first().copied());
    found.ok_or_else(|| Error::caller(format!("`grand_prix`: {year} has rounds 1 to {rounds}.")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::openf1::{MeetingRow, SessionRow};

    /// Each meeting has qualifying on its first day (key × 10 + 1) and a race on the next (key × 10 + 2).
    fn calendar() -> Calendar {
        let listed = [
            (1, "2031-02-01", "Pre-Season Testing", "Sakhir", "Bahrain", "BRN"),
            (2, "2031-03-01", "Bahrain Grand Prix", "Sakhir", "Bahrain", "BRN"),
            (3, "2031-04-01", "Chinese Grand Prix", "Shanghai", "China", "CHN"),
            (9, "2031-05-01", "Miami Grand Prix", "Miami", "United States", "USA"),
            (4, "2031-06-01", "British Grand Prix", "Silverstone", "United Kingdom", "GBR"),
            (5, "2031-10-01", "United States Grand Prix", "Austin", "United States", "USA"),
            (6, "2032-03-01", "Miami Grand Prix", "Miami", "United States", "USA"),
            (7, "2032-10-01", "United States Grand Prix", "Austin", "United States", "USA"),
        ];
        let (mut meetings, mut sessions) = (Vec::new(), Vec::new());
        for (key, day, name, place, country, code) in listed {
            let start: Timestamp = format!("{day}T12:00:00Z").parse().unwrap();
            meetings.push(MeetingRow {
                meeting_key: key,
                meeting_name: Some(name.into()),
                location: Some(place.into()),
                circuit_short_name: Some(place.into()),
                country_name: Some(country.into()),
                country_code: Some(code.into()),
                date_start: Some(start),
                year: day[..4].parse().ok(),
                is_cancelled: Some(key == 3),
            });
            sessions.extend([(1, "Qualifying", 0), (2, "Race", 24)].map(|(number, name, hours)| SessionRow {
                session_key: key * 10 + number,
                meeting_key: key,
                session_name: Some(name.into()),
                date_start: Some(start + jiff::SignedDuration::from_hours(hours)),
                ..SessionRow::default()
            }));
        }
        Calendar::new(&meetings, &sessions)
    }

    /// Asked between qualifying and the race of Miami 2032.
    fn ask(query: Query) -> Result<ResolvedSession, String> {
        resolve(&calendar(), query, "2032-03-01T20:00:00Z".parse().unwrap()).map_err(|error| error.to_string())
    }

    fn named(year: Option<u16>, name: &str) -> Result<ResolvedSession, String> {
        ask(Query { year, grand_prix: Some(name), ..Query::default() })
    }

    #[test]
    fn the_default_is_the_latest_finished_session_of_its_kind() {
        assert_eq!(ask(Query::default()).unwrap().session.key, 52);
        assert_eq!(ask(Query { session: Some("quali"), ..Query::default() }).unwrap().session.key, 61);
        assert!(ask(Query { year: Some(2032), ..Query::default() }).unwrap_err().contains("no finished race in 2032"));
    }

    #[test]
    fn with_no_year_it_is_the_latest_one_held() {
        for (name, key) in [("Miami", 92), ("USA", 52), ("Silverstone", 42), ("Miami 2032", 62)] {
            assert_eq!(named(None, name).unwrap().session.key, key, "{name}");
        }
    }

    #[test]
    fn rounds_go_by_date_and_skip_tests_and_cancelled_events() {
        for (name, key) in [("1", 22), ("round 2", 92), ("R3", 42), ("Bahrain", 22)] {
            assert_eq!(named(Some(2031), name).unwrap().session.key, key, "{name}");
        }
        assert!(named(Some(2031), "5").unwrap_err().contains("rounds 1 to 4"));
        assert!(named(Some(2031), "China").unwrap_err().contains("cancelled"));
    }

    #[test]
    fn a_country_means_its_own_grand_prix_and_names_the_others() {
        for name in ["United States", "U.S.A.", "us gp"] {
            let found = named(Some(2031), name).unwrap();
            assert_eq!(found.session.key, 52);
            assert!(found.notes[0].contains("Miami"), "{:?}", found.notes);
        }
        assert!(named(Some(2031), "COTA").unwrap().notes.is_empty());
    }

    #[test]
    fn a_name_that_fits_two_countries_is_refused() {
        let error = named(Some(2031), "United").unwrap_err();
        assert!(error.contains("British Grand Prix") && error.contains("United States Grand Prix"), "{error}");
    }

    #[test]
    fn a_key_must_agree_with_the_names_beside_it() {
        let keyed = Query { session_key: Some(41), ..Query::default() };
        assert_eq!(
            ask(Query { year: Some(2031), grand_prix: Some("UK"), ..keyed }).unwrap().session.kind,
            SessionKind::Qualifying
        );
        assert!(ask(Query { session: Some("race"), ..keyed }).is_err());
        assert!(ask(Query { grand_prix: Some("Miami"), ..keyed }).is_err());
        assert!(ask(Query { year: Some(2032), ..keyed }).is_err());
    }
}
