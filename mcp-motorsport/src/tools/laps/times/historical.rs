//! `get_lap_times` before OpenF1 began: Jolpica's race laps, which have no sectors or tyres.

use mcp_common::{Answer, text};

use super::answer::{BestRow, LapTimeRow, LapTimes};
use super::chart::historical_lap_times;
use super::load::HistoricalLaps;
use crate::analysis::sessions::FIRST_TIMED_YEAR;
use crate::model::millis::Millis;
use crate::tools::sessions::{ChartArg, Entrant};

/// A lap this many times the driver's best includes a stoppage.
const STOPPED_FACTOR: i64 = 3;

pub(super) async fn answer(loaded: HistoricalLaps, chart: &ChartArg) -> Answer<LapTimes> {
    let HistoricalLaps { title, entry, laps, in_laps: stops, notes } = loaded;
    let in_laps = stops.as_deref().unwrap_or_default();

    // The result's best lap is official, and the lap list has known errors.
    let quickest = laps.iter().filter_map(|lap| Some((lap.time?, Some(lap.number)))).min();
    let best = entry.best_lap.map(|best| (best.time, best.lap)).or(quickest);
    let rows = laps.iter().map(|lap| LapTimeRow {
        lap: lap.number,
        time_s: lap.time.map(Millis::seconds),
        marks: marks(lap.number, lap.time.zip(best).map(|(time, (best, _))| (time, best)), in_laps),
        position: lap.position.map(|position| position as usize),
        ..LapTimeRow::default()
    });
    let data = LapTimes {
        session_key: None,
        driver: Entrant {
            driver_number: entry.number.unwrap_or_default(),
            name: Some(entry.name.clone()),
            code: entry.code.clone(),
            team: entry.team.clone(),
        },
        bests: best.iter().map(|&(time, lap)| BestRow { part: "lap".into(), time_s: time.seconds(), lap }).collect(),
        laps: rows.collect(),
    };
    let missing = entry.laps.map(|done| (done as usize).saturating_sub(laps.len())).filter(|missing| *missing > 0);
    let chart = chart.is_wanted().then(|| historical_lap_times(&title, &entry.surname, &data, in_laps));
    Answer::new(summary(&entry.surname, &title, best, laps.len(), in_laps), data)
        .notes(notes)
        .notes(missing.map(|missing| format!("Jolpica lacks {} of those completed.", text::count(missing, "lap"))))
        .notes(
            stops.is_none().then(|| "Pit stops could not be had, so in-laps and out-laps are not marked.".to_owned()),
        )
        .note("Laps behind a safety car are not marked.")
        .with_chart(chart)
        .await
}

fn marks(lap: u32, time_and_best: Option<(Millis, Millis)>, in_laps: &[u32]) -> Option<String> {
    let marks = [
        in_laps.iter().any(|in_lap| in_lap + 1 == lap).then_some("out-lap"),
        in_laps.contains(&lap).then_some("in-lap"),
        time_and_best.filter(|(time, best)| time.0 > best.0 * STOPPED_FACTOR).map(|_| "stopped"),
    ];
    Some(marks.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|marks| !marks.is_empty())
}

fn summary(name: &str, title: &str, best: Option<(Millis, Option<u32>)>, laps: usize, in_laps: &[u32]) -> String {
    let Some((time, lap)) = best else { return format!("{name} completed no timed lap in the {title}.") };
    let lap = lap.map(|lap| format!(" (lap {lap})")).unwrap_or_default();
    let stops = match in_laps {
        [] => String::new(),
        [lap] => format!(", with a visit to the pits on lap {lap}"),
        _ => format!(", with visits to the pits on laps {}", text::list(in_laps)),
    };
    format!(
        "{name}'s best lap in the {title} was {time}{lap}. {} on record{stops}. Before {FIRST_TIMED_YEAR} the times are \
         Jolpica's, with no sectors or tyres.",
        text::count(laps, "lap")
    )
}
