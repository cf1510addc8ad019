//! Which of Jolpica's rounds or circuits a name means.

use mcp_common::{Error, Result, text};

use super::wire::{Circuit, Race};
use crate::model::names::{self, Fit};
use crate::model::places;

impl Circuit {
    fn own_names(&self) -> Vec<&str> {
        let own = [self.name.as_str(), self.id.as_str()].into_iter().chain(self.location.locality.as_deref());
        own.chain(places::circuit_names_by_id(&self.id)).collect()
    }

    fn country_names(&self) -> Vec<&str> {
        let Some(country) = self.location.country.as_deref() else { return Vec::new() };
        [&[country], places::country_names_by_name(country).as_slice()].concat()
    }

    /// The most exact that is on record.
    fn place(&self) -> &str {
        self.location.locality.as_ref().or(self.location.country.as_ref()).unwrap_or(&self.id)
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        [self.own_names(), self.country_names()].concat()
    }
}

/// The round of one season's calendar with this name, country, city or circuit.
/// A country with several means the one that bears its name.
pub(crate) fn race_named<'a>(season: &'a [Race], name: &str, notes: &mut Vec<String>) -> Result<&'a Race> {
    let Some(year) = season.first().map(|race| race.year) else {
        return Err(Error::caller("Jolpica has no calendar for that year."));
    };
    let names = |race: &'a Race| [vec![race.name.as_str()], race.circuit.names()].concat();
    let Some((fit, found)) = names::best_fits(name, season, names) else {
        let listed: Vec<_> = season.iter().map(|race| race.name.trim_end_matches(" Grand Prix")).collect();
        let listed = listed.join(", ");
        return Err(Error::caller(format!("No Grand Prix held in {year} is called {name:?}. There are: {listed}.")));
    };
    let describe = |race: &Race| format!("the {} ({}, round {})", race.name, race.circuit.place(), race.round);
    let bears_the_name = |race: &&Race| {
        let countries = race.circuit.country_names();
        let own = countries.iter().any(|country| names::same(country, &race.name));
        let one_country = found.iter().all(|each| each.circuit.location.country == race.circuit.location.country);
        names::same(name, &race.name)
            || (own && one_country && names::best_fits(name, [&race.circuit], Circuit::country_names).is_some())
    };
    let meant = if let [only] = found[..] { Some(only) } else { found.iter().copied().find(bears_the_name) };
    let Some(race) = meant else {
        let listed = found.into_iter().map(describe).collect::<Vec<_>>().join("; ");
        return Err(Error::caller(format!("{name:?} fits several events of {year}: {listed}. Name one.")));
    };
    let others: Vec<_> = found.into_iter().filter(|other| other.round != race.round).map(describe).collect();
    if !others.is_empty() {
        notes.push(format!("{name:?} was read as {}. It also fits {}.", describe(race), text::list(others)));
    } else if fit >= Fit::Prefixes {
        notes.push(format!("{name:?} was read as {}.", describe(race)));
    }
    Ok(race)
}

/// The circuit with this name, city or country. `circuits` may repeat one.
pub(crate) fn circuit_named<'a>(
    circuits: impl IntoIterator<Item = &'a Circuit>,
    name: &str,
    notes: &mut Vec<String>,
) -> Result<&'a Circuit> {
    let mut circuits: Vec<_> = circuits.into_iter().collect();
    circuits.sort_by_key(|circuit| &circuit.id);
    circuits.dedup_by_key(|circuit| &circuit.id);
    let describe = |circuit: &Circuit| format!("{} ({})", circuit.name, circuit.place());
    match names::best_fits(name, circuits, Circuit::names) {
        Some((fit, found)) if found.len() == 1 => {
            if fit >= Fit::Prefixes {
                notes.push(format!("{name:?} was read as {}.", describe(found[0])));
            }
            Ok(found[0])
        }
        Some((_, found)) => {
            let listed = found.into_iter().map(describe).collect::<Vec<_>>().join("; ");
            Err(Error::caller(format!("{name:?} fits several circuits: {listed}. Name one.")))
        }
        None => Err(Error::caller(format!("No circuit is called {name:?}. Give its name, city or country."))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::jolpica::wire::Location;

    #[test]
    fn barcelona_is_also_the_circuit_outside_it() {
        let circuits =
            [("montjuic", "Montjuïc", "Barcelona"), ("catalunya", "Circuit de Barcelona-Catalunya", "Montmeló")].map(
                |(id, name, locality)| Circuit {
                    id: id.into(),
                    name: name.into(),
                    location: Location { locality: Some(locality.into()), country: Some("Spain".into()) },
                },
            );
        let refusal = circuit_named(&circuits, "Barcelona", &mut Vec::new()).unwrap_err().to_string();
        assert!(refusal.contains("Montjuïc") && refusal.contains("Catalunya"), "{refusal}");
    }
}
