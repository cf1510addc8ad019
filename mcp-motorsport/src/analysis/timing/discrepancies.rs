//! Notes on where OpenF1's tables disagree about a car's stops.

use mcp_common::text;

use super::caveats::lap_list;
use super::model::Car;
use super::visits::Discrepancies;

/// More cars than this are named without their laps.
const MOST_DETAILED: usize = 3;

/// `cars` are those that the answer is about, with their drivers' names.
pub(crate) fn notes(cars: &[(String, &Car)]) -> Vec<String> {
    let whose = |laps: fn(&Discrepancies) -> Option<String>| {
        let found: Vec<_> = cars.iter().filter_map(|(name, car)| Some((name, laps(&car.discrepancies)?))).collect();
        match found.len() {
            0 => None,
            1..=MOST_DETAILED => Some(text::list(found.iter().map(|(name, laps)| format!("{name} ({laps})")))),
            all if all == cars.len() => Some("every car".into()),
            _ => Some(text::list(found.iter().map(|(name, _)| name))),
        }
    };
    let claimed = |discrepancies: &Discrepancies| {
        let laps = lap_list(discrepancies.stints_say.clone()?);
        Some(laps.map_or("they have no change".into(), |laps| format!("they change tyres after {laps}")))
    };
    let notes = [
        whose(claimed).map(|who| {
            format!(
                "OpenF1's stints disagree with its pit stops for {who}. The pit stops are used, so some compounds or tyre \
                 ages may be unknown."
            )
        }),
        whose(|discrepancies| lap_list(discrepancies.only_in_stints.clone())).map(|who| {
            format!("Only OpenF1's stints show a stop for {who}: neither the pit table nor the laps confirm it or its lap.")
        }),
        whose(|discrepancies| lap_list(discrepancies.not_in_pit_table.clone()))
            .map(|who| format!("The laps show a stop that OpenF1's pit table lacks for {who}.")),
        whose(|discrepancies| lap_list(discrepancies.queued.clone())).map(|who| {
            format!(
                "The field queued in the pit lane behind the safety car, which could hide a change to the same compound for \
                 {who}. None is counted."
            )
        }),
    ];
    notes.into_iter().flatten().collect()
}
