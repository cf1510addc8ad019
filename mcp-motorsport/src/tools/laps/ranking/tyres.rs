//! What tyres and stops do to a ranking by pace.

use mcp_common::text;

use super::answer::TimingSheet;
use super::measures::{Pace, Ranked};
use crate::analysis::timing::stints::Stint;
use crate::analysis::timing::visits::Purpose;
use crate::analysis::timing::{Car, Part, median_gap};
use crate::model::millis::Millis;

/// Two gaps in the same direction and closer than this tell the same story.
const AGREEMENT: Millis = Millis(100);

/// "medium-hard-hard": one name for each set.
fn sequence<'a>(sets: impl Iterator<Item = &'a Stint>) -> Option<String> {
    let used: Vec<_> = sets.map(|set| set.compound.as_deref()).collect();
    let names: Vec<_> = used.iter().map(|compound| compound.unwrap_or("unknown")).collect();
    used.iter().any(Option::is_some).then(|| names.join("-"))
}

pub(super) fn every_set(car: &Car, _: &Pace) -> Option<String> {
    sequence(car.stints.iter())
}

/// Only the sets that the median's laps were driven on.
pub(super) fn sets_counted(car: &Car, pace: &Pace) -> Option<String> {
    sequence(car.stints.iter().filter(|set| pace.laps.iter().any(|lap| set.laps.contains(lap))))
}

pub(super) fn stops(car: &Car) -> usize {
    car.in_laps(Purpose::Stop).len()
}

/// Sets the leader against the runner-up, the driver asked about, and whoever beat the leader by most on the same laps.
pub(super) fn caveats(sheet: &TimingSheet, ranked: &[Ranked<Pace>]) -> Vec<String> {
    let Some((leader, rest)) = ranked.split_first().filter(|_| sheet.found.session.kind.is_race()) else {
        return Vec::new();
    };
    let same_laps = |rival: &Ranked<Pace>| median_gap([leader.car, rival.car].map(|car| sheet.car(car)), Part::Lap);
    let quicker = rest.iter().filter(|it| same_laps(it).gap > Some(Millis(0))).max_by_key(|it| same_laps(it).gap);
    let named = [rest.first().map(|it| it.car), sheet.asked, quicker.map(|it| it.car)];
    let rivals = || rest.iter().filter(|it| named.contains(&Some(it.car)));

    let disagreements = rivals().filter_map(|rival| {
        let (same, by_medians) = (same_laps(rival), leader.value.median - rival.value.median);
        let gap =
            same.gap.filter(|&gap| gap.0.signum() != by_medians.0.signum() || (gap - by_medians).abs() > AGREEMENT)?;
        let verdict = match gap.0 {
            0 => "level with".into(),
            millis => {
                format!("{} a lap {} than", gap.abs().in_words(), if millis > 0 { "slower" } else { "faster" })
            }
        };
        Some(format!("{verdict} {} ({} laps)", sheet.name(rival.car), same.laps?))
    });
    let disagreements = text::list(disagreements);
    let mut sentences = Vec::new();
    if !disagreements.is_empty() {
        sentences.push(format!("Comparing the same laps instead, {} was {disagreements}.", sheet.name(leader.car)));
    }
    if rivals().any(|rival| stops(sheet.car(rival.car)) != stops(sheet.car(leader.car))) {
        let each = [leader].into_iter().chain(rivals());
        let each: Vec<_> = each.map(|it| format!("{} {}", sheet.name(it.car), stops(sheet.car(it.car)))).collect();
        sentences.push(format!(
            "They made different numbers of stops ({}), and an extra stop flatters pace with fresher tyres.",
            each.join(", ")
        ));
    }
    sentences
}
