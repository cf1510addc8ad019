//! Records of a single race.

use mcp_common::{Error, Result, text};

use super::answer::{INDY_500, Sheet, leaders, tied};
use super::totals::{self, Measure, USUAL_ROWS};
use crate::model::records::{Charge, RaceCount};

/// Enough rows to see the whole of a tie, or that it is a large one.
const FETCHED: u32 = 100;
const FIRST_STOPS_YEAR: u16 = 1994;
const FIRST_YEAR_OF_THOUSANDTHS: u16 = 1981;

pub(super) fn closest_finishes(sheet: &mut Sheet) -> Result<()> {
    let finishes = sheet.database.closest_finishes(&sheet.scope, FETCHED)?;
    sheet.sentences.push(match leaders(&finishes, |finish| finish.margin_s) {
        [] => "No win has a second car on the same lap.".to_owned(),
        closest => {
            let races = closest.iter().map(|it| format!("the {}, won by {} from {}", it.race, it.winner, it.second));
            format!("Closest finish: {:.3} s, in {}.", closest[0].margin_s, tied(races))
        }
    });
    if sheet.held[0].year < FIRST_YEAR_OF_THOUSANDTHS {
        sheet.notes.push("Early races were timed only to a tenth or a hundredth of a second.".to_owned());
    }
    sheet.records.closest_finishes = sheet.top(finishes, sheet.limit.unwrap_or(USUAL_ROWS), |finish| finish.margin_s);
    Ok(())
}

pub(super) fn retirements(sheet: &mut Sheet) -> Result<()> {
    totals::fill(sheet, Measure::Retirements)?;
    let causes = sheet.database.causes(&sheet.scope, u32::MAX)?;
    if !causes.is_empty() {
        let cars: u32 = causes.iter().map(|cause| cause.cars).sum();
        let commonest = causes.iter().take(3).map(|it| format!("{} ({})", it.cause, it.cars));
        sheet.sentences.push(format!("Commonest causes, of {cars} in all: {}.", text::list(commonest)));
    }
    sheet.records.causes = sheet.top(causes, sheet.limit.unwrap_or(USUAL_ROWS), |cause| cause.cars);
    races_with_most(sheet, sheet.database.races_by_retirements(&sheet.scope, FETCHED)?);
    sheet.notes.push("A car that stopped late enough to be classified counts as retired.".to_owned());
    Ok(())
}

pub(super) fn places_gained(sheet: &mut Sheet) -> Result<()> {
    let charges = sheet.database.charges(&sheet.scope, FETCHED)?;
    let drive = |it: &Charge| {
        let start = it.grid.map_or_else(|| "the pit lane".to_owned(), |grid| format!("P{grid}"));
        format!("{} ({start} to P{}, {})", it.driver, it.position, it.race)
    };
    if let best @ [first, ..] = leaders(&charges, |charge| charge.places_gained) {
        sheet.sentences.push(format!(
            "Most places gained in a race: {}, by {}.",
            first.places_gained,
            tied(best.iter().map(drive))
        ));
        // Its grid had 33 cars.
        let elsewhere =
            charges.iter().find(|it| !it.race.ends_with(INDY_500)).filter(|it| it.places_gained < first.places_gained);
        sheet
            .sentences
            .extend(elsewhere.map(|it| format!("Outside the {INDY_500}: {}, by {}.", it.places_gained, drive(it))));
    }
    sheet.records.most_gained_in_a_race = sheet.top(charges, sheet.limit.unwrap_or(USUAL_ROWS), |it| it.places_gained);
    sheet
        .notes
        .push("Places are from the grid to the result, of classified cars, so others' retirements count.".to_owned());
    totals::fill(sheet, Measure::PlacesGained)
}

pub(super) fn pit_stops(sheet: &mut Sheet) -> Result<()> {
    let stops = sheet.database.quickest_stops(&sheet.scope, FETCHED)?;
    let Some(it) = stops.first().filter(|_| sheet.held.iter().any(|race| race.year >= FIRST_STOPS_YEAR)) else {
        return Err(Error::caller(format!(
            "No pit stop of those races is on record. Records begin in {FIRST_STOPS_YEAR}."
        )));
    };
    sheet
        .sentences
        .push(format!("Least time in the pit lane: {:.3} s, by {} ({}).", it.pit_lane_s, it.driver, it.race));
    sheet.held.retain(|race| race.year >= FIRST_STOPS_YEAR);
    sheet.scope.years = FIRST_STOPS_YEAR.max(*sheet.scope.years.start())..=*sheet.scope.years.end();
    let drives = sheet.database.drives_by_stops(&sheet.scope, FETCHED)?;
    if let most @ [first, ..] = leaders(&drives, |drive| drive.count) {
        let names = most.iter().map(|it| format!("{} ({})", it.driver, it.race));
        sheet.sentences.push(format!("Most stops by one driver in a race: {}, by {}.", first.count, tied(names)));
    }
    let most = sheet.limit.unwrap_or(USUAL_ROWS / 2);
    sheet.records.quickest_stops = sheet.top(stops, most, |stop| stop.pit_lane_s);
    sheet.records.most_stops_by_a_driver = sheet.top(drives, most, |drive| drive.count);
    races_with_most(sheet, sheet.database.races_by_stops(&sheet.scope, FETCHED)?);
    sheet.notes.push(format!(
        "Stops are on record from {FIRST_STOPS_YEAR}. Each is a visit to the pit lane, which can be a penalty or a red \
         flag. Times are from its entry to its exit: the time at rest is not on record."
    ));
    totals::fill(sheet, Measure::PitStops)
}

fn races_with_most(sheet: &mut Sheet, races: Vec<RaceCount>) {
    if let most @ [first, ..] = leaders(&races, |race| race.count) {
        let names = tied(most.iter().map(|it| format!("the {}", it.race)));
        sheet.sentences.push(format!("Most in one race: {}, in {names}.", first.count));
    }
    sheet.records.races_with_most = sheet.top(races, sheet.limit.unwrap_or(USUAL_ROWS / 2), |race| race.count);
}
