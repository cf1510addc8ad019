//! Finds who is meant, and reads their seasons, milestones and head-to-heads from the database.

use mcp_common::{Error, Result};

use super::duels::{self, Duels};
use super::head_to_head::{self, Pairing};
use crate::analysis::sessions;
use crate::model::competitor::Competitor;
use crate::model::scope::Scope;
use crate::model::standings::Championship;
use crate::model::tally::{Feat, Milestone, SeasonTally, Tally};
use crate::sources::f1db::{Cars, Database};
use crate::tools::history::resolve::{self, Entrants};

pub(super) struct Question {
    pub kind: Championship,
    pub name: String,
    /// Of a driver.
    pub team: Option<String>,
    pub year: Option<u16>,
    pub other: Option<String>,
    pub circuit: Option<String>,
}

pub(super) struct Facts {
    pub subject: Competitor,
    pub scope: Scope,
    pub year: Option<u16>,
    /// With an opponent, only the seasons that they shared.
    pub seasons: Vec<SeasonTally>,
    pub other_seasons: Vec<SeasonTally>,
    /// The races of each start, win, podium and pole, after that noun, the starts first. An opponent leaves them out.
    pub feats: Vec<(&'static str, Vec<Milestone>)>,
    /// The races that they entered, and those of their best finish.
    pub entries: Vec<Milestone>,
    pub best_finishes: Vec<Milestone>,
    pub duels: Duels,
    /// Each name that a team has had, with its years.
    pub lineage: Vec<String>,
    /// The season that still has rounds to come.
    pub running_year: Option<u16>,
    pub notes: Vec<String>,
}

pub(super) fn facts(database: &Database, question: &Question) -> Result<Facts> {
    let &Question { kind, year, .. } = question;
    if let Some(year) = year.filter(|&year| year > database.latest.year) {
        let latest = database.latest.title();
        return Err(Error::caller(format!("No race of {year} is on record: results go up to the {latest}.")));
    }
    let mut notes = Vec::new();
    let mut scope = year.map_or_else(Scope::all_time, |year| Scope::of_years(year..=year));
    let entrants = Entrants::new(database, kind, year)?;
    let opponent = question.other.as_deref().filter(|other| !sessions::means_teammate(other));
    let (subject, other) = match opponent {
        Some(other) => entrants.pair([&question.name, other], &mut notes).map(|[one, other]| (one, Some(other)))?,
        None => (entrants.with_engine(&question.name, &mut scope, &mut notes)?, None),
    };
    if let Some(team) = &question.team {
        let teams = Entrants::new(database, Championship::Constructors, year)?;
        scope.team = Some(teams.with_engine(team, &mut scope, &mut notes)?.name);
    }
    let scope = resolve::venue(database, scope, [question.circuit.as_deref(), None], &mut notes)?;

    let mut seasons = database.seasons(kind, Some(&subject.name), &scope)?;
    let mut other_seasons = Vec::new();
    if let Some(other) = &other {
        other_seasons = database.seasons(kind, Some(&other.name), &scope)?;
        seasons.retain(|own| other_seasons.iter().any(|theirs| theirs.year == own.year));
        other_seasons.retain(|theirs| seasons.iter().any(|own| own.year == theirs.year));
        if seasons.is_empty() {
            let (one, other, place) = (&subject.name, &other.name, scope.place());
            return Err(Error::caller(format!(
                "{one} and {other} shared no season{place}. Ask for each one's career."
            )));
        }
    }
    let feats = |feat| if other.is_some() { Ok(Vec::new()) } else { database.feats(&subject, &scope, feat) };
    let milestones =
        [("start", Feat::Start), ("win", Feat::Finish(1)), ("podium", Feat::Finish(3)), ("pole", Feat::Pole)];
    let wants_duels = year.is_some() || question.other.is_some();
    Ok(Facts {
        feats: milestones.into_iter().map(|(noun, feat)| Ok((noun, feats(feat)?))).collect::<Result<_>>()?,
        entries: feats(Feat::Entry)?,
        best_finishes: Tally::sum(&seasons).best_finish.map_or(Ok(Vec::new()), |best| feats(Feat::Finish(best)))?,
        duels: if wants_duels {
            compare(database, &subject, other.clone(), &scope, &seasons, year)?
        } else {
            Duels::default()
        },
        lineage: if kind == Championship::Constructors && year.is_none() {
            database.lineage(&subject.name)?
        } else {
            Vec::new()
        },
        running_year: database.upcoming.first().map(|next| next.year),
        subject,
        scope,
        year,
        seasons,
        other_seasons,
        notes,
    })
}

fn compare(
    database: &Database,
    subject: &Competitor,
    other: Option<Competitor>,
    scope: &Scope,
    seasons: &[SeasonTally],
    year: Option<u16>,
) -> Result<Duels> {
    let cars = match (&other, subject.kind) {
        _ if year.is_some() => Cars::All,
        (Some(other), _) => Cars::Of(subject, other),
        (None, Championship::Drivers) => Cars::TeamOf(subject),
        (None, Championship::Constructors) => {
            return Err(Error::caller("A constructor has no teammate. Give `year`, or name a team in `other`."));
        }
    };
    let Some((first, last)) = seasons.first().zip(seasons.last()) else { return Ok(Duels::default()) };
    let mut races = database.races(&Scope { years: first.year..=last.year, ..scope.clone() }, cars)?;
    races.retain(|race| seasons.iter().any(|season| season.year == race.year));
    if let Some(team) = &scope.team {
        for race in &mut races {
            race.results.retain(|finish| finish.constructor.name == *team);
        }
    }
    let rounds = head_to_head::rounds(&races);
    let Some(other) = other else {
        let own = races.iter().flat_map(|race| &race.results).filter(|finish| subject.ran(finish));
        let side = head_to_head::most_frequent_drivers(own).into_iter().next().unwrap_or_else(|| subject.clone());
        return Ok(duels::duels(&side, &rounds, &head_to_head::teammates(&rounds, &side), year.is_some()));
    };
    let as_teammates = Pairing::as_teammates(&rounds, subject, other.clone());
    let overall = Pairing { other, rounds: rounds.clone(), teams: Vec::new() };
    let pairings = match as_teammates.rounds.len() {
        together if together == rounds.len() => vec![as_teammates],
        1.. if year.is_none() => vec![as_teammates, overall],
        _ => vec![overall],
    };
    Ok(duels::duels(subject, &rounds, &pairings, year.is_some()))
}
