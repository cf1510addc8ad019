//! Head-to-heads, as rows and in words.

use mcp_common::{Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::head_to_head::{self, HeadToHead, Pairing, Round, Score};
use crate::model::competitor::Competitor;
use crate::model::millis::Millis;
use crate::model::race::{Finish, Outcome};

#[derive(Serialize, JsonSchema)]
pub(super) struct HeadToHeadRow {
    other: String,
    rounds: usize,
    qualifying_ahead: Option<usize>,
    qualifying_behind: Option<usize>,
    median_qualifying_gap_s: Option<f64>,
    grid_ahead: Option<usize>,
    grid_behind: Option<usize>,
    races_ahead: usize,
    races_behind: usize,
    /// Null where all their rounds are compared.
    teammates_at: Option<String>,
    first_year: Option<u16>,
    last_year: Option<u16>,
    wins: usize,
    other_wins: usize,
    podiums: usize,
    other_podiums: usize,
    poles: usize,
    other_poles: usize,
    one_twos: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct RoundRow {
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

/// Early constructors ran many cars; the rest are reached with `other`.
const MOST_IN_A_SEASON: usize = 4;
const MOST_IN_A_CAREER: usize = 15;
const MOST_IN_WORDS: usize = 2;

#[derive(Default)]
pub(super) struct Duels {
    pub head_to_head: Table<HeadToHeadRow>,
    pub rounds: Table<RoundRow>,
    pub sentences: Vec<String>,
    pub notes: Vec<String>,
}

/// `side` is the subject, or for a constructor without an opponent, its most regular driver. Only one season is also
/// given round by round.
pub(super) fn duels(side: &Competitor, rounds: &[Round], pairings: &[Pairing], is_one_season: bool) -> Duels {
    let mut duels = Duels::default();
    let most = if is_one_season { MOST_IN_A_SEASON } else { MOST_IN_A_CAREER };
    for (index, pairing) in pairings.iter().take(most).enumerate() {
        let record = head_to_head::compare(&pairing.rounds, side, &pairing.other);
        let row = row(pairing, &record);
        if index < MOST_IN_WORDS {
            if is_one_season {
                duels.sentences.push(season_verdict(side, &pairing.other, &record));
            } else {
                duels.sentences.extend(verdict(side, &row, &record));
            }
        }
        duels.head_to_head.push(row);
    }
    if pairings.is_empty() {
        duels.sentences.push("There was no teammate to compare with; name someone in `other`.".to_owned());
    } else if pairings.len() > most {
        duels.notes.push(format!("Of {} teammates, the {most} most frequent are shown.", pairings.len()));
    }
    if is_one_season {
        duels.rounds = rounds.iter().filter_map(|round| round_row(round, side, pairings)).collect();
        let to_pole = rounds.iter().filter_map(|round| round.gap_to_pole(&round.result_of(side)?));
        if let Some(median) = Millis::median(to_pole) {
            duels.sentences.push(format!("{}'s median gap to pole was {median} s.", side.name));
            duels.notes.push(
                "gap_s is from the last phase in which both set a time; positive is slower. gap_to_pole_s is their last \
                 phase's time minus the one that won qualifying, so it can span phases and weather."
                    .to_owned(),
            );
        }
    }
    let lacking = rounds.iter().filter(|round| round.lacks_qualifying() && round.result_of(side).is_some()).count();
    if lacking > 0 {
        duels.notes.push(format!(
            "No qualifying result could be had for {}, so the starting grid is compared. It comes after penalties, \
             and can differ from the qualifying order.",
            text::count(lacking, "round")
        ));
    }
    duels.notes.push("A race is compared when both started and at least one was classified.".to_owned());
    duels
}

fn row(pairing: &Pairing, record: &HeadToHead) -> HeadToHeadRow {
    HeadToHeadRow {
        other: pairing.other.name.clone(),
        rounds: record.rounds,
        qualifying_ahead: record.qualifying.map(|count| count.0),
        qualifying_behind: record.qualifying.map(|count| count.1),
        grid_ahead: record.grid.map(|count| count.0),
        grid_behind: record.grid.map(|count| count.1),
        median_qualifying_gap_s: Millis::median(record.gaps.iter().copied()).map(Millis::seconds),
        races_ahead: record.races.0,
        races_behind: record.races.1,
        teammates_at: (!pairing.teams.is_empty()).then(|| text::list(&pairing.teams)),
        first_year: pairing.rounds.first().map(|round| round.race.year),
        last_year: pairing.rounds.last().map(|round| round.race.year),
        wins: record.wins.0,
        other_wins: record.wins.1,
        podiums: record.podiums.0,
        other_podiums: record.podiums.1,
        poles: record.poles.0,
        other_poles: record.poles.1,
        one_twos: record.one_twos,
    }
}

fn score(Score(ahead, behind): Score) -> String {
    format!("{ahead}–{behind}")
}

fn verdict(side: &Competitor, row: &HeadToHeadRow, record: &HeadToHead) -> [String; 2] {
    let years = match (row.first_year, row.last_year) {
        (Some(first), Some(last)) if first < last => format!("{first} to {last}"),
        (first, _) => first.unwrap_or_default().to_string(),
    };
    let basis = row
        .teammates_at
        .as_ref()
        .map_or_else(|| "In the seasons that they shared".to_owned(), |teams| format!("As teammates at {teams}"));
    let (wins, podiums, poles) = (text::count(row.wins, "win"), score(record.podiums), score(record.poles));
    let (name, other, others_wins) = (&side.name, &row.other, row.other_wins);
    [
        format!(
            "{basis} ({years}), {name} had {wins} to {other}'s {others_wins}, with {podiums} in podiums and {poles} in poles."
        ),
        format!("Head to head with {other} ({years}): {}.", scores(record)),
    ]
}

fn season_verdict(side: &Competitor, other: &Competitor, record: &HeadToHead) -> String {
    if record.rounds == 0 {
        return format!("{} and {} never entered the same race that year.", side.name, other.name);
    }
    format!("{} against {}: {}.", side.name, other.name, scores(record))
}

fn scores(record: &HeadToHead) -> String {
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
    [qualifying, grid, Some(races)].into_iter().flatten().collect::<Vec<_>>().join(", ")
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
