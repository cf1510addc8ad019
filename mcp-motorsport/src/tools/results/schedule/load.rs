//! Rounds come from Jolpica, and session times and cancelled events from OpenF1, which stands in when Jolpica fails.

use futures_util::future::join;
use mcp_common::{Error, Result, call};

use super::season::{Season, Weekend};
use crate::analysis::sessions::{self, FIRST_TIMED_YEAR};
use crate::model::grand_prix::{self, Event};
use crate::model::race::{Race, year_of};
use crate::sources::history::History;
use crate::sources::openf1::OpenF1;

pub(super) async fn load(openf1: &OpenF1, history: &History, year: Option<u16>, event: &Event) -> Result<Season> {
    let now = call::now();
    let this_year = year_of(now);
    let year = year.unwrap_or(this_year);
    let timed = async { if year < FIRST_TIMED_YEAR { None } else { sessions::calendar(openf1).await.ok() } };
    let (races, timed) = join(history.calendar(year), timed).await;
    let meetings = timed.iter().flat_map(|calendar| calendar.meetings()).filter(|meeting| meeting.year == year);
    let cancelled = meetings.clone().filter(|meeting| meeting.cancelled).map(Weekend::from).collect();
    let mut season = Season { year, cancelled, ..Season::default() };

    let listed: &[Race] = races.as_deref().unwrap_or_default();
    let held: Vec<_> = meetings.filter(|meeting| meeting.round.is_some()).map(Weekend::from).collect();
    let weekend = |race: &Race| Weekend::from(race).timed_by(&held);
    season.rounds = listed.iter().map(weekend).collect();
    if listed.is_empty() {
        season.rounds.clone_from(&held);
        let problem = races.as_ref().err().cloned();
        let problem = problem.unwrap_or_else(|| Error::caller(format!("Jolpica has no calendar for {year} yet.")));
        if season.rounds.is_empty() {
            return Err(problem);
        }
        season.notes.push(format!("This is from OpenF1, because {problem}"));
    }

    let in_openf1 = |notes: &mut Vec<String>| timed.as_ref().map(|timed| timed.meeting(year, event, notes));
    season.chosen = match event {
        Event::Latest => None,
        Event::Round(round) => {
            let missing = || Error::caller(format!("`grand_prix`: {year} has rounds 1 to {}.", season.rounds.len()));
            Some(season.rounds.iter().find(|each| each.round == Some(*round)).ok_or_else(missing)?.clone())
        }
        Event::Named(name) => Some(match grand_prix::race_named(listed, name, &mut season.notes) {
            Ok(race) => weekend(race),
            Err(error) => match in_openf1(&mut season.notes) {
                Some(Ok(meeting)) if meeting.cancelled => {
                    return Err(Error::caller(format!("The {} was cancelled.", meeting.title())));
                }
                Some(meeting) => meeting?.into(),
                None => return Err(error),
            },
        }),
    };
    if year >= FIRST_TIMED_YEAR && timed.is_none() {
        season
            .notes
            .push("OpenF1 could not be reached, so times are unchecked and cancelled events are not listed.".into());
    }
    if season.chosen.is_some() {
        return Ok(season);
    }
    if year < FIRST_TIMED_YEAR {
        season.notes.push(format!("Cancelled events are on record only from {FIRST_TIMED_YEAR}."));
    }
    if year == this_year && season.rounds.iter().all(|weekend| weekend.next_slot(now).is_none()) {
        match history.calendar(year + 1).await.as_deref() {
            Ok([first, ..]) => season.following = Some(first.into()),
            Ok([]) => season.notes.push(format!("Jolpica has no calendar for {} yet.", year + 1)),
            Err(_) => season.notes.push(format!("The calendar for {} could not be fetched.", year + 1)),
        }
    }
    Ok(season)
}
