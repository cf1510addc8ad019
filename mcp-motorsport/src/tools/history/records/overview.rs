//! The records that are given when none is named: wins, poles, comebacks and ages.

use mcp_common::{Result, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{Sheet, leaders, tied};
use super::totals::{self, Holder, Measure};
use super::wins::{self, Age};
use crate::model::records::Win;
use crate::model::standings::Championship;

const USUAL_ROWS: u32 = 5;

#[derive(Serialize, JsonSchema)]
pub(super) struct CountRow {
    name: String,
    count: f64,
    first_year: u16,
    last_year: u16,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ComebackRow {
    driver: String,
    grid: u32,
    race: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct AgeRow {
    driver: String,
    age_years: i16,
    and_days: i32,
    race: String,
}

pub(super) fn fill(sheet: &mut Sheet) -> Result<()> {
    wins_and_poles(sheet)?;
    let (wins, limit) = (sheet.database.wins(&sheet.scope)?, sheet.limit.unwrap_or(USUAL_ROWS));
    let from_pole = wins.iter().filter(|win| win.from_pole).count();
    let percent = Some(number::decimals(100.0 * from_pole as f64 / sheet.held.len() as f64, 1));
    // For one team it would read as a share of its wins or poles.
    let percent = percent.filter(|_| sheet.scope.team.is_none());
    let share = percent.map(|percent| format!(" ({percent}%)")).unwrap_or_default();
    sheet.sentences.push(format!("Won from pole: {from_pole}{share}."));
    (sheet.records.won_from_pole, sheet.records.won_from_pole_percent) = (Some(from_pole), percent);

    let comebacks = wins::comebacks(&wins);
    if let furthest @ [(grid, _), ..] = leaders(&comebacks, |(grid, _)| *grid) {
        let names = furthest.iter().map(|(_, win)| format!("{} ({})", win.driver, win.race.title()));
        sheet.sentences.push(format!("Won from furthest back, P{grid}: {}.", tied(names)));
    }
    let row = |(grid, win): (u32, &Win)| ComebackRow { driver: win.driver.clone(), grid, race: win.race.title() };
    sheet.records.wins_from_furthest_back = sheet.top(comebacks.into_iter().map(row).collect(), limit, |row| row.grid);

    let [youngest, oldest] = [("Youngest", false), ("Oldest", true)].map(|(which, is_oldest)| {
        let winners = wins::by_age(&wins, is_oldest);
        sheet.sentences.extend(winners.first().map(|(Age { years, days }, win)| {
            let days = text::count(days.unsigned_abs() as usize, "day");
            format!("{which} winner: {}, {years} years and {days} ({}).", win.driver, win.race.year)
        }));
        let row = |(age, win): (Age, &Win)| AgeRow {
            driver: win.driver.clone(),
            age_years: age.years,
            and_days: age.days,
            race: win.race.title(),
        };
        winners.into_iter().take(limit as usize).map(row).collect()
    });
    (sheet.records.youngest_winners, sheet.records.oldest_winners) = (youngest, oldest);
    if wins.windows(2).any(|pair| pair[0].race.number == pair[1].race.number) {
        sheet.notes.push("A shared win counts for both drivers, and once for the team.".to_owned());
    }
    Ok(())
}

fn wins_and_poles(sheet: &mut Sheet) -> Result<()> {
    let of = |kind| {
        let seasons = sheet.database.seasons(kind, None, &sheet.scope);
        seasons.map(|seasons| [Measure::Wins, Measure::Poles].map(|measure| totals::holders(&seasons, measure)))
    };
    let ([winners, pole_sitters], [winning_teams, pole_teams]) =
        (of(Championship::Drivers)?, of(Championship::Constructors)?);
    (sheet.records.different_winners, sheet.records.different_pole_sitters) =
        (Some(winners.len()), Some(pole_sitters.len()));
    let different =
        [text::count(winners.len(), "different winner"), text::count(pole_sitters.len(), "different pole-sitter")];
    sheet.sentences.push(format!("{}, had {}.", sheet.span(), text::list(different)));
    for (what, drivers, teams) in [("wins", &winners, &winning_teams), ("poles", &pole_sitters, &pole_teams)] {
        let first = totals::in_words(drivers).zip(totals::in_words(teams)).next();
        sheet.sentences.extend(first.map(|(driver, team)| format!("Most {what}: {driver}; of constructors, {team}.")));
    }
    // One season has few enough winners and pole-sitters to list them all.
    let is_one_season = sheet.held.iter().all(|race| race.year == sheet.held[0].year);
    let most = sheet.limit.unwrap_or(if is_one_season { u32::MAX } else { USUAL_ROWS });
    let row =
        |Holder { name, total, first_year, last_year, .. }| CountRow { name, count: total, first_year, last_year };
    let [driver_wins, constructor_wins, driver_poles, constructor_poles] =
        [winners, winning_teams, pole_sitters, pole_teams]
            .map(|holders| sheet.top(holders.into_iter().map(row).collect(), most, |row| row.count));
    (sheet.records.driver_wins, sheet.records.constructor_wins) = (driver_wins, constructor_wins);
    (sheet.records.driver_poles, sheet.records.constructor_poles) = (driver_poles, constructor_poles);
    Ok(())
}
