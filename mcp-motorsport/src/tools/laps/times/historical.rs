//! `get_lap_times` before OpenF1 began: Jolpica's race laps, which have no sectors or tyres.

use futures_util::future::join;
use mcp_common::{Answer, Error, Result, text};

use super::answer::{BestRow, LapTimeRow, LapTimes};
use super::chart::historical_lap_times;
use crate::analysis::classification;
use crate::analysis::sessions::{Asked, FIRST_TIMED_YEAR};
use crate::model::millis::Millis;
use crate::model::session_kind::Kind;
use crate::sources::history::{self, History};
use crate::tools::sessions::{ChartArg, Entrant};

const FIRST_LAPS_YEAR: u16 = 1996;
/// A lap this many times the driver's best includes a stoppage.
const STOPPED_FACTOR: i64 = 3;

pub(super) async fn lap_times(
    history: &History,
    asked: &Asked,
    driver: &str,
    chart: &ChartArg,
) -> Result<Answer<LapTimes>> {
    if asked.kind != Some(Kind::Race) || asked.year < Some(FIRST_LAPS_YEAR) {
        return Err(Error::caller(format!(
            "Lap times are on record for races from {FIRST_LAPS_YEAR}, and for other sessions from {FIRST_TIMED_YEAR}. \
             get_results has races from 1950, and qualifying times."
        )));
    }
    let mut notes = Vec::new();
    let race = classification::load::race(history, asked, &mut notes).await?;
    let title = race.title();
    let entries: Vec<_> = race.results.iter().map(classification::race_entry).collect();
    let found = classification::entries_of(&entries, driver, &title, &mut notes)?;
    let [entry] = found[..] else {
        let names = text::list(found.iter().map(|entry| &entry.name));
        return Err(Error::caller(format!("{driver:?} fits {names}. Name one.")));
    };
    let finish = race.results.iter().find(|finish| finish.driver.full_name() == entry.name);
    let id = finish.map(|finish| finish.driver.id.as_str()).unwrap_or_default();

    let (laps, stops) = join(history.laps(&race, id), history.in_laps(&race, id)).await;
    let (laps, stops) = (laps?, stops.ok().flatten());
    if laps.is_empty() && entry.laps != Some(0) {
        return Err(Error::service(history::SOURCE, format!("has no lap times for {} in the {title}.", entry.name)));
    }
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
    Ok(Answer::new(summary(&entry.surname, &title, best, laps.len(), in_laps), data)
        .notes(notes)
        .notes(missing.map(|missing| format!("Jolpica lacks {} of those completed.", text::count(missing, "lap"))))
        .notes(
            stops.is_none().then(|| "Pit stops could not be had, so in-laps and out-laps are not marked.".to_owned()),
        )
        .note("Laps behind a safety car are not marked.")
        .with_chart(chart)
        .await)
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
