//! The part of history that a question is about, and which circuit or Grand Prix a name means.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use mcp_common::{Error, Result, text};

use super::names::{self, Fit};
use super::places;

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub years: RangeInclusive<u16>,
    pub circuit: Option<String>,
    pub grand_prix: Option<String>,
    /// Only the results of this constructor's cars.
    pub team: Option<String>,
    /// Only those of cars with this engine.
    pub engine: Option<String>,
}

impl Scope {
    pub(crate) fn of_years(years: RangeInclusive<u16>) -> Self {
        Self { years, circuit: None, grand_prix: None, team: None, engine: None }
    }

    pub(crate) fn all_time() -> Self {
        Self::of_years(0..=u16::MAX)
    }

    pub(crate) fn has_venue(&self) -> bool {
        self.circuit.is_some() || self.grand_prix.is_some()
    }

    pub(crate) fn is_whole_seasons(&self) -> bool {
        !self.has_venue() && self.team.is_none() && self.engine.is_none()
    }

    /// The same races, whoever took part.
    pub(crate) fn for_any_car(&self) -> Self {
        Self { team: None, engine: None, ..self.clone() }
    }

    /// " for McLaren in the British Grand Prix at Aintree", or as much of that as applies.
    pub(crate) fn place(&self) -> String {
        let engine = self.engine.as_ref().map(|engine| format!("{engine} engines"));
        let parts =
            [(" for ", &self.team), (" with ", &engine), (" in the ", &self.grand_prix), (" at ", &self.circuit)];
        parts.into_iter().filter_map(|(word, name)| Some([word, name.as_ref()?].concat())).collect()
    }

    /// Narrows it by a `circuit` and a `grand_prix` argument. Either may name the other kind.
    pub(crate) fn at(
        mut self,
        venues: &[Venue],
        [circuit, grand_prix]: [Option<&str>; 2],
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        for (asked, kind) in [(circuit, VenueKind::Circuit), (grand_prix, VenueKind::GrandPrix)] {
            let Some(asked) = asked else { continue };
            let venue = venue_named(venues, asked, kind, notes)?;
            let slot = if venue.kind == VenueKind::Circuit { &mut self.circuit } else { &mut self.grand_prix };
            if let Some(other) = slot.replace(venue.name.clone()).filter(|other| *other != venue.name) {
                return Err(Error::caller(format!("No race is both {other} and {}. Name one.", venue.name)));
            }
        }
        Ok(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VenueKind {
    Circuit,
    GrandPrix,
}

#[derive(Debug)]
pub(crate) struct Venue {
    pub kind: VenueKind,
    pub name: String,
    /// Every name that finds it.
    pub names: Vec<String>,
    pub races: usize,
}

impl Venue {
    /// `place` is what it is named for: "Great Britain".
    pub(crate) fn grand_prix(name: String, place: String, races: usize) -> Self {
        let country = places::country_names(&place).iter().map(ToString::to_string);
        Self { kind: VenueKind::GrandPrix, names: country.chain([name.clone(), place]).collect(), name, races }
    }

    fn describe(&self) -> String {
        format!("{} ({})", self.name, text::count(self.races, "race"))
    }
}

/// The venue of the `expected` kind, unless the name is plainly the other kind's.
pub(crate) fn venue_named<'a>(
    venues: &'a [Venue],
    asked: &str,
    expected: VenueKind,
    notes: &mut Vec<String>,
) -> Result<&'a Venue> {
    let says_grand_prix = text::words(asked).iter().any(|word| matches!(word.as_str(), "prix" | "grandprix" | "gp"));
    let preferred = if says_grand_prix { VenueKind::GrandPrix } else { expected };
    let fitting = |kind| {
        let of_kind = venues.iter().filter(|venue| venue.kind == kind);
        names::best_fits(asked, of_kind, |venue| venue.names.iter().map(String::as_str).collect())
    };
    // A country with several circuits fits them all, and one Grand Prix.
    let fits = [VenueKind::Circuit, VenueKind::GrandPrix].into_iter().filter_map(fitting);
    let Some((fit, mut found)) = fits.min_by_key(|(fit, found)| (*fit, found.len() > 1, found[0].kind != preferred))
    else {
        let near = text::near_misses(asked, venues.iter().flat_map(|venue| &venue.names).map(String::as_str));
        let hint = if near.is_empty() {
            "Give its name, city or country".to_owned()
        } else {
            format!("Nearest: {}", near.join(", "))
        };
        return Err(Error::caller(format!("No circuit or Grand Prix is called {asked:?}. {hint}.")));
    };
    found.sort_by_key(|venue| Reverse(venue.races));
    let (venue, others) = (found[0], &found[1..]);
    let listed = |venues: &[&Venue]| venues.iter().map(|venue| venue.describe()).collect::<Vec<_>>().join("; ");
    let reading = format!("{asked:?} was read as {}.", venue.describe());
    match others.first() {
        Some(next) if !names::plainly_more(venue.races, next.races) => {
            return Err(Error::caller(format!("{asked:?} fits several: {}. Name one.", listed(&found))));
        }
        Some(_) => notes.push(format!("{reading} It also fits: {}.", listed(others))),
        None if fit >= Fit::Prefixes || (venue.kind != preferred && !names::same(asked, &venue.name)) => {
            notes.push(reading);
        }
        None => {}
    }
    Ok(venue)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(circuit: Option<&str>, grand_prix: Option<&str>) -> String {
        let circuits = [
            ("Montjuïc", "Barcelona", 4),
            ("Catalunya", "Barcelona", 36),
            ("Jarama", "Madrid", 9),
            ("Madring", "Madrid", 3),
        ];
        let circuits = circuits.map(|(name, city, races)| Venue {
            kind: VenueKind::Circuit,
            name: name.into(),
            names: [name, city, "Spain", "Spanish"].map(String::from).into(),
            races,
        });
        let events =
            [("Spanish Grand Prix", "Spain", 55), ("Barcelona-Catalunya Grand Prix", "Barcelona-Catalunya", 1)]
                .map(|(name, place, races)| Venue::grand_prix(name.into(), place.into(), races));
        let venues: Vec<_> = circuits.into_iter().chain(events).collect();
        let scope = Scope::all_time().at(&venues, [circuit, grand_prix], &mut Vec::new());
        scope.map_or_else(|error| error.to_string(), |scope| scope.place())
    }

    #[test]
    fn either_argument_takes_either_kind() {
        for asked in ["Spanish GP", "spain", "España"] {
            assert_eq!(place(Some(asked), None), " in the Spanish Grand Prix");
        }
        assert_eq!(place(None, Some("Jarama")), " at Jarama");
        assert_eq!(place(Some("montjuic"), Some("Spain")), " in the Spanish Grand Prix at Montjuïc");
        assert!(place(Some("Montjuic"), Some("Jarama")).starts_with("No race is both"));
    }

    #[test]
    fn a_city_is_its_main_circuit_if_it_has_one() {
        assert_eq!(place(Some("Barcelona"), None), " at Catalunya");
        assert!(place(Some("Madrid"), None).contains("Jarama (9 races); Madring (3 races)"));
    }
}
