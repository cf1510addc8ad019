//! The answer of `get_career`.

use mcp_common::{Answer, Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::duels::{HeadToHeadRow, RoundRow};
use super::load::Facts;
use crate::model::standings::{Championship, in_points};
use crate::model::tally::{Milestone, SeasonTally, Tally};

#[derive(Serialize, JsonSchema)]
pub(super) struct Career {
    name: String,
    starts: usize,
    wins: usize,
    podiums: usize,
    poles: usize,
    /// Left out for one circuit or engine.
    titles: Option<usize>,
    entries: usize,
    fastest_laps: usize,
    retirements: usize,
    /// Scored in Grands Prix and sprints.
    points: f64,
    milestones: Table<MilestoneRow>,
    seasons: Table<SeasonRow>,
    other_seasons: Table<SeasonRow>,
    head_to_head: Table<HeadToHeadRow>,
    rounds: Table<RoundRow>,
}

#[derive(Serialize, JsonSchema)]
struct MilestoneRow {
    milestone: String,
    race: String,
    date: Option<String>,
    /// A driver's team, or a team's driver.
    with: String,
    /// Which of their starts it was.
    start_no: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct SeasonRow {
    year: u16,
    team: Option<String>,
    starts: usize,
    wins: usize,
    podiums: usize,
    poles: usize,
    /// Drivers only: before 1979 a constructor did not score with every car.
    race_points: Option<f64>,
    best_finish: Option<u32>,
    /// Null while the title is open.
    champion: Option<bool>,
    championship_position: Option<u32>,
    championship_points: Option<f64>,
}

/// More races with the best finish than this are counted, not named.
const MOST_NAMED: usize = 3;
/// The last season in which drivers shared a car.
const LAST_SHARED_DRIVE: u16 = 1964;

pub(super) fn answer(facts: Facts) -> Answer<Career> {
    let total = Tally::sum(&facts.seasons);
    let has_titles = !facts.scope.has_venue() && facts.scope.engine.is_none();
    let titles = has_titles.then(|| title_years(&facts.seasons));
    let mut summary = match (facts.year, facts.other_seasons.first()) {
        (Some(year), _) => {
            let standing = facts.seasons.first().filter(|_| has_titles).and_then(|season| standing(&facts, season));
            vec![format!(
                "{} in {year}{}: {}{}.",
                facts.subject.name,
                facts.scope.place(),
                totals(&total),
                standing.unwrap_or_default()
            )]
        }
        (None, None) => whole_career(&facts, &total, titles.as_deref()),
        (None, Some(_)) => Vec::new(),
    };
    // A comparison that was asked for comes before the lesser facts of one career.
    let at = summary.len().min(1);
    summary.splice(at..at, facts.duels.sentences.iter().cloned());
    if let (None, Some(other)) = (facts.year, facts.other_seasons.first()) {
        let (place, seasons) = (facts.scope.place(), text::count(facts.seasons.len(), "season"));
        let won = titles
            .as_ref()
            .map(|own| format!(", with {}–{} in titles", own.len(), title_years(&facts.other_seasons).len()));
        summary.push(format!(
            "{} and {} shared {seasons}{place}{}.",
            facts.subject.name,
            other.name,
            won.unwrap_or_default()
        ));
    }
    let notes = caveats(&facts, &total);
    let rows = |seasons: &[SeasonTally]| seasons.iter().map(|season| season_row(&facts, season)).collect();
    let career = Career {
        starts: total.starts,
        wins: total.wins,
        podiums: total.podiums,
        poles: total.poles,
        titles: titles.map(|years| years.len()),
        entries: total.entries,
        fastest_laps: total.fastest_laps,
        retirements: total.retirements,
        points: number::decimals(total.points(), 2),
        milestones: if facts.year.is_none() { milestones(&facts) } else { Table::default() },
        seasons: rows(&facts.seasons),
        other_seasons: rows(&facts.other_seasons),
        name: facts.subject.name,
        head_to_head: facts.duels.head_to_head,
        rounds: facts.duels.rounds,
    };
    Answer::told(summary, career).notes(facts.notes).notes(notes).notes(facts.duels.notes)
}

fn title_years(seasons: &[SeasonTally]) -> Vec<u16> {
    seasons.iter().filter(|season| season.place.is_champion).map(|season| season.year).collect()
}

fn season_row(facts: &Facts, SeasonTally { year, teams, tally, place, .. }: &SeasonTally) -> SeasonRow {
    SeasonRow {
        year: *year,
        team: teams.as_ref().map(|teams| text::list(teams.split(','))),
        starts: tally.starts,
        wins: tally.wins,
        podiums: tally.podiums,
        poles: tally.poles,
        race_points: (facts.subject.kind == Championship::Drivers).then_some(tally.race_points),
        best_finish: tally.best_finish,
        champion: (place.is_champion || facts.running_year != Some(*year)).then_some(place.is_champion),
        championship_position: place.position,
        championship_points: place.points,
    }
}

fn milestones(facts: &Facts) -> Table<MilestoneRow> {
    let (mut rows, starts) = (Table::default(), facts.feats.first().map_or(&[][..], |(_, starts)| starts));
    for (noun, races) in &facts.feats {
        let ends = match &races[..] {
            [] => Vec::new(),
            [only] => vec![("only", only)],
            [first, .., last] => vec![("first", first), ("last", last)],
        };
        rows.extend(ends.into_iter().map(|(which, Milestone { race, date, with })| MilestoneRow {
            milestone: format!("{which} {noun}"),
            race: race.clone(),
            date: date.map(|date| date.to_string()),
            with: with.clone(),
            start_no: starts.iter().position(|start| start.race == *race).map(|index| index + 1),
        }));
    }
    rows
}

fn totals(tally: &Tally) -> String {
    let counts = [(tally.starts, "start"), (tally.wins, "win"), (tally.podiums, "podium"), (tally.poles, "pole")];
    text::list(counts.map(|(number, noun)| text::count(number, noun)))
}

fn whole_career(facts: &Facts, total: &Tally, titles: Option<&[u16]>) -> Vec<String> {
    let who = format!("{}{}", facts.subject.name, facts.scope.place());
    let Some((first, last)) = facts.entries.first().zip(facts.entries.last()) else {
        return vec![format!("{who}: no race entered.")];
    };
    let title = format!("{} title", facts.subject.kind.possessive());
    let titles = titles.map(|years| match years.len() {
        0 => format!("; no {title}"),
        number => format!("; {} ({})", text::count(number, &title), text::list(years)),
    });
    let best = match (total.best_finish, &facts.best_finishes[..]) {
        (Some(1), [first, .., last]) => Some(format!("First win: the {}; last win: the {}.", first.race, last.race)),
        (Some(best), races) if races.len() > MOST_NAMED => {
            Some(format!("Best finish: P{best} in {} races.", races.len()))
        }
        (Some(best), races) => {
            Some(format!("Best finish: P{best} in {}.", text::list(races.iter().map(|it| format!("the {}", it.race)))))
        }
        (None, _) => None,
    };
    let points = format!("Scored {}.", in_points(number::decimals(total.points(), 2)));
    let sentences = [
        Some(format!("{who}: {}{}.", totals(total), titles.unwrap_or_default())),
        best,
        Some(format!("Counted from the {} to the {}.", first.race, last.race)),
        (facts.subject.kind == Championship::Drivers).then_some(points),
    ];
    sentences.into_iter().flatten().collect()
}

fn standing(facts: &Facts, SeasonTally { year, place, .. }: &SeasonTally) -> Option<String> {
    let rank = match (place.sanction, place.position) {
        (Some(sanction), _) => format!("{} from the championship", sanction.name()),
        _ if place.is_champion => "champion".to_owned(),
        (None, Some(position)) if facts.running_year == Some(*year) => {
            format!("P{position} in the championship so far")
        }
        (None, Some(position)) => format!("P{position} in the championship"),
        (None, None) => "not classified in the championship".to_owned(),
    };
    Some(format!("; {rank} with {}", in_points(place.points?)))
}

fn caveats(facts: &Facts, total: &Tally) -> Vec<String> {
    let (kind, first_year) = (facts.subject.kind, facts.seasons.first().map_or(u16::MAX, |season| season.year));
    let counted: f64 = facts.seasons.iter().filter_map(|season| season.place.points).sum();
    let differs = |other: f64| (counted - other).abs() > 0.1;
    let is_whole = facts.scope.is_whole_seasons();
    let unstarted = total.entries - total.starts;
    let notes = [
        (facts.lineage.len() > 1).then(|| {
            format!("The same team raced as {}. Only {} is counted.", text::list(&facts.lineage), facts.subject.name)
        }),
        (unstarted > 0 && facts.other_seasons.is_empty())
            .then(|| format!("Not among the starts: {} entered but not started.", text::count(unstarted, "race"))),
        (total.sprint_points > 0.0)
            .then(|| "Sprints count only towards points, and not towards race_points.".to_owned()),
        (is_whole && facts.year.is_none() && facts.other_seasons.is_empty() && differs(total.points())).then(|| {
            format!(
                "Of the {} scored, dropped scores and penalties left {} in the championships.",
                number::decimals(total.points(), 2),
                in_points(number::decimals(counted, 2))
            )
        }),
        (!is_whole).then(|| "The championship columns are for the whole season.".to_owned()),
        (first_year < kind.first_year())
            .then(|| format!("Constructors have points and titles from {}.", kind.first_year())),
        (first_year <= LAST_SHARED_DRIVE)
            .then(|| "A shared car's result counts for each of its drivers, and a race counts once.".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}
