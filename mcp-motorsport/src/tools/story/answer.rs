//! The answer of `get_race_story`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use mcp_common::chart::Chart;
use mcp_common::{Answer, Paging, Result, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::deleted::{self, Deletion};
use super::event::{Event, What, Within};
use super::facts::Facts;
use super::summary::{self, Record};
use super::{driver, flags, race, stewards, weather};
use crate::analysis::classification;
use crate::analysis::sessions::{Driver, ResolvedSession};
use crate::analysis::timing::clock::time_utc;
use crate::analysis::timing::stewards::{Case, Verdict, cases};
use crate::analysis::timing::{discrepancies, lap_list};
use crate::sources::openf1::{RadioRow, race_result};
use crate::tools::sessions::Entrant;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Story {
    session_key: u32,
    driver: Option<Entrant>,
    /// A race or sprint.
    events: Table<RaceEventRow>,
    /// Any other session.
    timeline: Table<TimedEventRow>,
    movers: Table<MoverRow>,
    deleted_laps: Table<DeletedRow>,
    /// The driver's position at the line, on each lap that changed it.
    positions: Table<PositionRow>,
    radio: Table<ClipRow>,
}

#[derive(Serialize, JsonSchema)]
struct RaceEventRow {
    lap: Option<u32>,
    kind: What,
    event: String,
}

#[derive(Serialize, JsonSchema)]
struct TimedEventRow {
    time_utc: Option<String>,
    phase: Option<String>,
    kind: What,
    event: String,
}

#[derive(Serialize, JsonSchema)]
struct MoverRow {
    driver: String,
    grid: u32,
    finish: u32,
    places_gained: i64,
}

#[derive(Serialize, JsonSchema)]
struct DeletedRow {
    driver: String,
    count: usize,
    laps: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct PositionRow {
    lap: u32,
    position: u32,
}

#[derive(Serialize, JsonSchema)]
struct ClipRow {
    lap: Option<u32>,
    time_utc: Option<String>,
    url: String,
}

pub(super) async fn answer(
    found: &ResolvedSession,
    facts: &Facts,
    driver: Option<&Driver>,
    radio: &[RadioRow],
    chart: Option<Chart>,
    paging: &Paging,
) -> Result<Answer<Story>> {
    let (car, is_race) = (driver.map(|driver| driver.number), facts.kind.is_race());
    let wanted = |event: &Event| {
        car.is_none_or(|car| event.concerns(car)) && found.phase.zip(event.phase).is_none_or(|(asked, of)| asked == of)
    };
    let mut cases = cases(&facts.control);
    cases.retain(|case| wanted(&stewards::event(case, facts)));
    let mut deletions = deleted::deletions(facts);
    deletions.retain(|deletion| wanted(&deletion.event(facts)));
    let mut events = events(facts, car, &cases, &deletions);
    events.retain(wanted);

    let mut story = Story { session_key: found.session.key, driver: driver.map(Entrant::from), ..Story::default() };
    if is_race {
        story.events = events.iter().map(race_row).collect();
    } else {
        story.timeline = events.iter().map(|event| timed_row(facts, event)).collect();
    }
    if let Some(car) = car {
        let changes = driver::position_changes(facts, car).into_iter();
        story.positions = changes.map(|(lap, position)| PositionRow { lap, position }).collect();
        story.radio = clips(facts, car, radio);
    } else if is_race {
        story.movers = race::movers(facts).iter().map(|moved| mover_row(facts, moved)).collect();
        story.deleted_laps = deleted_rows(facts, &deletions);
    }

    // The events stop at a driver's retirement, but the race went on.
    let flags: Vec<_> = flags::events(facts).into_iter().filter(wanted).collect();
    let mut findings =
        summary::findings(found, facts, car, &Record { events: &events, flags, cases: &cases, deletions: &deletions });
    let clips = story.radio.len();
    findings.extend((!radio.is_empty()).then(|| format!("{} on record.", text::count(clips, "team radio clip"))));
    if paging.offset() > 0 {
        let Story { session_key, events, timeline, radio, .. } = story;
        let rest = Story { session_key, ..Story::default() };
        story = if clips > 0 { Story { radio, ..rest } } else { Story { events, timeline, ..rest } };
    }
    let answer = Answer::told(findings, story).notes(found.notes.clone()).notes(notes(facts, car, &cases));
    let answer = answer.with_chart(chart).await;
    match (clips, is_race) {
        (1.., _) => answer.paged(paging, |story| &mut story.radio),
        (0, true) => answer.paged_whole(paging, |story| &mut story.events),
        (0, false) => answer.paged_whole(paging, |story| &mut story.timeline),
    }
}

/// In order. The whole field's story of a race leaves out warnings, investigations and single deleted laps.
fn events(facts: &Facts, car: Option<u32>, cases: &[Case], deletions: &[Deletion]) -> Vec<Event> {
    let mut events = Vec::new();
    if facts.kind.is_race() {
        events.extend(car.map_or_else(|| race::start(facts), |car| driver::start(facts, car)));
        events.extend(race::exits(facts));
        events.extend(car.into_iter().flat_map(|car| driver::pit_visits(facts, car)));
        events.extend(race::lead_changes(facts));
        events.extend(race::demotions(facts));
    }
    events.extend(flags::events(facts));
    events.extend(weather::events(facts));
    let told = cases.iter().filter(|case| car.is_some() || case.penalty().is_some());
    events.extend(told.map(|case| stewards::event(case, facts)));
    if car.is_some() || !facts.kind.is_race() {
        events.extend(deletions.iter().map(|deletion| deletion.event(facts)));
    }
    if facts.kind.is_race() {
        events.extend(car.map_or_else(|| race::finish(facts), |car| driver::finish(facts, car)));
    }
    events.sort_by_key(|event| (event.lap, event.within));
    // A driver's race ends with their retirement, apart from what the stewards decide later.
    if let Some(end) = events.iter().find(|event| event.what == What::Retirement && event.cars.first() == car.as_ref())
    {
        let last = end.lap;
        events.retain(|event| last.is_none() || event.lap <= last || !event.cars.is_empty());
    }
    events
}

fn notes(facts: &Facts, car: Option<u32>, cases: &[Case]) -> Vec<String> {
    let open = cases.iter().filter(|case| matches!(case.verdict, Verdict::Open { .. }));
    let open = open.map(|case| {
        let event = stewards::event(case, facts);
        let when = match (event.within, event.lap) {
            (Within::AfterTheFlag, Some(lap)) => format!("after the flag on lap {lap}"),
            (_, Some(lap)) => format!("on lap {lap}"),
            (_, None) => format!("at {} UTC", time_utc(case.at)),
        };
        format!("{}, announced {when}", stewards::subject(case, facts))
    });
    let open = Some(open.collect::<Vec<_>>().join("; ")).filter(|open| !open.is_empty());
    let open = open.map(|open| format!("Investigated, with no verdict on record: {open}."));
    // With laps, a later time penalty shows as a difference from the finish on track.
    let later = (facts.kind.is_race() && !facts.timing.has_laps() || open.is_some()) && !facts.control.is_empty();
    let later = later.then_some("Penalties decided after the session are not among race control's messages.");

    let holes = lap_list(facts.unplaced_laps()).filter(|_| facts.kind.is_race() && facts.timing.has_laps());
    let holes = holes.map(|laps| format!("The running order is unknown on {laps}, so a lead change may be missing."));

    let absent = Some(text::list(facts.absent().into_iter().map(|number| facts.name(number))));
    let absent = absent.filter(|names| !names.is_empty() && car.is_none() && facts.kind.is_race());
    let absent = absent.map(|names| format!("Entered but not in the result: {names}."));
    let cut_short = !facts.control.is_empty() && !facts.has_every_message();
    let cut_short = cut_short.then(|| "No chequered flag is on record, so later events may be missing.".into());
    let inferred = race_result::inference_note(facts.results(), |car| facts.name(car))
        .filter(|_| car.is_none_or(|car| facts.timing.car(car).disqualified));
    let discrepancies = discrepancies::notes(&Vec::from_iter(car.map(|car| (facts.name(car), facts.timing.car(car)))));
    let notes = [cut_short, inferred, shared_places(facts), open, later.map(String::from), holes, absent];
    discrepancies.into_iter().chain(notes.into_iter().flatten()).collect()
}

fn shared_places(facts: &Facts) -> Option<String> {
    let placed = facts.results().iter().filter_map(|row| Some((row.position?, facts.name(row.driver_number))));
    classification::shared_places(placed)
}

fn race_row(event: &Event) -> RaceEventRow {
    let late = event.within == Within::AfterTheFlag && !matches!(event.what, What::Disqualification | What::Demotion);
    let late = if late { " (announced after the flag)" } else { "" };
    RaceEventRow { lap: event.lap, kind: event.what, event: format!("{}{late}", event.text) }
}

fn timed_row(facts: &Facts, event: &Event) -> TimedEventRow {
    let phase = event.phase.and_then(|phase| facts.kind.phase_name(phase));
    TimedEventRow { time_utc: event.at().map(time_utc), phase, kind: event.what, event: event.text.clone() }
}

fn mover_row(facts: &Facts, moved: &race::Move) -> MoverRow {
    MoverRow { driver: facts.name(moved.car), grid: moved.from, finish: moved.to, places_gained: moved.gain() }
}

fn deleted_rows(facts: &Facts, deletions: &[Deletion]) -> Table<DeletedRow> {
    let mut by_car: BTreeMap<u32, Vec<Option<u32>>> = BTreeMap::new();
    for deletion in deletions {
        by_car.entry(deletion.car).or_default().push(deletion.lap);
    }
    let row = |(car, mut laps): (u32, Vec<Option<u32>>)| {
        laps.sort_unstable();
        let known: Vec<_> = laps.iter().flatten().map(u32::to_string).collect();
        DeletedRow { driver: facts.name(car), count: laps.len(), laps: (!known.is_empty()).then(|| known.join(", ")) }
    };
    let mut rows: Table<_> = by_car.into_iter().map(row).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.count));
    rows
}

/// In order, but with the radio checks before the start last. The lap is the driver's own where that is known.
fn clips(facts: &Facts, car: u32, radio: &[RadioRow]) -> Table<ClipRow> {
    let mut clips: Vec<_> = radio.iter().filter(|row| row.driver_number == car).collect();
    clips.sort_by_key(|row| (row.date.is_none_or(|at| at < facts.clock.start), row.date));
    clips.dedup_by_key(|row| &row.recording_url);
    let lap = |at: Timestamp| {
        let own = facts.timing.car(car).laps.iter().rfind(|lap| lap.start.is_some_and(|start| start <= at));
        let leaders = facts.clock.lap_at(at).filter(|_| facts.kind.is_race() && facts.timing.has_laps());
        own.map(|lap| lap.number).or(leaders).filter(|_| at <= facts.clock.end)
    };
    let row = |row: &RadioRow| ClipRow {
        lap: row.date.and_then(lap),
        time_utc: row.date.map(time_utc),
        url: row.recording_url.clone(),
    };
    clips.into_iter().map(row).collect()
}
