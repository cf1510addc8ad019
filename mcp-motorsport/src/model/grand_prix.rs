//! Which Grand Prix or circuit a name means, in any source's calendar.

use mcp_common::{Error, Result, text};

use super::names::{self, Fit};
use super::race::Race;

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

/// An event of one season's calendar.
pub(crate) trait GrandPrix {
    /// Follows "No Grand Prix", before the year. A calendar without cancelled events can speak only of those held.
    const OF_YEAR: &'static str;
    /// Introduces the other events that a name fits.
    const ALSO: &'static str;

    /// "Italian Grand Prix".
    fn name(&self) -> &str;
    /// Its own name, and its circuit's, city's and country's.
    fn names(&self) -> Vec<&str>;
    /// As the source spells it.
    fn country(&self) -> Option<&str>;
    fn country_names(&self) -> Vec<&str>;
    /// "the Italian Grand Prix (Monza, round 16)".
    fn describe(&self) -> String;
    /// `None` for a test or a cancelled event.
    fn round(&self) -> Option<u32>;
    fn is_cancelled(&self) -> bool {
        false
    }
    fn is_test(&self) -> bool {
        false
    }
}

/// The events that fit `name` best, all equally well. A test fits only a name that asks for one.
pub(crate) fn candidates<'a, G: GrandPrix>(season: &'a [G], name: &str) -> Option<(Fit, Vec<&'a G>)> {
    let wants_test = names::words(name).iter().any(|word| word.starts_with("test") || word.starts_with("pre"));
    names::best_fits(name, season.iter().filter(|event| event.is_test() == wants_test), G::names)
}

/// Of the candidates: the only one, the only one with that very name or, if `name` is their country, the one named for it.
pub(crate) fn meant<'a, G: GrandPrix>(found: &[&'a G], name: &str) -> Option<&'a G> {
    let so_named: Vec<_> = found.iter().copied().filter(|event| names::same(name, event.name())).collect();
    if let ([only], _) | (_, [only]) = (found, so_named.as_slice()) {
        return Some(only);
    }
    // The Italian Grand Prix is named for its country, and Emilia Romagna's is not.
    let is_named_for_its_country =
        |event: &&G| event.country_names().iter().any(|country| names::same(country, event.name()));
    let event = found.iter().copied().find(is_named_for_its_country)?;
    let one_country = found.iter().all(|each| each.country() == event.country());
    (one_country && names::best_fits(name, [event], G::country_names).is_some()).then_some(event)
}

/// The event of `year` with this name, country, city or circuit. A note says how a doubtful name was read.
pub(crate) fn named<'a, G: GrandPrix>(
    season: &'a [G],
    year: u16,
    name: &str,
    notes: &mut Vec<String>,
) -> Result<&'a G> {
    let Some((fit, found)) = candidates(season, name) else {
        let rounds = season.iter().filter(|event| event.round().is_some());
        let listed = rounds.map(|event| event.name().trim_end_matches(" Grand Prix")).collect::<Vec<_>>().join(", ");
        return Err(Error::caller(format!(
            "No Grand Prix {} {year} is called {name:?}. There are: {listed}.",
            G::OF_YEAR
        )));
    };
    let Some(event) = meant(&found, name) else {
        let listed = found.into_iter().map(G::describe).collect::<Vec<_>>().join("; ");
        return Err(Error::caller(format!("{name:?} fits several events of {year}: {listed}. Name one.")));
    };
    let reading = format!("{name:?} was read as {}.", event.describe());
    let others = found.into_iter().filter(|&other| !std::ptr::eq(other, event) && !other.is_cancelled());
    let others: Vec<_> = others.map(G::describe).collect();
    if !others.is_empty() {
        notes.push(format!("{reading} {} {}.", G::ALSO, text::list(others)));
    } else if fit >= Fit::Prefixes {
        notes.push(reading);
    }
    Ok(event)
}

impl GrandPrix for Race {
    const OF_YEAR: &'static str = "held in";
    const ALSO: &'static str = "It also fits";

    fn name(&self) -> &str {
        &self.name
    }

    fn names(&self) -> Vec<&str> {
        [vec![self.name.as_str()], self.circuit.names()].concat()
    }

    fn country(&self) -> Option<&str> {
        self.circuit.country.as_deref()
    }

    fn country_names(&self) -> Vec<&str> {
        self.circuit.country_names()
    }

    fn describe(&self) -> String {
        format!("the {} ({}, round {})", self.name, self.circuit.place(), self.round)
    }

    fn round(&self) -> Option<u32> {
        Some(self.round)
    }
}

/// [`named`], in a calendar that may be empty.
pub(crate) fn race_named<'a>(season: &'a [Race], name: &str, notes: &mut Vec<String>) -> Result<&'a Race> {
    let first = season.first().ok_or_else(|| Error::caller("There is no calendar for that year."))?;
    named(season, first.year, name, notes)
}
