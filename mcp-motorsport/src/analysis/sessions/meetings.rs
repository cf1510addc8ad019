//! Which meeting of a season a `grand_prix` argument means.

use mcp_common::{Error, Result, text};

use super::calendar::Meeting;
use crate::model::names::{self, Fit};

/// A `grand_prix` argument, taken apart.
pub(crate) enum Event {
    Latest,
    Round(u32),
    Named(String),
}

/// People put the year in the name too: "Monaco 2023".
pub(crate) fn read_event(grand_prix: Option<&str>, given_year: Option<u16>) -> Result<(Option<u16>, Event)> {
    let Some(text) = grand_prix else { return Ok((given_year, Event::Latest)) };
    let mut words = names::words(text);
    let mut year = given_year;
    if let Some(at) = words.iter().position(|word| word.len() == 4 && word.parse::<u16>().is_ok()) {
        let named = words.remove(at).parse().ok();
        if year.is_some() && year != named {
            return Err(Error::caller(format!("grand_prix {text:?} names another year than the year argument.")));
        }
        year = named;
    }
    let name = words.join(" ");
    let digits = name.trim_start_matches("round").trim_start_matches('r').trim();
    let event = match (name.as_str(), digits.parse()) {
        ("latest" | "last" | "most recent", _) => Event::Latest,
        (_, Ok(round)) if !text.trim_start().starts_with('-') => Event::Round(round),
        _ if year == given_year => Event::Named(text.to_owned()),
        _ => Event::Named(name),
    };
    Ok((year, event))
}

pub(super) fn candidates<'a>(season: &'a [Meeting], event: &Event) -> Option<(Fit, Vec<&'a Meeting>)> {
    match event {
        Event::Latest => None,
        Event::Round(round) => Some((Fit::WholeName, vec![season.iter().find(|each| each.round == Some(*round))?])),
        Event::Named(name) => {
            let wants_test = names::words(name).iter().any(|word| word.starts_with("test") || word.starts_with("pre"));
            names::best_fits(name, season.iter().filter(|each| each.is_test() == wants_test), Meeting::names)
        }
    }
}

/// The only candidate or, of several in the country that was asked for, the one that bears its name.
pub(super) fn meant<'a>(found: &[&'a Meeting], event: &Event) -> Option<&'a Meeting> {
    if let [only] = found {
        return Some(only);
    }
    let Event::Named(name) = event else { return None };
    let meeting = found.iter().copied().find(|meeting| meeting.is_named_for_its_country())?;
    let one_country = found.iter().all(|each| each.country_code == meeting.country_code);
    (one_country && names::best_fits(name, [meeting], Meeting::country_names).is_some()).then_some(meeting)
}

pub(super) fn meeting_in<'a>(season: &'a [Meeting], event: &Event, notes: &mut Vec<String>) -> Result<&'a Meeting> {
    let year = season[0].year;
    let rounds = season.iter().filter(|meeting| meeting.round.is_some());
    let Event::Named(name) = event else {
        let found = candidates(season, event).and_then(|(_, found)| found.first().copied());
        return found.ok_or_else(|| Error::caller(format!("`grand_prix`: {year} has rounds 1 to {}.", rounds.count())));
    };
    let Some((fit, found)) = candidates(season, event) else {
        let listed: Vec<_> = rounds.map(|meeting| meeting.name.trim_end_matches(" Grand Prix")).collect();
        return Err(Error::caller(format!(
            "No Grand Prix of {year} is called {name:?}. There are: {}.",
            listed.join(", ")
        )));
    };
    let Some(meeting) = meant(&found, event) else {
        let listed: Vec<_> = found.into_iter().map(describe).collect();
        return Err(Error::caller(format!("{name:?} fits several events of {year}: {}. Name one.", listed.join("; "))));
    };
    let reading = format!("{name:?} was read as {}.", describe(meeting));
    let others: Vec<_> =
        found.into_iter().filter(|other| other.key != meeting.key && !other.cancelled).map(describe).collect();
    if !others.is_empty() {
        notes.push(format!("{reading} The same country also has {}.", text::list(others)));
    } else if fit >= Fit::Prefixes {
        notes.push(reading);
    }
    Ok(meeting)
}

fn describe(meeting: &Meeting) -> String {
    match meeting.round {
        Some(round) => format!("the {} ({}, round {round})", meeting.name, meeting.location),
        None if meeting.cancelled => format!("the {} (cancelled)", meeting.name),
        None => {
            let keys = text::list(meeting.sessions.iter().map(|session| session.key));
            format!("{} from {} (session_key {keys})", meeting.name, meeting.start.strftime("%Y-%m-%d"))
        }
    }
}
