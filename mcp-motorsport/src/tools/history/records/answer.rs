//! The answer of `get_records`.

use mcp_common::{Answer, Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::tally::{self, Age, DriverResult, Holder};
use crate::model::race::{Finish, Race, marque};
use crate::tools::history::career::POLE_BASIS;

#[derive(Serialize, JsonSchema)]
pub(super) struct Records {
    races: Option<usize>,
    different_winners: Option<usize>,
    different_pole_sitters: Option<usize>,
    won_from_pole: Option<usize>,
    won_from_pole_percent: Option<f64>,
    driver_wins: Table<CountRow>,
    constructor_wins: Table<CountRow>,
    driver_poles: Table<CountRow>,
    constructor_poles: Table<CountRow>,
    wins_from_furthest_back: Table<ComebackRow>,
    youngest_winners: Table<AgeRow>,
    oldest_winners: Table<AgeRow>,
}

#[derive(Serialize, JsonSchema)]
struct CountRow {
    name: String,
    count: usize,
    first_year: u16,
    last_year: u16,
}

#[derive(Serialize, JsonSchema)]
struct ComebackRow {
    driver: String,
    grid: u32,
    race: String,
}

#[derive(Serialize, JsonSchema)]
struct AgeRow {
    driver: String,
    age_years: i16,
    and_days: i32,
    race: String,
}

/// More holders of one record than this are counted, not named.
const MOST_NAMED: usize = 4;
const DEFAULT_ROWS: usize = 5;

fn driver(finish: &Finish) -> (String, String) {
    (finish.driver.id.clone(), finish.driver.full_name())
}

fn constructor(finish: &Finish) -> (String, String) {
    let name = marque(&finish.constructor);
    (name.to_owned(), name.to_owned())
}

fn tied(names: &[String]) -> String {
    if names.len() > MOST_NAMED { format!("a tie of {}", names.len()) } else { text::list(names) }
}

/// "Hamilton and Schumacher (5 each)".
fn leaders(holders: &[Holder]) -> Option<String> {
    let most = holders.first()?.count;
    let names: Vec<_> =
        holders.iter().filter(|holder| holder.count == most).map(|holder| holder.name.clone()).collect();
    Some(format!("{} ({most}{})", tied(&names), if names.len() > 1 { " each" } else { "" }))
}

fn most(what: &str, [drivers, constructors]: &[Vec<Holder>; 2]) -> Option<String> {
    Some(format!("Most {what}: {}; of constructors, {}.", leaders(drivers)?, leaders(constructors)?))
}

fn furthest_back(comebacks: &[(u32, DriverResult)]) -> Option<String> {
    let (furthest, _) = comebacks.first()?;
    let wins = comebacks.iter().filter(|(grid, _)| grid == furthest);
    let names: Vec<_> = wins.map(|(_, (race, win))| format!("{} ({})", win.driver.full_name(), race.title())).collect();
    Some(format!("Won from furthest back, P{furthest}: {}.", tied(&names)))
}

fn aged(which: &str, winners: &[(Age, DriverResult)]) -> Option<String> {
    let (Age { years, days }, (race, win)) = winners.first()?;
    Some(format!("{which} winner: {}, {years} years and {days} days ({}).", win.driver.full_name(), race.year))
}

/// `None` when both lists are empty. `place` is " at Monza", or empty.
pub(super) fn answer(
    place: &str,
    winners: &[Race],
    pole_sitters: &[Race],
    limit: Option<usize>,
) -> Option<Answer<Records>> {
    let wins = tally::matching(winners, |finish| finish.position == Some(1));
    let poles = tally::matching(pole_sitters, |finish| finish.took_pole);
    let known = if wins.is_empty() { &poles } else { &wins };
    let (first, last) = (known.first()?.0, known.last()?.0);
    // One season has few enough winners and pole-sitters to list them all.
    let most_holders = limit.unwrap_or(if first.year == last.year { usize::MAX } else { DEFAULT_ROWS });
    let limit = limit.unwrap_or(DEFAULT_ROWS);
    let races = Some(tally::races(&wins)).filter(|&races| races > 0);
    let won_from_pole = tally::races(&tally::matching(winners, |win| win.position == Some(1) && win.grid == Some(1)));
    let percent = races.map(|races| number::decimals(100.0 * won_from_pole as f64 / races as f64, 1));
    let [most_wins, most_poles] =
        [&wins, &poles].map(|results| [driver, constructor].map(|by| tally::most(results, by)));
    let comebacks = tally::comebacks(&wins);
    let [youngest, oldest] = [false, true].map(|oldest| tally::by_age(&wins, oldest));

    let [different_winners, different_pole_sitters] =
        [&most_wins, &most_poles].map(|[drivers, _]| Some(drivers.len()).filter(|&count| count > 0));
    let different = [(different_winners, "different winner"), (different_pole_sitters, "different pole-sitter")];
    let different = text::list(different.into_iter().filter_map(|(count, noun)| Some(text::count(count?, noun))));
    let held = races.map_or_else(|| "Races".to_owned(), |races| text::count(races, "race"));
    let span = format!("{held}{place}, from {} to the {}, had {different}.", first.year, last.title());
    let summary = [
        Some(span),
        most("wins", &most_wins),
        most("poles", &most_poles),
        percent.map(|percent| format!("Won from pole: {won_from_pole} ({percent}%).")),
        furthest_back(&comebacks),
        aged("Youngest", &youngest),
        aged("Oldest", &oldest),
    ];
    let cut_in_a_tie = most_wins.iter().chain(&most_poles).any(|holders| {
        holders
            .get(most_holders)
            .zip(holders.get(most_holders - 1))
            .is_some_and(|(out, shown)| out.count == shown.count)
    });
    let counts = |holders: Vec<Holder>| {
        let row = |Holder { name, count, first_year, last_year }| CountRow { name, count, first_year, last_year };
        holders.into_iter().take(most_holders).map(row).collect()
    };
    let ages = |winners: Vec<(Age, DriverResult)>| {
        let row = |(age, (race, win)): (Age, DriverResult)| AgeRow {
            driver: win.driver.full_name(),
            age_years: age.years,
            and_days: age.days,
            race: race.title(),
        };
        winners.into_iter().take(limit).map(row).collect()
    };
    let comeback = |(grid, (race, win)): (u32, DriverResult)| ComebackRow {
        driver: win.driver.full_name(),
        grid,
        race: race.title(),
    };
    let ([driver_wins, constructor_wins], [driver_poles, constructor_poles]) =
        (most_wins.map(counts), most_poles.map(counts));
    let data = Records {
        races,
        different_winners,
        different_pole_sitters,
        won_from_pole: races.map(|_| won_from_pole),
        won_from_pole_percent: percent,
        driver_wins,
        constructor_wins,
        driver_poles,
        constructor_poles,
        wins_from_furthest_back: comebacks.into_iter().take(limit).map(comeback).collect(),
        youngest_winners: ages(youngest),
        oldest_winners: ages(oldest),
    };
    let answer = Answer::new(summary.into_iter().flatten().collect::<Vec<_>>().join(" "), data).note(POLE_BASIS);
    let tie = cut_in_a_tie.then(|| "A list ends within a tie; raise `limit` for the rest.".to_owned());
    Some(answer.notes(tie).notes(caveats(&wins)))
}

fn caveats(wins: &[DriverResult]) -> Vec<String> {
    let mut notes = Vec::new();
    if wins.len() > tally::races(wins) {
        notes
            .push("A shared win counts for both drivers, from the car's grid place, and once for the team.".to_owned());
    }
    if wins.iter().any(|(race, _)| race.name.starts_with("Indianapolis")) {
        notes.push("The Indianapolis 500 was a round from 1950 to 1960, and is counted.".to_owned());
    }
    let mut lacking = |what, lacks: fn(&Finish) -> bool| match wins.iter().filter(|(_, win)| lacks(win)).count() {
        0 => {}
        number => notes.push(format!("No {what} is on record for {}.", text::count(number, "win"))),
    };
    lacking("grid place", |win| win.grid.is_none_or(|grid| grid == 0));
    lacking("date of birth", |win| win.driver.date_of_birth.is_none());
    notes
}
