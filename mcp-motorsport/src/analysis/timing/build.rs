//! Joins OpenF1's tables into the lap model. The feed marks out-laps; every other mark is worked out here.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use jiff::Timestamp;

use super::model::{Car, Dropped, Lap, Tables, Timing};
use super::neutralisations::{Interruptions, Neutralised, Period};
use super::stints::{self, Stint};
use super::{deletions, phases, pit_lane};
use crate::model::millis::Millis;
use crate::model::session_kind::SessionKind;
use crate::sources::openf1::{LapRow, ResultRow, StintRow, race_result};

/// Sectors that miss the lap time by more than this are a fault, not rounding.
const SUM_TOLERANCE: Millis = Millis(10);
/// How well the time between two laps' starts matches the lap time.
const CLOCK_TOLERANCE: Millis = Millis(1000);
/// A wet lap with a pit stop behind the safety car takes about two quick laps. Past this many, the car stood still.
const STOPPED_FACTOR: i64 = 3;
/// A lap this slow, against the car's best, was not an attempt at a time.
const IN_LAP_PERCENT: i64 = 112;

/// In km/h. Any other reading is a sensor's fault.
const REAL_SPEEDS: RangeInclusive<u32> = 1..=400;

pub(crate) fn timing(kind: SessionKind, tables: Tables) -> Timing {
    let is_race = kind.is_race();
    let rulings = deletions::rulings(tables.control);
    let quick_lap = quick_lap(tables.laps);
    let clean_start = clean_start(tables, quick_lap).filter(|_| is_race);
    let interruptions = Interruptions::new(tables.control, clean_start);
    let periods = &interruptions.periods;
    let mut results = if is_race { race_result::repaired(tables.results) } else { tables.results.to_vec() };
    results.sort_by_key(|row| (row.position.is_none(), row.position));

    let mut numbers: BTreeSet<_> = tables.laps.iter().map(|row| row.driver_number).collect();
    numbers.extend(results.iter().map(|row| row.driver_number));
    numbers.extend(tables.stints.iter().filter(|_| is_race).map(|row| row.driver_number));
    let mut cars = BTreeMap::new();
    for number in numbers {
        let result = results.iter().find(|row| row.driver_number == number);
        let laps_completed = result.and_then(|row| row.number_of_laps);
        let mut laps = laps_of(number, tables.laps, is_race);
        drop_what_does_not_add_up(&mut laps);
        if let Some(last) = laps.last_mut() {
            let counted = is_race && laps_completed.is_some_and(|completed| last.number <= completed);
            last.unfinished = last.time.is_none() && last.sectors[2].is_none() && !counted;
        }
        let stops = tables.pits.iter().filter(|row| is_race && row.driver_number == number);
        mark_pit_laps(&mut laps, &stops.filter_map(|row| row.lap_number).collect());
        let stints = if is_race { Vec::new() } else { runs(number, tables.stints, &mut laps) };
        mark_neutralised(&mut laps, periods, quick_lap, is_race);
        if !is_race {
            mark_last_in_lap(&mut laps);
        }
        deletions::mark(&mut laps, number, &rulings, is_race);
        let car = Car {
            laps,
            stints,
            official_times: result.filter(|_| !is_race).map(ResultRow::times).unwrap_or_default(),
            laps_completed,
            retired: is_race && result.is_some_and(|row| row.dnf == Some(true)),
            disqualified: result.is_some_and(|row| row.dsq == Some(true)),
            ..Car::default()
        };
        cars.insert(number, car);
    }
    if is_race {
        pit_lane::reconcile(&mut cars, tables, periods);
        for car in cars.values_mut() {
            mark_pit_laps(&mut car.laps, &car.visits.iter().map(|visit| visit.lap).collect());
        }
    } else {
        phases::mark(cars.values_mut(), tables.control);
    }
    Timing::new(cars, results, interruptions, tables.stints.iter().any(|row| row.lap_start.is_some()))
}

/// The stints of qualifying or practice. Where an out-lap is missing, only the change of tyres shows the in-lap.
fn runs(car: u32, rows: &[StintRow], laps: &mut [Lap]) -> Vec<Stint> {
    let stints = stints::stints(rows.iter().filter(|row| row.driver_number == car), laps);
    let firsts = stints.iter().map(|stint| *stint.laps.start());
    let unseen = firsts.filter(|&first| laps.iter().all(|lap| lap.number != first));
    let in_laps = unseen.filter_map(|first| first.checked_sub(1)).collect();
    mark_pit_laps(laps, &in_laps);
    stints
}

/// When a race began, if its laps show that no red flag then brought the field in.
///
/// The start time alone is no proof: after a red flag on lap 1, the feed can give that of the resumption.
fn clean_start(tables: Tables, quick_lap: Millis) -> Option<Timestamp> {
    let laps = |number| tables.laps.iter().filter(move |row| row.lap_number == Some(number));
    let is_long =
        |seconds: Option<f64>| seconds.and_then(Millis::from_seconds) > Some(Millis(quick_lap.0 * STOPPED_FACTOR));
    let stood = laps(1).chain(laps(2)).any(|row| is_long(row.lap_duration))
        || tables.pits.iter().any(|row| row.lap_number <= Some(2) && is_long(row.lane_duration.or(row.pit_duration)));
    let came_in = laps(2).chain(laps(3)).filter(|row| row.is_pit_out_lap == Some(true)).count();
    let by_lap_2 = || Millis(-quick_lap.0 * STOPPED_FACTOR).after(laps(2).filter_map(|row| row.date_start).min()?);
    let start = laps(1).filter_map(|row| row.date_start).min().or_else(by_lap_2);
    start.filter(|_| !stood && came_in * 2 < laps(2).count())
}

/// A flying lap at this circuit: the field's tenth percentile, which a few false times cannot move.
fn quick_lap(rows: &[LapRow]) -> Millis {
    let mut times: Vec<_> = rows.iter().filter_map(|row| Millis::from_seconds(row.lap_duration?)).collect();
    times.sort_unstable();
    times.get(times.len() / 10).copied().unwrap_or(Millis(90_000))
}

fn laps_of(car: u32, rows: &[LapRow], is_race: bool) -> Vec<Lap> {
    let time = |seconds: Option<f64>| seconds.and_then(Millis::from_seconds);
    let lap = |row: &LapRow| {
        let number = row.lap_number.filter(|&number| number > 0)?;
        let from_the_grid = is_race && number == 1;
        Some(Lap {
            number,
            start: row.date_start,
            time: time(row.lap_duration),
            sectors: [row.duration_sector_1, row.duration_sector_2, row.duration_sector_3].map(time),
            speeds: [row.st_speed, row.i1_speed, row.i2_speed].map(|kmh| kmh.filter(|kmh| REAL_SPEEDS.contains(kmh))),
            from_the_grid,
            // Some races flag lap 1 as an out-lap and some do not.
            out_lap: row.is_pit_out_lap == Some(true) && !from_the_grid,
            ..Lap::default()
        })
    };
    let mut laps: Vec<_> = rows.iter().filter(|row| row.driver_number == car).filter_map(lap).collect();
    laps.sort_by_key(|lap| (lap.number, lap.time.is_none()));
    laps.dedup_by_key(|lap| lap.number);
    laps
}

fn next_start(laps: &[Lap], index: usize) -> Option<Timestamp> {
    laps.get(index + 1).filter(|next| next.number - 1 == laps[index].number)?.start
}

/// Keeps the lap time and drops the sectors, unless the time between the laps' starts matches only the sectors' sum.
fn drop_what_does_not_add_up(laps: &mut [Lap]) {
    for index in 0..laps.len() {
        let by_clock = laps[index].start.zip(next_start(laps, index)).map(|(start, end)| Millis::between(start, end));
        let fits_clock = |time: Millis| by_clock.is_some_and(|clock| (clock - time).abs() <= CLOCK_TOLERANCE);
        let lap = &mut laps[index];
        let Some((time, sum)) = lap.time.zip(lap.sectors.into_iter().sum::<Option<Millis>>()) else {
            continue;
        };
        if (time - sum).abs() <= SUM_TOLERANCE {
            continue;
        }
        if fits_clock(sum) && !fits_clock(time) {
            (lap.time, lap.dropped) = (None, Some(Dropped::Time));
        } else {
            (lap.sectors, lap.dropped) = ([None; 3], Some(Dropped::Sectors));
        }
    }
}

/// An in-lap and the out-lap after it each imply the other.
fn mark_pit_laps(laps: &mut [Lap], known_in_laps: &BTreeSet<u32>) {
    let before_out_laps = laps.iter().filter(|lap| lap.out_lap).map(|lap| lap.number - 1);
    let in_laps: BTreeSet<_> = before_out_laps.chain(known_in_laps.iter().copied()).collect();
    for lap in laps {
        lap.in_lap |= in_laps.contains(&lap.number);
        lap.out_lap |= !lap.from_the_grid && in_laps.contains(&(lap.number - 1));
    }
}

/// Outside a race, a slow last lap is the way back to the pits, though no out-lap follows to show it.
fn mark_last_in_lap(laps: &mut [Lap]) {
    let to_last_sector = |lap: &Lap| Some(lap.sectors[0]? + lap.sectors[1]?);
    let Some((last, earlier)) = laps.split_last_mut() else { return };
    let is_slow = |time: fn(&Lap) -> Option<Millis>| {
        let best = earlier.iter().filter_map(time).min();
        time(last).zip(best).is_some_and(|(time, best)| time.0 * 100 > best.0 * IN_LAP_PERCENT)
    };
    // The line is often beyond the garage, so an in-lap may have no last sector and no time.
    if is_slow(|lap| lap.time) || is_slow(to_last_sector) {
        (last.in_lap, last.unfinished) = (true, false);
    }
}

/// When the car was on this lap. Outside a race the feed's laps run on into the garage, so there they are cut short.
fn span(laps: &[Lap], index: usize, quick_lap: Millis, is_race: bool) -> Option<(Timestamp, Timestamp)> {
    let (lap, next) = (&laps[index], next_start(laps, index));
    let length = lap.time.unwrap_or(quick_lap);
    let start = lap.start.or_else(|| Millis(-length.0).after(next?))?;
    if is_race {
        return Some((start, next.or_else(|| length.after(start))?));
    }
    let end = length.min(quick_lap + quick_lap).after(start)?;
    Some((start, next.map_or(end, |next| next.min(end))))
}

fn mark_neutralised(laps: &mut [Lap], periods: &[Period], quick_lap: Millis, is_race: bool) {
    let too_long = Millis(quick_lap.0 * STOPPED_FACTOR);
    let mut restart_on = None;
    for index in 0..laps.len() {
        let span = span(laps, index, quick_lap, is_race);
        let lap = &mut laps[index];
        let during = periods.iter().filter(|period| match span {
            Some((start, end)) => period.overlaps(start, end),
            None => is_race && period.covers_lap(lap.number),
        });
        lap.neutralised = during.map(|period| period.cause).max();
        lap.stopped = lap.time.is_some_and(|time| time > too_long);
        if !is_race {
            continue;
        }
        let restarting = restart_on == Some(lap.number);
        if restarting {
            lap.neutralised = lap.neutralised.max(Some(Neutralised::Restart));
        }
        let stood = span.is_some_and(|(start, end)| Millis::between(start, end) > too_long) || lap.stopped;
        // A lone car that stands for repairs gets no restart, but where there is no red flag on record it may be one.
        if lap.neutralised == Some(Neutralised::RedFlag) || stood && periods.is_empty() || restarting && lap.out_lap {
            restart_on = lap.number.checked_add(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::timing::Part;
    use crate::analysis::timing::fixtures::{Feed, flag, message};
    use crate::sources::openf1::PitRow;

    fn clean(feed: &Feed) -> Vec<u32> {
        feed.timing(SessionKind::Race).car(7).laps.iter().filter(|lap| lap.is_clean()).map(|lap| lap.number).collect()
    }

    fn six_laps() -> Feed {
        Feed::default().car(7, &[90.0; 6])
    }

    #[test]
    fn a_stop_shows_in_any_of_three_tables() {
        assert_eq!(clean(&six_laps().out_laps(7, &[1, 4])), [2, 5, 6]);

        let mut feed = six_laps();
        feed.pits.push(PitRow { driver_number: 7, lap_number: Some(3), ..PitRow::default() });
        assert_eq!(clean(&feed), [2, 5, 6]);

        let mut feed = six_laps().stints(7, &[(1, 3, "SOFT"), (3, 6, "HARD")]);
        feed.laps.remove(3);
        assert_eq!(clean(&feed), [2, 5, 6]);
        assert_eq!(feed.timing(SessionKind::Race).car(7).missing_laps(), [4]);
    }

    #[test]
    fn an_untimed_last_lap_of_qualifying_is_an_in_lap_only_if_it_was_slow() {
        for (sector_2, marks) in [(45.0, (true, false)), (30.0, (false, true))] {
            let mut feed = six_laps();
            let last = &mut feed.laps[5];
            (last.lap_duration, last.duration_sector_2, last.duration_sector_3) = (None, Some(sector_2), None);
            let timing = feed.timing(SessionKind::Qualifying);
            assert_eq!((timing.car(7).laps[5].in_lap, timing.car(7).laps[5].unfinished), marks);
        }
    }

    #[test]
    fn a_safety_car_marks_the_laps_that_the_car_was_on() {
        let mut feed = six_laps();
        feed.control = vec![message(200, "SAFETY CAR DEPLOYED"), flag(360, "CLEAR")];
        assert_eq!(clean(&feed), [2, 5, 6]);

        for lap in &mut feed.laps {
            lap.date_start = None;
        }
        (feed.control[0].lap_number, feed.control[1].lap_number) = (Some(3), Some(4));
        assert_eq!(clean(&feed), [2, 5, 6]);
    }

    #[test]
    fn a_red_flag_takes_the_restart_with_it_even_without_race_control() {
        let mut feed = Feed::default().car(7, &[90.0, 90.0, 2400.0, 150.0, 97.0, 90.0]).out_laps(7, &[4]);
        assert_eq!(clean(&feed), [2, 6]);
        feed.control = vec![flag(200, "RED"), flag(300, "CLEAR")];
        assert_eq!(clean(&feed), [2, 6]);
    }

    #[test]
    fn sectors_that_do_not_add_up_are_never_a_best() {
        let mut feed = six_laps();
        feed.laps[2].duration_sector_2 = Some(3.0);
        let timing = feed.timing(SessionKind::Race);
        assert_eq!(timing.car(7).laps[2].dropped, Some(Dropped::Sectors));
        assert_eq!(timing.car(7).best(Part::Sector(1)).unwrap().time, Millis(30_000));
    }

    #[test]
    fn a_lap_time_that_neither_sectors_nor_clock_support_is_never_a_best() {
        let mut feed = six_laps();
        feed.laps[2].lap_duration = Some(60.0);
        let timing = feed.timing(SessionKind::Race);
        assert_eq!(timing.car(7).laps[2].dropped, Some(Dropped::Time));
        assert_eq!(timing.car(7).best_lap().unwrap().time, Millis(90_000));
    }

    #[test]
    fn the_lap_a_car_retires_on_is_not_pace_but_its_sectors_can_be_bests() {
        let mut feed = six_laps();
        let last = &mut feed.laps[5];
        (last.lap_duration, last.duration_sector_2, last.duration_sector_3) = (None, Some(29.0), None);
        assert_eq!(clean(&feed), [2, 3, 4, 5]);
        assert_eq!(feed.timing(SessionKind::Race).car(7).best(Part::Sector(1)).unwrap().time, Millis(29_000));
    }
}
