//! The tables of a telemetry answer.

use mcp_common::number::decimals;
use mcp_common::{Answer, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::analysis::{LapComparison, TracedLap};
use super::delta::{Alignment, Stretch};
use super::summary;
use crate::analysis::sessions::ResolvedSession;

const LAST_YEAR_OF_DRS: u16 = 2025;
const TRACE_STEPS: u32 = 80;

#[derive(Serialize, JsonSchema)]
pub(super) struct Telemetry {
    laps: Table<LapRow>,
    timed_gaps: Table<LineRow>,
    stretches: Table<StretchRow>,
    braking: Table<ZoneRow>,
    other_braking: Table<ZoneRow>,
    trace: Table<TraceRow>,
}

#[derive(Serialize, JsonSchema)]
struct LapRow {
    driver: String,
    lap: u32,
    time_s: f64,
    top_speed_kmh: u16,
    min_speed_kmh: u16,
    full_throttle_percent: Option<f64>,
    braking_percent: Option<f64>,
    drs_open_percent: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct LineRow {
    after_sector: usize,
    distance_m: i64,
    running_gap_s: f64,
    unanchored_gap_s: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct StretchRow {
    from_m: i64,
    to_m: i64,
    min_speed_kmh: Option<u16>,
    other_min_speed_kmh: Option<u16>,
    gap_s: f64,
    running_gap_s: f64,
}

#[derive(Serialize, JsonSchema)]
struct ZoneRow {
    entry_m: i64,
    entry_kmh: u16,
    entry_gear: Option<u16>,
    apex_m: i64,
    apex_kmh: u16,
    apex_gear: Option<u16>,
}

#[derive(Serialize, JsonSchema)]
struct TraceRow {
    distance_m: i64,
    speed_kmh: Option<i64>,
    throttle_percent: Option<u16>,
    braking: Option<bool>,
    gear: Option<u16>,
    other_speed_kmh: Option<i64>,
    other_throttle_percent: Option<u16>,
    other_braking: Option<bool>,
    other_gear: Option<u16>,
    running_gap_s: Option<f64>,
}

pub(super) fn answer(
    found: &ResolvedSession,
    run: &TracedLap,
    other: Option<&TracedLap>,
    with_trace: bool,
) -> Answer<Telemetry> {
    let comparison = other.map(|other| LapComparison::new(run, other));
    let comparison = comparison.as_ref();
    let alignment = comparison.and_then(|comparison| comparison.alignment.as_ref().ok());
    let has_drs = found.meeting.year <= LAST_YEAR_OF_DRS;
    let runs = || [run].into_iter().chain(other);

    let others_zones = other.into_iter().flat_map(|other| {
        zone_rows(other, move |seconds| {
            alignment.map_or_else(|| other.trace.metres_at(seconds), |alignment| alignment.others_metres(seconds))
        })
    });
    let steps = (0..=TRACE_STEPS).filter(|_| with_trace);
    let distances = steps.map(|step| f64::from(step) / f64::from(TRACE_STEPS) * run.trace.length());
    let data = Telemetry {
        laps: runs().map(|run| lap_row(run, has_drs)).collect(),
        timed_gaps: comparison.into_iter().flat_map(|comparison| line_rows(run, comparison)).collect(),
        stretches: comparison.into_iter().flat_map(|comparison| &comparison.stretches).map(stretch_row).collect(),
        braking: zone_rows(run, |seconds| run.trace.metres_at(seconds)).collect(),
        other_braking: others_zones.collect(),
        trace: distances.map(|metres| trace_row(run, other.zip(alignment), metres)).collect(),
    };
    let findings = match comparison {
        Some(comparison) => summary::of_two(found, run, comparison),
        None => vec![summary::of_one(found, run)],
    };
    Answer::told(findings, data)
        .notes(found.notes.clone())
        .notes(runs().flat_map(summary::lap_notes))
        .notes(comparison.map(|comparison| summary::alignment_note(run, comparison)))
        .note("Distance is worked out from speed, sampled about 4 times a second, so a braking point can be 20 m or more out. OpenF1 names no corners.")
        .notes((!has_drs).then(|| "There is no DRS from 2026, and OpenF1 has no data on active aero or the battery.".into()))
}

#[expect(clippy::cast_possible_truncation, reason = "a lap's metres and speeds are small")]
fn whole(value: f64) -> i64 {
    value.round() as i64
}

fn lap_row(run: &TracedLap, has_drs: bool) -> LapRow {
    let TracedLap { chosen, trace, .. } = run;
    let rounded = |percent: Option<f64>| percent.map(|percent| decimals(percent, 1));
    LapRow {
        driver: chosen.driver.surname.clone(),
        lap: chosen.lap.number,
        time_s: chosen.time.seconds(),
        top_speed_kmh: trace.top_speed(),
        min_speed_kmh: run.lowest_speed(),
        full_throttle_percent: rounded(trace.full_throttle_percent()),
        braking_percent: rounded(trace.percent_of_time(|sample| sample.braking)),
        drs_open_percent: rounded(trace.percent_of_time(|sample| sample.drs_open).filter(|_| has_drs)),
    }
}

fn line_rows(run: &TracedLap, comparison: &LapComparison) -> Vec<LineRow> {
    let lines = comparison.lines.iter().map(|line| LineRow {
        after_sector: line.sector,
        distance_m: whole(line.metres),
        running_gap_s: line.timed_gap.seconds(),
        unanchored_gap_s: line.unanchored_gap.map(|gap| decimals(gap, 3)),
    });
    let distance_m = whole(run.trace.length());
    lines
        .chain([LineRow {
            after_sector: 3,
            distance_m,
            running_gap_s: comparison.gap.seconds(),
            unanchored_gap_s: None,
        }])
        .collect()
}

fn stretch_row(stretch: &Stretch) -> StretchRow {
    let [before, after] = [stretch.gap_before, stretch.gap_after].map(|gap| decimals(gap, 3));
    StretchRow {
        from_m: whole(stretch.from),
        to_m: whole(stretch.to),
        min_speed_kmh: stretch.lowest_speeds[0],
        other_min_speed_kmh: stretch.lowest_speeds[1],
        gap_s: decimals(after - before, 3),
        running_gap_s: after,
    }
}

fn zone_rows(run: &TracedLap, metres_at: impl Fn(f64) -> f64) -> impl Iterator<Item = ZoneRow> {
    run.zones.iter().map(move |zone| ZoneRow {
        entry_m: whole(metres_at(zone.entry.seconds)),
        entry_kmh: zone.entry.speed,
        entry_gear: zone.entry.gear,
        apex_m: whole(metres_at(zone.apex.seconds)),
        apex_kmh: zone.apex.speed,
        apex_gear: zone.apex.gear,
    })
}

fn trace_row(run: &TracedLap, aligned: Option<(&TracedLap, &Alignment)>, metres: f64) -> TraceRow {
    let (own, speed) = run.trace.reading_at(run.trace.seconds_at(metres)).unzip();
    let (others, others_speed) =
        aligned.and_then(|(other, alignment)| other.trace.reading_at(alignment.others_seconds(metres))).unzip();
    let [own, others] = [own, others].map(|sample| sample.copied().unwrap_or_default());
    TraceRow {
        distance_m: whole(metres),
        speed_kmh: speed.map(whole),
        throttle_percent: own.throttle,
        braking: own.braking,
        gear: own.gear,
        other_speed_kmh: others_speed.map(whole),
        other_throttle_percent: others.throttle,
        other_braking: others.braking,
        other_gear: others.gear,
        running_gap_s: aligned.map(|(_, alignment)| decimals(alignment.gap_at(metres), 3)),
    }
}
