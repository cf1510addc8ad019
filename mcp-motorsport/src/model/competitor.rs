//! A driver or a constructor, as the subject of a career or one side of a head-to-head.

use super::names;
use super::race::{Constructor, Driver, Finish, Qualifier};
use super::standings::Championship;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Competitor {
    pub kind: Championship,
    /// No other of its kind has it.
    pub name: String,
}

/// A driver or a constructor that a name may mean.
#[derive(Debug)]
pub(crate) struct Candidate {
    pub name: String,
    /// The one in a passport, or the team's official one.
    pub full_name: String,
    /// A driver's.
    pub surname: Option<String>,
    pub code: Option<String>,
    /// The first and last seasons. `None` for one who only ever took part in practice.
    pub years: Option<(u16, u16)>,
    pub starts: usize,
    pub podiums: usize,
    pub wins: usize,
    pub titles: usize,
}

impl Candidate {
    /// How well known they are, for choosing among namesakes.
    pub(crate) fn renown(&self) -> usize {
        self.starts + 10 * self.podiums + 30 * self.wins + 300 * self.titles
    }

    /// Whether the spans of two careers overlap.
    pub(crate) fn is_contemporary_of(&self, other: &Self) -> bool {
        self.years.zip(other.years).is_some_and(|(own, other)| own.0 <= other.1 && other.0 <= own.1)
    }
}

/// The words that tell one team from another: "red bull" for Red Bull Racing.
pub(crate) fn bare_team_name(name: &str) -> String {
    let is_telling = |word: &String| !matches!(word.as_str(), "team" | "racing" | "scuderia" | "amg");
    names::words(name).into_iter().filter(is_telling).collect::<Vec<_>>().join(" ")
}

impl From<&Driver> for Competitor {
    fn from(driver: &Driver) -> Self {
        Self { kind: Championship::Drivers, name: driver.id.clone() }
    }
}

impl Competitor {
    fn is(&self, driver: &Driver, constructor: &Constructor) -> bool {
        self.name == *if self.kind == Championship::Drivers { &driver.id } else { &constructor.name }
    }

    pub(crate) fn ran(&self, finish: &Finish) -> bool {
        self.is(&finish.driver, &finish.constructor)
    }

    pub(crate) fn qualified(&self, qualifier: &Qualifier) -> bool {
        self.is(&qualifier.driver, &qualifier.constructor)
    }
}
