//! A car's laps, pit stops and stints, in words.

use mcp_common::text;

use super::caveats::lap_list;
use super::model::{Car, Timed};
use super::stints::Stint;
use super::visits::Purpose;

pub(crate) fn stops_and_stints(car: &Car, is_race: bool) -> Vec<String> {
    if !is_race {
        return runs(car).into_iter().collect();
    }
    let stints: Vec<_> = car.stints.iter().filter_map(stint).collect();
    let mut sentences = stops(car);
    sentences.extend((!stints.is_empty()).then(|| format!("Stints: {}.", stints.join("; "))));
    sentences
}

fn stops(car: &Car) -> Vec<String> {
    let stops = car.in_laps(Purpose::Stop);
    let plural = if stops.len() == 1 { "" } else { "s" };
    let stops = match stops.len() {
        0 => "No pit stop on record.".into(),
        count => format!("{count} pit stop{plural}, at the end of lap{plural} {}.", text::list(&stops)),
    };
    [stops].into_iter().chain(other_visits(car)).collect()
}

/// "Served a drive-through penalty on lap 4.", for each kind of visit that is no stop.
pub(crate) fn other_visits(car: &Car) -> impl Iterator<Item = String> {
    let told = |why: Purpose| Some(format!("{} on {}.", text::capitalised(why.action()), lap_list(car.in_laps(why))?));
    Purpose::NOT_STOPS.into_iter().filter_map(told)
}

/// "laps 1–54 on new hard".
fn stint(stint: &Stint) -> Option<String> {
    let (first, last) = (stint.laps.start(), stint.laps.end());
    let laps = if first == last { format!("lap {first}") } else { format!("laps {first}–{last}") };
    let compound = stint.compound.as_deref()?;
    Some(match stint.age_at_start {
        Some(0) => format!("{laps} on new {compound}"),
        Some(age) => format!("{laps} on used {compound} ({} old)", text::count(age as usize, "lap")),
        None => format!("{laps} on {compound}"),
    })
}

/// Outside a race the stints are many and short, so only their compounds are named.
fn runs(car: &Car) -> Option<String> {
    let mut compounds = Vec::new();
    for compound in car.stints.iter().filter_map(|stint| stint.compound.as_deref()) {
        if !compounds.contains(&compound) {
            compounds.push(compound);
        }
    }
    (!compounds.is_empty())
        .then(|| format!("{}, on {} tyres.", text::count(car.stints.len(), "stint"), text::list(&compounds)))
}

/// "1:32.173 (lap 13, Q2, soft)".
pub(crate) fn describe(timed: Timed, car: &Car, phase: Option<String>) -> String {
    let number = timed.lap.map(|lap| lap.number);
    let compound = number.and_then(|number| car.compound_on(number)).map(String::from);
    let details: Vec<_> =
        [number.map(|number| format!("lap {number}")), phase, compound].into_iter().flatten().collect();
    if details.is_empty() { timed.time.to_string() } else { format!("{} ({})", timed.time, details.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::timing::fixtures::{Feed, flag};
    use crate::model::session_kind::SessionKind;

    fn feed(out_laps: &[u32], stints: &[(u32, u32, &str)]) -> Feed {
        Feed::default().car(7, &[90.0; 8]).out_laps(7, out_laps).stints(7, stints)
    }

    fn told(feed: &Feed, kind: SessionKind) -> String {
        stops_and_stints(feed.timing(kind).car(7), kind.is_race()).join(" ")
    }

    #[test]
    fn only_a_change_of_tyres_while_racing_is_a_stop() {
        let mut feed = feed(&[3, 6], &[(1, 2, "SOFT"), (3, 8, "HARD")]);
        assert_eq!(
            told(&feed, SessionKind::Race),
            "1 pit stop, at the end of lap 2. Went through the pit lane with no tyre change on record on lap 5. \
             Stints: laps 1–2 on new soft; laps 3–8 on new hard."
        );
        assert_eq!(told(&feed, SessionKind::Practice(1)), "2 stints, on soft and hard tyres.");
        feed.control.extend([flag(120, "RED"), flag(200, "GREEN")]);
        assert!(told(&feed, SessionKind::Race).contains("Changed tyres under a red flag on lap 2."));
    }

    #[test]
    fn a_stop_survives_the_loss_of_its_lap_and_none_is_invented() {
        let mut holed = feed(&[3], &[(1, 2, "SOFT"), (3, 8, "HARD")]);
        holed.laps.remove(1);
        assert!(told(&holed, SessionKind::Race).starts_with("1 pit stop, at the end of lap 2."));
        assert_eq!(told(&feed(&[], &[]), SessionKind::Sprint), "No pit stop on record.");
    }
}
