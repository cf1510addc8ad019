//! The chart of `get_lap_times`.

use mcp_common::chart::{Chart, Colour, Line, Stroke};

use super::answer::{LapTimeRow, LapTimes};
use crate::analysis::chart::by_lap;
use crate::analysis::chart::livery::{self, Livery};
use crate::analysis::chart::shading::Shading;
use crate::analysis::sessions::{Driver, ResolvedSession};
use crate::analysis::timing::{Lap, Part, Timing, describe};
use crate::model::millis::Millis;
use crate::tools::laps::time_panel::{OFF_SCALE, at_pace, holding, laps, scale, time_panel, times};

const DELETED: Colour = Colour(0xFF_8F_D0);

/// Where safety cars are not on record, a lap this many times the median is taken to be behind one.
const UNMARKED_SAFETY_CAR: f64 = 1.15;
/// So many slow laps in a row outlast most safety cars, and are taken for a wet track.
const WET_SPELL: usize = 7;
/// A lap this many times the median had a stoppage in it.
const STOPPAGE: f64 = 2.0;

pub(super) fn lap_times(found: &ResolvedSession, timing: &Timing, driver: &Driver, shading: &Shading) -> Chart {
    let (kind, car) = (found.session.kind, timing.car(driver.number));
    let point = |lap: &Lap| Some((f64::from(lap.number), lap.time?.seconds()));
    let mut kinds: Vec<((&str, Colour), Vec<_>)> = Vec::new();
    for (lap, point) in car.laps.iter().filter_map(|lap| Some((lap, point(lap)?))) {
        let look = if lap.deleted && !kind.is_race() {
            ("deleted", DELETED)
        } else {
            livery::tyre(car.compound_on(lap.number))
        };
        match kinds.iter_mut().find(|(each, _)| *each == look) {
            Some((_, points)) => points.push(point),
            None => kinds.push((look, vec![point])),
        }
    }
    let dots = kinds
        .into_iter()
        .map(|((name, colour), points)| Line::new(name, points).colour(Some(colour)).stroke(Stroke::Points));

    let livery = Livery::solid(driver.colour);
    let line = if kind.is_race() {
        livery.line(&driver.surname, by_lap(times(car, Part::Lap)))
    } else {
        let flying = at_pace(car, kind, Part::Lap).into_iter().filter(|lap| !lap.deleted);
        livery.line(format!("{}'s flying laps", driver.surname), flying.filter_map(point))
    };
    let panel = time_panel(Part::Lap, dots.chain([line]).collect(), scale(found, timing, &[car], Part::Lap));
    let best = car
        .best_lap()
        .map(|best| format!("Best: {}. ", describe(best, car, best.phase.and_then(|phase| kind.phase_name(phase)))));
    let chart = Chart::lines(format!("{}'s lap times, {}", driver.surname, found.title()), laps(), vec![panel])
        .subtitle(best.unwrap_or_default() + OFF_SCALE);
    let openers =
        (1..3).filter_map(|phase| kind.phase_name(phase).zip(car.laps.iter().find(|lap| lap.phase == Some(phase))));
    openers.fold(shading.of_cars(chart, &[car]), |chart, (phase, lap)| {
        let before = f64::from(lap.number) - 0.5;
        chart.mark(before, before, format!("{phase} begins"))
    })
}

/// Before OpenF1 there are no team colours, tyres or safety cars on record.
pub(super) fn historical_lap_times(title: &str, name: &str, data: &LapTimes, in_laps: &[u32]) -> Chart {
    let times = || data.laps.iter().filter_map(|row| Some((row.lap, row.time_s?)));
    let median = Millis::median(times().filter_map(|(_, time)| Millis::from_seconds(time)));
    let median = median.map_or(0.0, Millis::seconds);
    let is_slow = |row: &LapTimeRow| row.time_s > Some(median * UNMARKED_SAFETY_CAR);
    let unmarked = |row: &LapTimeRow| row.time_s.filter(|_| row.lap > 1 && row.marks.is_none());
    let rows: Vec<_> = data.laps.iter().collect();
    let pace = rows.iter().filter(|row| !is_slow(row)).filter_map(|row| unmarked(row));
    let spells = rows.chunk_by(|one, next| is_slow(one) && is_slow(next)).filter(|run| run.len() >= WET_SPELL);
    let wet = spells.flatten().filter_map(|row| unmarked(row)).filter(|time| *time < median * STOPPAGE);
    let panel = time_panel(Part::Lap, vec![Line::new(name, by_lap(times()))], holding(pace.collect(), wet));
    let chart = Chart::lines(format!("{name}'s lap times, {title}"), laps(), vec![panel])
        .subtitle(format!("{OFF_SCALE} Safety cars are not on record."));
    let in_laps = data.laps.iter().filter(|row| in_laps.contains(&row.lap));
    in_laps.fold(chart, |chart, row| chart.mark(row.lap.into(), row.lap.into(), "Pit"))
}
