//! The chart of `get_race_story`: each car's position, lap by lap.

use mcp_common::chart::{Across, Chart, Colour, Format, Panel};

use super::facts::Facts;
use crate::analysis::chart::by_lap;
use crate::analysis::chart::livery::Livery;
use crate::analysis::chart::shading::Shading;
use crate::analysis::sessions::{Driver, ResolvedSession};

/// The rest of the field, behind the driver asked about.
const BACKGROUND: Colour = Colour(0x5E_64_70);

/// Or why there is none.
pub(super) fn positions(
    found: &ResolvedSession,
    facts: &Facts,
    driver: Option<&Driver>,
    shading: &Shading,
) -> Result<Chart, &'static str> {
    if !facts.kind.is_race() {
        return Err("only a race or sprint has positions by lap. get_lap_times and compare_drivers chart any session.");
    }
    let Some(&last) = facts.leaders().keys().next_back() else { return Err("the running order is unknown.") };
    let mut cars: Vec<u32> = facts.positions.keys().chain(facts.grid.keys()).copied().collect();
    cars.sort_by_key(|&car| (driver.is_none_or(|driver| driver.number != car), car));
    cars.dedup();
    let line = |car: u32| {
        let livery = match driver {
            Some(driver) if driver.number == car => Livery::bold(driver.colour),
            Some(_) => Livery::solid(Some(BACKGROUND)),
            None => Livery::in_field(&facts.field, car),
        };
        let laps = facts.positions.get(&car).into_iter().flatten().map(|(&lap, &position)| (lap, position));
        let places = facts.grid.get(&car).map(|&slot| (0, slot)).into_iter().chain(laps);
        livery.line(facts.name(car), by_lap(places.map(|(lap, position)| (lap, f64::from(position)))))
    };
    let whose = driver.map_or_else(|| "Positions".to_owned(), |driver| format!("{}'s position", driver.surname));
    let panel = Panel::new("Position", cars.into_iter().map(line).collect()).format(Format::Rank);
    let across = Across::Count(if facts.grid.is_empty() { "Lap" } else { "Lap (0 is the grid)" }.into());
    let chart = Chart::lines(format!("{whose} by lap, {}", found.title()), across, vec![panel])
        .subtitle("On track at the end of each lap, before penalties. A line ends at the car's last lap.");
    Ok(shading.of_field(chart, last))
}
