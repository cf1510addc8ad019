//! What `search_legislation` is asked for, as a query and as a check on each hit.

use std::collections::BTreeMap;

use jiff::civil::{Date, date};
use mcp_common::text::{list, near_misses, truncate};
use mcp_common::{Error, Result};

use super::client::Query;
use super::grammar::{Expression, Terms};
use super::hit::Hit;
use crate::model::law_names::{KnownLaw, Rank};
use crate::model::places::Region;
use crate::model::words::{is_stop_word, same_word, spelt_out, words};

/// Bounds for an open end of a range. The oldest consolidated norms are of the 19th century.
const ALL_TIME: (Date, Date) = (date(1800, 1, 1), date(2099, 12, 31));
const SUBJECTS_SHOWN: usize = 15;

#[derive(Default)]
pub(crate) struct Filters {
    pub(crate) terms: Option<Terms>,
    /// The law that the query is a usual name of, though its title may lack those words.
    pub(crate) named: Option<&'static KnownLaw>,
    pub(crate) in_text: bool,
    pub(crate) ranks: Vec<&'static Rank>,
    pub(crate) scope: Option<Scope>,
    pub(crate) subject: Option<Subject>,
    pub(crate) from: Option<Date>,
    pub(crate) to: Option<Date>,
    pub(crate) in_force: Option<bool>,
}

#[derive(Clone, Copy)]
pub(crate) enum Scope {
    State,
    Regions,
    Region(&'static Region),
}

pub(crate) struct Subject {
    code: String,
    name: String,
}

impl Filters {
    pub(crate) fn query(&self) -> Result<Query> {
        if let Some((from, to)) = self.from.zip(self.to).filter(|(from, to)| from > to) {
            return Err(Error::caller(format!("`date_from` ({from}) is after `date_to` ({to}).")));
        }
        if self.describe().is_empty() {
            return Err(Error::caller("Give a `query`, or a filter such as `subject`, `rank` or `date_from`."));
        }
        let fields = if self.in_text { &["titulo", "texto"][..] } else { &["titulo"] };
        let terms = self.terms.iter().flat_map(|terms| fields.iter().map(|field| terms.in_field(field)));
        let scope = self.scope.map(|scope| match scope {
            Scope::State => Expression::any_code("ambito", ["1"]),
            Scope::Regions => Expression::any_code("ambito", ["2"]),
            Scope::Region(region) => Expression::any_code("departamento", region.departments.iter().copied()),
        });
        let expression =
            Expression::any(terms.chain(self.named.map(|law| Expression::exactly("identificador", law.id))))
                .and(Expression::any_code("rango", self.ranks.iter().map(|rank| rank.code)))
                .and(scope.unwrap_or_default())
                .and(Expression::any_code("materia", self.subject.iter().map(|subject| subject.code.as_str())))
                .and(self.in_force.map(|wanted| Expression::flag("vigencia_agotada", !wanted)).unwrap_or_default());
        let is_dated = self.from.or(self.to).is_some();
        let published = is_dated.then(|| (self.from.unwrap_or(ALL_TIME.0), self.to.unwrap_or(ALL_TIME.1)));
        Ok(Query { expression, published, is_newest_first: true })
    }

    /// The service's filters leak, so each hit is checked again.
    pub(crate) fn admits(&self, hit: &Hit) -> bool {
        let is_in_scope = |scope| match scope {
            Scope::State => hit.is_of_the_state(),
            Scope::Regions => !hit.is_of_the_state(),
            Scope::Region(region) => hit.region() == Some(region),
        };
        let is_in_period = |day| self.from.is_none_or(|from| from <= day) && self.to.is_none_or(|to| day <= to);
        (self.ranks.is_empty() || self.ranks.iter().any(|rank| rank.code == hit.rank.code))
            && self.scope.is_none_or(is_in_scope)
            && hit.published().is_none_or(is_in_period)
            && self.in_force.is_none_or(|wanted| wanted != hit.has_ended())
    }

    /// The search as it was understood.
    pub(crate) fn describe(&self) -> String {
        let place = if self.in_text { "title or text" } else { "title" };
        let ranks: Vec<&str> = self.ranks.iter().map(|rank| rank.name).collect();
        let parts = [
            self.terms.as_ref().map(|terms| format!("{terms} in the {place}")),
            (!ranks.is_empty()).then(|| format!("rank {}", ranks.join(" or "))),
            self.scope.map(|scope| match scope {
                Scope::State => "of the State".to_owned(),
                Scope::Regions => "regional".to_owned(),
                Scope::Region(region) => format!("of {}", region.name),
            }),
            self.subject.as_ref().map(|subject| format!("subject \"{}\"", subject.name)),
            self.from.map(|day| format!("published from {day}")),
            self.to.map(|day| format!("published up to {day}")),
            self.in_force.map(|wanted| if wanted { "in force" } else { "no longer in force" }.to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

pub(crate) fn parse_ranks(text: &str) -> Result<Vec<&'static Rank>> {
    let mut ranks = Vec::new();
    for name in text.split(',').filter(|name| !name.trim().is_empty()) {
        let typed = words(name);
        let is_plural_of = |rank: &&Rank| has_same_words(&typed, &words(rank.name));
        let found = Rank::all().iter().find(is_plural_of).map_or_else(|| Rank::spelt(name), |rank| vec![rank]);
        if found.is_empty() {
            let valid = list(Rank::all().iter().map(|rank| rank.name));
            return Err(Error::caller(format!("`rank`: \"{}\" is none of {valid}.", name.trim())));
        }
        ranks.extend(found);
    }
    Ok(ranks)
}

impl Scope {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        match words(text).concat().as_str() {
            "state" | "estatal" | "estado" | "national" | "nacional" | "1" => Ok(Self::State),
            "regional" | "autonomico" | "autonomica" | "autonomous" | "2" => Ok(Self::Regions),
            _ => Region::named_in(text).map(Self::Region).ok_or_else(|| {
                Error::caller("`scope` is state, regional, or an autonomous community such as Cataluña.")
            }),
        }
    }
}

impl Subject {
    /// `subjects` is the BOE's list, from code to name.
    pub(crate) fn find(text: &str, subjects: &BTreeMap<String, String>) -> Result<Self> {
        let significant = |text: &str| words(text).into_iter().filter(|word| !is_stop_word(word)).collect::<Vec<_>>();
        let typed = significant(spelt_out(&words(text).concat()).unwrap_or(text));
        let holds_them = |name: &String| {
            let name = significant(name);
            !typed.is_empty() && typed.iter().all(|word| name.iter().any(|other| same_word(word, other)))
        };
        let mut alike: Vec<(&String, &String)> = subjects.iter().filter(|(_, name)| holds_them(name)).collect();
        alike.sort_by_key(|(_, name)| (significant(name) != typed, name.len()));
        let exact = alike.iter().copied().find(|(_, name)| has_same_words(&typed, &significant(name)));
        let only = alike.first().copied().filter(|_| alike.len() == 1);
        if let Some((code, name)) = subjects.get_key_value(text.trim()).or(exact).or(only) {
            return Ok(Self { code: code.clone(), name: name.clone() });
        }
        let mut names: Vec<&str> = alike.iter().take(SUBJECTS_SHOWN).map(|(_, name)| name.as_str()).collect();
        if names.is_empty() {
            names = near_misses(text, subjects.values().map(String::as_str));
        }
        let hint = if names.is_empty() { String::new() } else { format!(" The nearest: {}.", names.join("; ")) };
        Err(Error::caller(format!(
            "`subject`: \"{}\" is not one of the BOE's subjects.{hint} Or put the words in `query`.",
            truncate(text, 80)
        )))
    }
}

fn has_same_words(a: &[String], b: &[String]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_word(a, b))
}
