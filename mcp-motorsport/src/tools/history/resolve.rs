//! Which driver, constructor or venue a name means, among all since 1950.

use std::cmp::Reverse;

use mcp_common::{Error, Result, text};

use crate::analysis::sessions::nicknames;
use crate::model::competitor::{Candidate, Competitor, bare_team_name};
use crate::model::names::{self, Fit};
use crate::model::scope::Scope;
use crate::model::standings::Championship;
use crate::sources::f1db::Database;

const MOST_LISTED: usize = 12;
const MOST_IN_A_NOTE: usize = 3;

/// Narrows a scope by a `circuit` and a `grand_prix` argument.
pub(super) fn venue(
    database: &Database,
    scope: Scope,
    asked: [Option<&str>; 2],
    notes: &mut Vec<String>,
) -> Result<Scope> {
    if asked == [None; 2] {
        return Ok(scope);
    }
    let scope = scope.at(&database.venues()?, asked, notes)?;
    // The Brazilian Grand Prix became the São Paulo Grand Prix.
    let others = database.also_held(&scope)?;
    if !others.is_empty() {
        let others = others.iter().map(|(name, races)| format!("the {name} ({})", text::count(*races, "race")));
        notes.push(format!("Not counted, though held at the same circuit: {}.", text::list(others)));
    }
    Ok(scope)
}

/// The drivers or the constructors, of all time or of one season.
pub(super) struct Entrants<'a> {
    database: &'a Database,
    kind: Championship,
    year: Option<u16>,
    pub all: Vec<Candidate>,
}

impl<'a> Entrants<'a> {
    pub(super) fn new(database: &'a Database, kind: Championship, year: Option<u16>) -> Result<Self> {
        Ok(Self { database, kind, year, all: database.candidates(kind, year)? })
    }

    pub(super) fn one(&self, asked: &str, notes: &mut Vec<String>) -> Result<&Candidate> {
        self.among(&self.all.iter().collect::<Vec<_>>(), asked, notes)
    }

    /// Also reads "Lotus-Climax" as a constructor and an engine, to which it narrows the scope.
    pub(super) fn with_engine(&self, asked: &str, scope: &mut Scope, notes: &mut Vec<String>) -> Result<Competitor> {
        let unknown = match self.one(asked, notes) {
            Ok(found) => return Ok(self.competitor(found)),
            Err(error) => error,
        };
        if self.kind == Championship::Constructors
            && let Some((chassis, engine)) = asked.trim().rsplit_once(['-', ' '])
            && let Ok(found) = self.one(chassis, notes)
            && let Some(engine) =
                self.database.engines_of(&found.name)?.into_iter().find(|known| names::same(known, engine))
        {
            scope.engine = Some(engine);
            return Ok(self.competitor(found));
        }
        Err(unknown)
    }

    /// Two rivals. A shared name is looked up among the other's contemporaries: Hamilton's Rosberg is Nico.
    pub(super) fn pair(&self, asked: [&str; 2], notes: &mut Vec<String>) -> Result<[Competitor; 2]> {
        let alone = asked.map(|name| self.one(name, &mut Vec::new()).ok());
        let mut find = |own: usize| {
            let rival = alone[1 - own];
            let is_rival =
                |any: &&Candidate| rival.is_some_and(|rival| rival.name != any.name && rival.is_contemporary_of(any));
            let contemporaries: Vec<_> = self.all.iter().filter(is_rival).collect();
            self.one(asked[own], notes)
                .or_else(|error| self.among(&contemporaries, asked[own], notes).map_err(|_| error))
        };
        let (one, other) = (find(0)?, find(1)?);
        if one.name == other.name {
            return Err(Error::caller(format!("`other` is {} too. Name someone else, or leave it out.", one.name)));
        }
        Ok([one, other].map(|found| self.competitor(found)))
    }

    fn competitor(&self, found: &Candidate) -> Competitor {
        Competitor { kind: self.kind, name: found.name.clone() }
    }

    fn among<'c>(&self, all: &[&'c Candidate], asked: &str, notes: &mut Vec<String>) -> Result<&'c Candidate> {
        let list = self.year.map_or_else(
            || format!("F1 {}s", self.kind.entrant()),
            |year| format!("{}s of {year}", self.kind.entrant()),
        );
        if let (Some(year), Championship::Drivers, Ok(number)) =
            (self.year, self.kind, asked.trim().trim_start_matches('#').parse())
        {
            let drivers = self.database.drivers_of_car(year, number)?;
            let only = all.iter().find(|any| drivers == [any.name.as_str()]).copied();
            return only
                .ok_or_else(|| Error::caller(format!("Car {number} was not one driver's in {year}. Give a name.")));
        }
        let fits =
            if self.kind == Championship::Drivers { drivers_fitting(all, asked) } else { teams_fitting(all, asked) };
        choose(fits.ok_or_else(|| nobody(all, asked, &list))?, asked, &list, notes)
    }
}

type Fits<'a> = (Fit, Vec<&'a Candidate>);

fn spelt<'a>(all: &[&'a Candidate], words: &[String]) -> Option<Fits<'a>> {
    let found: Vec<_> = all.iter().copied().filter(|any| text::words(&any.name) == words).collect();
    (!found.is_empty()).then_some((Fit::WholeName, found))
}

fn fitting<'a>(all: &[&'a Candidate], asked: &str, names: impl Fn(&'a Candidate) -> Vec<&'a str>) -> Option<Fits<'a>> {
    names::best_fits(asked, all.iter().copied(), names)
}

fn drivers_fitting<'a>(all: &[&'a Candidate], asked: &str) -> Option<Fits<'a>> {
    let typed = text::words(asked);
    // Codes are used again, so one that is typed as a code is its latest holder's.
    let holders = || all.iter().copied().filter(|any| any.years.is_some() && any.code.as_deref() == Some(asked.trim()));
    let by_code =
        || holders().max_by_key(|any| any.years.map(|(_, last)| last)).map(|latest| (Fit::WholeName, vec![latest]));
    // A surname fits no better than a first name, or "Lewis" would be Jackie Lewis.
    let usual = |any: &'a Candidate| {
        let nicknames = nicknames(any.surname.as_deref().unwrap_or_default()).iter().copied();
        nicknames.chain([any.name.as_str()]).collect()
    };
    let by_usual_name = || fitting(all, asked, usual);
    let by_any_name = || {
        fitting(all, asked, |any| {
            [&any.name, &any.full_name].into_iter().chain(&any.code).map(String::as_str).collect()
        })
    };
    let without_middle_names = || {
        let (_, found) = spelt(all, &[typed.first()?.clone(), typed.last()?.clone()])?;
        Some((Fit::Prefixes, found))
    };
    // The father's full name is also the son's, and "Jr" is no part of a match.
    let (fit, mut found) = spelt(all, &typed)
        .or_else(by_code)
        .or_else(|| by_usual_name().filter(|(fit, _)| *fit <= Fit::Words))
        .or_else(by_any_name)
        .or_else(without_middle_names)?;
    let is_junior = |name: &str| text::words(name).iter().any(|word| word == "jr");
    if is_junior(asked) && found.iter().any(|any| is_junior(&any.name)) {
        found.retain(|any| is_junior(&any.name));
    }
    Some((fit, found))
}

fn teams_fitting<'a>(all: &[&'a Candidate], asked: &str) -> Option<Fits<'a>> {
    let asked = if names::same(asked, "VCARB") { "Racing Bulls" } else { asked };
    // "Red Bull Racing" is Red Bull, and "Lotus" is any of three teams.
    let bared: Vec<_> = all.iter().map(|&any| (any, bare_team_name(&any.name))).collect();
    let by_bare_name = || {
        let (fit, found) = names::best_fits(&bare_team_name(asked), &bared, |(_, bare)| vec![bare.as_str()])?;
        Some((fit, found.into_iter().map(|(any, _)| *any).collect()))
    };
    spelt(all, &text::words(asked)).or_else(by_bare_name).or_else(|| fitting(all, asked, |any| vec![&any.full_name]))
}

fn describe(candidate: &Candidate) -> String {
    let years = match candidate.years {
        None => return format!("{} (practice only)", candidate.name),
        Some((first, last)) if first == last => first.to_string(),
        Some((first, last)) => format!("{first} to {last}"),
    };
    format!("{} ({years}, {})", candidate.name, text::count(candidate.starts, "start"))
}

/// The only one, or the one who is plainly the best known.
fn choose<'a>((fit, mut found): Fits<'a>, asked: &str, list: &str, notes: &mut Vec<String>) -> Result<&'a Candidate> {
    found.sort_by_key(|any| Reverse(any.renown()));
    let (first, others) = (found[0], &found[1..]);
    let reading = format!("{asked:?} was read as {}.", first.name);
    match others.first() {
        Some(next) if !names::plainly_more(first.renown(), next.renown()) => {
            let listed = text::some_of(found.iter().copied().map(describe), MOST_LISTED);
            return Err(Error::caller(format!("{asked:?} fits several {list}: {listed}. Give one of these names.")));
        }
        Some(_) => notes.push(format!(
            "{reading} It also fits {}.",
            text::some_of(others.iter().copied().map(describe), MOST_IN_A_NOTE)
        )),
        None if fit >= Fit::Prefixes => notes.push(reading),
        None => {}
    }
    Ok(first)
}

fn nobody(all: &[&Candidate], asked: &str, list: &str) -> Error {
    let last_word = text::words(asked).pop();
    let is_namesake =
        |any: &&&Candidate| any.surname.as_ref().is_some_and(|surname| text::words(surname).pop() == last_word);
    let mut near: Vec<_> = all.iter().filter(is_namesake).map(|any| any.name.as_str()).collect();
    if near.is_empty() {
        near = text::near_misses(
            asked,
            all.iter().flat_map(|any| [&any.name].into_iter().chain(&any.surname)).map(String::as_str),
        );
    }
    let hint = if near.is_empty() { "Give a name.".to_owned() } else { format!("Nearest: {}.", near.join(", ")) };
    Error::caller(format!("None of the {list} is called {asked:?}. {hint}"))
}
