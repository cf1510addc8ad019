//! Who drove in a session. Numbers and teammates change, so each session has its own list.

use mcp_common::chart::Colour;
use mcp_common::{Error, Result};

use crate::model::names::{self, Fit};
use crate::sources::openf1::DriverRow;

/// Surnames as OpenF1 spells them, as their owners do, and what else those drivers go by.
const KNOWN_AS: &[(&str, &str, &[&str])] = &[
    ("Alonso", "Alonso", &["Nando"]),
    ("Antonelli", "Antonelli", &["Andrea Kimi Antonelli"]),
    ("Bearman", "Bearman", &["Ollie"]),
    ("Bortoleto", "Bortoleto", &["Gabi"]),
    ("De Vries", "De Vries", &["DeVries"]),
    ("Hulkenberg", "Hülkenberg", &["Huelkenberg", "Hulk"]),
    ("Magnussen", "Magnussen", &["K-Mag"]),
    ("Perez", "Pérez", &["Checo"]),
    ("Ricciardo", "Ricciardo", &["Danny Ric"]),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Driver {
    pub number: u32,
    /// "Car 7" when the feed has no name.
    pub surname: String,
    pub full_name: Option<String>,
    pub code: Option<String>,
    pub team: Option<String>,
    pub colour: Option<Colour>,
    pub(super) nicknames: &'static [&'static str],
}

impl Driver {
    fn new(row: &DriverRow) -> Self {
        let text =
            |field: &Option<String>| field.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from);
        let (full_name, code) = (text(&row.full_name), text(&row.name_acronym));
        let plain_surname = text(&row.last_name).or_else(|| surname_in(full_name.as_deref()?));
        let known = KNOWN_AS.iter().find(|known| Some(known.0) == plain_surname.as_deref());
        let surname = known.map(|known| known.1.to_owned()).or(plain_surname);
        Self {
            number: row.driver_number,
            full_name: match (text(&row.first_name), &surname) {
                (Some(first), Some(last)) => Some(format!("{first} {last}")),
                _ => full_name.or_else(|| surname.clone()),
            },
            surname: surname.or_else(|| code.clone()).unwrap_or_else(|| format!("Car {}", row.driver_number)),
            code,
            team: text(&row.team_name),
            colour: row.team_colour.as_deref().and_then(Colour::from_hex),
            nicknames: known.map_or(&[], |known| known.2),
        }
    }

    fn names(&self) -> Vec<&str> {
        let surname = self.full_name.as_ref().map(|_| &self.surname);
        let own = [self.full_name.as_ref(), surname, self.code.as_ref()].into_iter().flatten();
        own.map(String::as_str).chain(self.nicknames.iter().copied()).collect()
    }

    fn listed(&self) -> String {
        match &self.full_name {
            Some(name) => format!("{name} ({})", self.number),
            None => format!("car {}", self.number),
        }
    }
}

/// `full_name` has the surname in capitals, whichever end it is at.
fn surname_in(full_name: &str) -> Option<String> {
    let capitals = full_name.split_whitespace().filter(|word| !word.chars().any(char::is_lowercase));
    let words: Vec<String> =
        capitals.map(|word| word.chars().take(1).chain(word.to_lowercase().chars().skip(1)).collect()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// What else the driver with this surname, as its owner spells it, goes by.
pub(crate) fn nicknames(surname: &str) -> &'static [&'static str] {
    KNOWN_AS.iter().find(|known| known.1 == surname).map_or(&[], |known| known.2)
}

/// Whether `other` is the word "teammate" rather than a name.
pub(crate) fn means_teammate(other: &str) -> bool {
    names::words(other).concat().ends_with("teammate")
}

/// The drivers of one session, by number.
#[derive(Debug)]
pub(crate) struct Field(Vec<Driver>);

impl Field {
    pub(crate) fn new(rows: &[DriverRow]) -> Self {
        let mut drivers: Vec<_> = rows.iter().map(Driver::new).collect();
        drivers.sort_by_key(|driver| (driver.number, driver.full_name.is_none(), driver.team.is_none()));
        drivers.dedup_by_key(|driver| driver.number);
        let coloured: Vec<_> = drivers.iter().filter_map(|driver| driver.team.clone().zip(driver.colour)).collect();
        for driver in drivers.iter_mut().filter(|driver| driver.colour.is_none()) {
            driver.colour = coloured.iter().find(|(team, _)| Some(team) == driver.team.as_ref()).map(|team| team.1);
        }
        Self(drivers)
    }

    pub(crate) fn has(&self, car: u32) -> bool {
        self.driver(car).is_some()
    }

    pub(crate) fn driver(&self, car: u32) -> Option<&Driver> {
        self.0.iter().find(|driver| driver.number == car)
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|driver| driver.number)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.0.is_empty() || self.0.iter().any(|driver| driver.full_name.is_none() || driver.team.is_none())
    }

    /// Takes what is missing from the weekend's other sessions, where a number is the same driver. True if it found any.
    pub(crate) fn fill_from(&mut self, weekend: Self) -> bool {
        let before = self.0.clone();
        for driver in self.0.iter_mut().filter(|driver| driver.full_name.is_none() || driver.team.is_none()) {
            if let Some(known) =
                weekend.0.iter().find(|known| known.number == driver.number && known.full_name.is_some())
            {
                driver.clone_from(known);
            }
        }
        if self.0.is_empty() {
            *self = weekend;
        }
        self.0 != before
    }

    /// The driver with this name, code or number. `session` is its title, for messages.
    pub(crate) fn find(&self, asked: &str, session: &str, notes: &mut Vec<String>) -> Result<Driver> {
        let nameless = self.0.iter().all(|driver| driver.full_name.is_none());
        let not_here = |who: String| Error::caller(format!("{who} in the {session}. Its drivers: {}.", list(&self.0)));
        if let [word] = names::words(asked).as_slice()
            && let Ok(number) = word.parse::<u32>()
        {
            let unlisted =
                || self.0.is_empty().then(|| Driver::new(&DriverRow { driver_number: number, ..DriverRow::default() }));
            let listed = self.0.iter().find(|driver| driver.number == number).cloned();
            return listed.or_else(unlisted).ok_or_else(|| not_here(format!("There is no car {number}")));
        }
        let by_team = || names::best_fits(asked, &self.0, |driver| driver.team.as_deref().into_iter().collect());
        match names::best_fits(asked, &self.0, Driver::names).or_else(by_team) {
            Some((fit, found)) if found.len() == 1 => {
                if fit == Fit::Misspelt {
                    notes.push(format!("{asked:?} was read as {}.", found[0].listed()));
                }
                Ok(found[0].clone())
            }
            Some((_, found)) => Err(Error::caller(format!(
                "{asked:?} fits several drivers in the {session}: {}. Name one.",
                list(found)
            ))),
            None if nameless => Err(Error::caller(format!(
                "OpenF1 has no drivers' names for the {session}. Give the car number instead."
            ))),
            None => Err(not_here(format!("No driver is called {asked:?}"))),
        }
    }

    /// "Car 7" for a car that is not listed.
    pub(crate) fn surname(&self, car: u32) -> String {
        self.driver(car).map_or_else(|| format!("Car {car}"), |driver| driver.surname.clone())
    }

    pub(crate) fn teammates(&self, driver: &Driver) -> Vec<&Driver> {
        let same_team =
            |other: &&Driver| other.team.is_some() && other.team == driver.team && other.number != driver.number;
        self.0.iter().filter(same_team).collect()
    }

    pub(crate) fn teammate(&self, driver: &Driver, session: &str) -> Result<Driver> {
        let name = &driver.surname;
        match self.teammates(driver).as_slice() {
            [teammate] => Ok((*teammate).clone()),
            [] => Err(Error::caller(format!(
                "OpenF1 lists no teammate for {name} in the {session}. Name a driver in `other`."
            ))),
            several => Err(Error::caller(format!(
                "OpenF1 lists several teammates for {name} in the {session}: {}. Name one in `other`.",
                list(several.iter().copied())
            ))),
        }
    }
}

fn list<'a>(drivers: impl IntoIterator<Item = &'a Driver>) -> String {
    drivers.into_iter().map(Driver::listed).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field() -> Field {
        let row = |driver_number, full_name: &str, code: &str, team: &str| DriverRow {
            driver_number,
            full_name: Some(full_name.into()),
            name_acronym: Some(code.into()),
            team_name: Some(team.into()),
            ..DriverRow::default()
        };
        Field::new(&[
            row(4, "Lando NORRIS", "NOR", "Orange"),
            row(11, "Sergio PEREZ", "PER", "Orange"),
            row(18, "Lance STROLL", "STR", "Green"),
            row(21, "Nyck DE VRIES", "DEV", "Blue"),
            row(24, "ZHOU Guanyu", "ZHO", "Blue"),
        ])
    }

    fn find(field: &Field, asked: &str) -> Result<Driver, String> {
        field.find(asked, "race", &mut Vec::new()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_driver_is_a_name_a_code_or_a_number() {
        for asked in
            ["Pérez", "PEREZ", "per", "11", "#11", "car 11", "Sergio", "S. Perez", "Perez, Sergio", "Checo Pérez"]
        {
            assert_eq!(find(&field(), asked).unwrap().surname, "Pérez", "{asked}");
        }
        for (asked, surname) in
            [("de vries", "De Vries"), ("DeVries", "De Vries"), ("Guanyu Zhou", "Zhou"), ("Noris", "Norris")]
        {
            assert_eq!(find(&field(), asked).unwrap().surname, surname, "{asked}");
        }
    }

    #[test]
    fn an_unclear_or_absent_driver_is_refused_with_the_candidates() {
        assert!(find(&field(), "Lan").unwrap_err().contains("Lando NORRIS (4), Lance STROLL (18). Name one"));
        assert!(find(&field(), "Blue").unwrap_err().contains("several drivers"));
        assert!(find(&field(), "Chuck Norris").unwrap_err().contains("No driver is called"));
        assert!(find(&field(), "1").unwrap_err().contains("no car 1 "));
    }

    #[test]
    fn a_teammate_shares_a_known_team() {
        let field = field();
        assert_eq!(field.teammate(&find(&field, "NOR").unwrap(), "race").unwrap().number, 11);
        assert!(field.teammate(&find(&field, "STR").unwrap(), "race").is_err());
    }

    #[test]
    fn a_nameless_list_works_by_number_until_the_weekend_fills_it() {
        let mut nameless =
            Field::new(&[4, 11].map(|driver_number| DriverRow { driver_number, ..DriverRow::default() }));
        let car = find(&nameless, "4").unwrap();
        assert_eq!(car.surname, "Car 4");
        assert!(nameless.teammates(&car).is_empty());
        assert!(find(&nameless, "Norris").unwrap_err().contains("car number"));

        assert!(nameless.fill_from(field()));
        assert_eq!(find(&nameless, "Norris").unwrap().number, 4);
        assert!(find(&nameless, "Stroll").is_err());
    }
}
