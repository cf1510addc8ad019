//! Finds a session's round in the history, fetches its result, and explains an empty one.

use mcp_common::{Error, Result, call};

use crate::analysis::sessions::SessionQuestion;
use crate::model::grand_prix::{self, Event};
use crate::model::race::{Race, year_of};
use crate::model::session_kind::SessionKind;
use crate::sources::history::{Archive, History};

/// The result of the race that was asked for, from the source of old lap times.
pub(crate) async fn race(history: &History, asked: &SessionQuestion, notes: &mut Vec<String>) -> Result<Race> {
    let archive = &history.jolpica();
    let (year, round) = find(archive, asked, SessionKind::Race, notes).await?;
    match archive.round(year, round, SessionKind::Race).await? {
        Some(race) => Ok(race),
        None => Err(why_empty(archive, year, round, SessionKind::Race).await),
    }
}

/// The year and round. With both given, it needs no calendar.
pub(crate) async fn find(
    archive: &Archive,
    asked: &SessionQuestion,
    kind: SessionKind,
    notes: &mut Vec<String>,
) -> Result<(u16, u32)> {
    let now = call::now();
    let is_held = |race: &&Race| {
        race.start_of(kind)
            .or(Some(&race.start).filter(|_| kind != SessionKind::Sprint))
            .is_some_and(|start| start.earliest() <= now)
    };
    if let Some(year) = asked.year {
        return match &asked.event {
            // Jolpica has no path for a longer number.
            Event::Round(round @ 1..=99) => Ok((year, *round)),
            Event::Round(_) => {
                Err(Error::caller("`grand_prix`: rounds are counted from 1, and have two digits at most."))
            }
            Event::Named(name) => {
                Ok((year, grand_prix::race_named(&archive.calendar(year).await?, name, notes)?.round))
            }
            Event::Latest => {
                let round = archive.calendar(year).await?.iter().rfind(is_held).map(|race| race.round);
                notes.push(format!("No Grand Prix was named, so this is the last {kind} held in {year}."));
                Ok((year, round.ok_or_else(|| Error::caller(format!("No {kind} has been held in {year}.")))?))
            }
        };
    }
    let this_year = year_of(now);
    for year in [this_year, this_year - 1] {
        let season = archive.calendar(year).await?;
        let race = match &asked.event {
            Event::Latest => season.iter().rfind(is_held),
            Event::Round(round) => season.iter().find(|race| race.round == *round).filter(is_held),
            Event::Named(name) => grand_prix::race_named(&season, name, &mut Vec::new()).ok().filter(is_held),
        };
        if let Some(race) = race {
            notes.push(format!("No year was given, so this is the latest one held: the {}.", race.title()));
            return Ok((year, race.round));
        }
    }
    Err(Error::caller(format!("No such {kind} was held this year or last. Give `year`.")))
}

pub(crate) async fn why_empty(archive: &Archive, year: u16, round: u32, kind: SessionKind) -> Error {
    let has_none = |what| Error::service(archive.name(), format!("has no {kind} result for {what}."));
    let Ok(season) = archive.calendar(year).await else { return has_none(format!("round {round} of {year}")) };
    let Some(race) = season.iter().find(|race| race.round == round) else {
        return Error::caller(match season.len() {
            0 => format!("{} has no calendar for {year}.", archive.name()),
            rounds => format!("`grand_prix`: {year} has rounds 1 to {rounds}."),
        });
    };
    let title = race.title();
    match race.start_of(kind) {
        None if kind == SessionKind::Sprint => {
            let sprints = season.iter().filter(|race| race.has_sprint()).map(|race| race.name.as_str());
            let sprints = sprints.collect::<Vec<_>>().join(", ");
            let others = if sprints.is_empty() { format!("{year} has none") } else { format!("These do: {sprints}") };
            Error::caller(format!("The {title} has no sprint. {others}."))
        }
        Some(start) if start.earliest() > call::now() => {
            let when =
                start.instant.map_or(start.date.to_string(), |at| at.strftime("%Y-%m-%d at %H:%M UTC").to_string());
            Error::caller(format!("The {title} {kind} has not been run yet: it starts on {when}."))
        }
        _ => has_none(format!("the {title}")),
    }
}
