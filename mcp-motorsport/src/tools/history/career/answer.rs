//! The answer of `get_career`.

use std::collections::BTreeMap;

use mcp_common::{Answer, Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::head_to_head::{self, HeadToHead, Pairing, Round, Score};
use super::tally::{POLE_BASIS, Tally};
use crate::analysis::championship::Season;
use crate::model::competitor::Competitor;
use crate::model::millis::Millis;
use crate::model::race::{Finish, Outcome, Race};
use crate::model::standings::{Championship, Sanction, Standing, in_points};

#[derive(Serialize, JsonSchema)]
pub(super) struct Career {
    name: String,
    starts: usize,
    wins: usize,
    podiums: usize,
    poles: usize,
    /// Left out when a season's table could not be fetched.
    titles: Option<usize>,
    seasons: Table<SeasonRow>,
    head_to_head: Table<HeadToHeadRow>,
    rounds: Table<RoundRow>,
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
    champion: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct HeadToHeadRow {
    other: String,
    rounds: usize,
    qualifying_ahead: Option<usize>,
    qualifying_behind: Option<usize>,
    median_qualifying_gap_s: Option<f64>,
    grid_ahead: Option<usize>,
    grid_behind: Option<usize>,
    races_ahead: usize,
    races_behind: usize,
}

#[derive(Serialize, JsonSchema)]
struct RoundRow {
    round: u32,
    grand_prix: String,
    other: Option<String>,
    qualified: Option<u32>,
    other_qualified: Option<u32>,
    gap_s: Option<f64>,
    gap_phase: Option<String>,
    gap_to_pole_s: Option<f64>,
    grid: Option<u32>,
    other_grid: Option<u32>,
    /// The position, or DNF, NC (not classified), DSQ, DNS or DNQ.
    finish: String,
    other_finish: Option<String>,
}

const POINTS_BASIS: &str = "race_points leave out sprints, dropped scores and championship penalties, so they can differ \
    from the standings.";
/// More races with the best finish than this are counted, not named.
const MOST_NAMED: usize = 3;

/// The tables that were looked up, by year. `None` for one that could not be fetched.
pub(super) type Tables = BTreeMap<u16, Option<Season>>;

/// Whether they won a season's title, if that is known.
fn is_champion(subject: &Competitor, year: u16, tables: &Tables) -> Option<bool> {
    let Some(table) = tables.get(&year) else { return Some(false) };
    table.as_ref()?.champion().map(|champion| subject.ids.iter().any(|id| id == champion.id()))
}

fn totals(tally: &Tally) -> String {
    let counts = [(tally.starts, "start"), (tally.wins, "win"), (tally.podiums, "podium"), (tally.poles, "pole")];
    text::list(counts.map(|(number, noun)| text::count(number, noun)))
}

/// The figures, and the notes that go with them.
fn figures(subject: &Competitor, races: &[Race], tables: &Tables) -> (Career, Vec<String>) {
    let total = Tally::of(subject, races);
    let row = |(year, tally): (u16, Tally)| SeasonRow {
        year,
        team: (!tally.teams.is_empty()).then(|| text::list(&tally.teams)),
        starts: tally.starts,
        wins: tally.wins,
        podiums: tally.podiums,
        poles: tally.poles,
        race_points: (subject.kind == Championship::Drivers).then(|| number::decimals(tally.points, 2)),
        best_finish: tally.best_finish,
        champion: is_champion(subject, year, tables),
    };
    let seasons: Table<_> = Tally::by_season(subject, races).into_iter().map(row).collect();
    let unknown: Vec<_> = tables.iter().filter(|(_, table)| table.is_none()).map(|(year, _)| year).collect();
    let mut notes = vec![POLE_BASIS.to_owned()];
    notes.extend((subject.kind == Championship::Drivers).then(|| POINTS_BASIS.to_owned()));
    if !unknown.is_empty() {
        notes
            .push(format!("The standings of {} could not be fetched, so titles may be missing.", text::list(&unknown)));
    }
    if total.entries > total.starts {
        notes.push(format!(
            "Not counted: {} entered but not started.",
            text::count(total.entries - total.starts, "race")
        ));
    }
    let finishes = races.iter().flat_map(|race| &race.results);
    let unscored = finishes.filter(|finish| subject.ran(finish) && finish.points.is_none()).count();
    if unscored > 0 && subject.kind == Championship::Drivers {
        notes
            .push(format!("Jolpica has no points for {}, so race_points may be low.", text::count(unscored, "result")));
    }
    if seasons.first().is_some_and(|first| first.year <= 1964) {
        notes.push("A shared car's result counts for each of its drivers, and a race counts once.".to_owned());
    }
    let career = Career {
        name: subject.name.clone(),
        starts: total.starts,
        wins: total.wins,
        podiums: total.podiums,
        poles: total.poles,
        titles: unknown.is_empty().then(|| seasons.iter().filter(|row| row.champion == Some(true)).count()),
        seasons,
        head_to_head: Table::default(),
        rounds: Table::default(),
    };
    (career, notes)
}

pub(super) fn career(subject: &Competitor, races: &[Race], tables: &Tables) -> Answer<Career> {
    let (career, notes) = figures(subject, races, tables);
    let won: Vec<_> = career.seasons.iter().filter(|row| row.champion == Some(true)).map(|row| row.year).collect();
    let title = format!("{} title", subject.kind.possessive());
    let titles = match (won.len(), career.titles) {
        (0, Some(_)) => format!("no {title}"),
        (0, None) => "titles could not be checked".to_owned(),
        (number, Some(_)) => format!("{} ({})", text::count(number, &title), text::list(&won)),
        (number, None) => format!("at least {} ({})", text::count(number, &title), text::list(&won)),
    };
    let span = races.first().zip(races.last()).map(|(first, last)| (first.title(), last.title()));
    let span = span.map(|(first, last)| format!(" Counted from the {first} to the {last}.")).unwrap_or_default();
    let total = Tally::of(subject, races);
    let best = best_finish(subject, races, &total).unwrap_or_default();
    let points = match subject.kind {
        Championship::Drivers => format!(" Scored in Grands Prix: {}.", in_points(number::decimals(total.points, 2))),
        Championship::Constructors => String::new(),
    };
    let summary = format!("{}: {}; {titles}.{best}{points}{span}", subject.name, totals(&total));
    Answer::new(summary, career).notes(notes)
}

/// `None` for someone with many wins, whose count says it.
fn best_finish(subject: &Competitor, races: &[Race], total: &Tally) -> Option<String> {
    let best = total.best_finish.filter(|_| total.wins <= MOST_NAMED)?;
    let has_it = |race: &&Race| race.results.iter().any(|finish| subject.ran(finish) && finish.position == Some(best));
    let titles: Vec<_> = races.iter().filter(has_it).map(|race| format!("the {}", race.title())).collect();
    let when = if titles.len() > MOST_NAMED { text::count(titles.len(), "race") } else { text::list(titles) };
    Some(format!(" Best finish: P{best} in {when}."))
}

/// Early constructors ran many cars; the rest are reached with `other`.
const MOST_PAIRINGS: usize = 4;

/// `side` is the subject, or for a constructor without an opponent, its most regular driver.
pub(super) struct Matchups<'a> {
    pub side: Competitor,
    pub rounds: &'a [Round<'a>],
    pub pairings: Vec<Pairing<'a>>,
}

pub(super) fn season(
    subject: &Competitor,
    year: u16,
    races: &[Race],
    tables: &Tables,
    matchups: &Matchups,
) -> Answer<Career> {
    let (mut career, mut notes) = figures(subject, races, tables);
    let standing = tables.get(&year).and_then(|table| standing(subject, table.as_ref()?)).unwrap_or_default();
    let mut summary = vec![format!("{} in {year}: {}{standing}.", subject.name, totals(&Tally::of(subject, races)))];
    let Matchups { side, rounds, pairings } = matchups;
    for (index, Pairing { other, rounds }) in pairings.iter().take(MOST_PAIRINGS).enumerate() {
        let record = head_to_head::compare(rounds, side, other);
        summary.extend((index < 2).then(|| verdict(side, other, &record)));
        career.head_to_head.push(HeadToHeadRow {
            other: other.name.clone(),
            rounds: record.rounds,
            qualifying_ahead: record.qualifying.map(|count| count.0),
            qualifying_behind: record.qualifying.map(|count| count.1),
            grid_ahead: record.grid.map(|count| count.0),
            grid_behind: record.grid.map(|count| count.1),
            median_qualifying_gap_s: Millis::median(record.gaps).map(Millis::seconds),
            races_ahead: record.races.0,
            races_behind: record.races.1,
        });
    }
    if pairings.is_empty() {
        summary.push("There was no teammate to compare with; name someone in `other`.".to_owned());
    } else if pairings.len() > MOST_PAIRINGS {
        notes.push(format!("Of {} teammates, the {MOST_PAIRINGS} most frequent are shown.", pairings.len()));
    }
    career.rounds = rounds.iter().filter_map(|round| round_row(round, side, pairings)).collect();
    let to_pole = rounds.iter().filter_map(|round| round.gap_to_pole(&round.result_of(side)?));
    if let Some(median) = Millis::median(to_pole) {
        summary.push(format!("{}'s median gap to pole was {median} s.", side.name));
        notes.push(
            "gap_s is from the last phase in which both set a time; positive is slower. gap_to_pole_s is their last \
             phase's time minus the one that won qualifying, so it can span phases and weather."
                .to_owned(),
        );
    }
    let lacking = rounds.iter().filter(|round| round.lacks_qualifying() && round.result_of(side).is_some()).count();
    if lacking > 0 {
        notes.push(format!(
            "No qualifying result could be had for {}, so the starting grid is compared. It comes after penalties, \
             and can differ from the qualifying order.",
            text::count(lacking, "round")
        ));
    }
    notes.push("A race is compared when both started and at least one was classified.".to_owned());
    Answer::new(summary.join(" "), career).notes(notes)
}

fn standing(subject: &Competitor, season: &Season) -> Option<String> {
    let is_own = |row: &&Standing| subject.ids.iter().any(|id| id == row.id());
    let row = season.rows.iter().find(is_own)?;
    let place = match (row.sanction.map(Sanction::name), row.position) {
        (Some(sanction), _) => format!("{sanction} from the championship"),
        _ if season.champion().as_ref().is_some_and(is_own) => "champion".to_owned(),
        (None, Some(position)) if season.is_over() => format!("P{position} in the championship"),
        (None, Some(position)) => format!("P{position} in the championship so far"),
        (None, None) => "not classified in the championship".to_owned(),
    };
    Some(format!("; {place} with {}", row.score()))
}

fn verdict(side: &Competitor, other: &Competitor, record: &HeadToHead) -> String {
    if record.rounds == 0 {
        return format!("{} and {} never entered the same race that year.", side.name, other.name);
    }
    let score = |Score(ahead, behind)| format!("{ahead}–{behind}");
    let pace = Millis::median(record.gaps.iter().copied()).map(|gap| {
        let way = if gap.0 > 0 { "slower" } else { "faster" };
        format!(" (a median {} s {way} over {})", gap.abs(), text::count(record.gaps.len(), "session"))
    });
    let qualifying = record.qualifying.map(|count| {
        let part = record.grid.map(|_| format!(" at the {} with a result", text::count(count.total(), "round")));
        format!("{} in qualifying{}{}", score(count), part.unwrap_or_default(), pace.unwrap_or_default())
    });
    let grid = record.grid.map(|count| format!("{} on the starting grid", score(count)));
    let races =
        format!("{} in races ({} when both were classified)", score(record.races), score(record.both_classified));
    let scores: Vec<_> = [qualifying, grid, Some(races)].into_iter().flatten().collect();
    format!("{} against {}: {}.", side.name, other.name, scores.join(", "))
}

fn outcome(finish: &Finish) -> String {
    let unplaced = match finish.outcome {
        Outcome::DidNotQualify => "DNQ",
        Outcome::DidNotStart => "DNS",
        Outcome::Disqualified => "DSQ",
        Outcome::Retired => "DNF",
        Outcome::NotClassified | Outcome::Finished => "NC",
    };
    finish.position.map_or_else(|| unplaced.to_owned(), |position| position.to_string())
}

fn round_row(round: &Round, side: &Competitor, pairings: &[Pairing]) -> Option<RoundRow> {
    let own = round.result_of(side)?;
    let pairing = pairings.iter().find(|pairing| pairing.rounds.iter().any(|met| met.race.round == round.race.round));
    let other = pairing.and_then(|pairing| round.result_of(&pairing.other));
    let gap = other.as_ref().and_then(|other| round.gap(&own, other));
    Some(RoundRow {
        round: round.race.round,
        grand_prix: round.race.name.trim_end_matches(" Grand Prix").to_owned(),
        other: other.as_ref().map(|other| other.finish.driver.family_name.clone()),
        qualified: own.qualified,
        other_qualified: other.as_ref().and_then(|other| other.qualified),
        gap_s: gap.map(|(gap, _)| gap.seconds()),
        // Knockout qualifying began in 2006.
        gap_phase: gap.filter(|_| round.race.year >= 2006).map(|(_, phase)| format!("Q{phase}")),
        gap_to_pole_s: round.gap_to_pole(&own).map(Millis::seconds),
        grid: own.grid,
        other_grid: other.as_ref().and_then(|other| other.grid),
        finish: outcome(own.finish),
        other_finish: other.map(|other| outcome(other.finish)),
    })
}
