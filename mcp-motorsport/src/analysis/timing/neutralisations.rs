//! Safety cars and red flags, read from race control's messages.

use jiff::Timestamp;

use crate::model::millis::Millis;
use crate::sources::openf1::ControlRow;

/// Why cars were not racing, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Neutralised {
    /// The lap to the grid, or the start, after a red flag. No message announces it.
    Restart,
    VirtualSafetyCar,
    SafetyCar,
    RedFlag,
}

impl Neutralised {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Restart => "restart",
            Self::VirtualSafetyCar => "virtual safety car",
            Self::SafetyCar => "safety car",
            Self::RedFlag => "red flag",
        }
    }
}

/// A moment of the session, by the clock and by the leader's lap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub at: Timestamp,
    pub lap: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub cause: Neutralised,
    pub start: Moment,
    /// `None` if it was never called off.
    pub end: Option<Moment>,
    /// From when the safety car led the field through the pit lane, and until when, if that was before its end.
    lane: Option<(Moment, Option<Moment>)>,
}

/// Everything that stopped the cars from racing in one session.
#[derive(Debug, Default)]
pub(crate) struct Interruptions {
    /// In order. One ends where the next begins, as when a safety car becomes a red flag.
    pub periods: Vec<Period>,
    /// A red flag before a race began, which interrupts no lap.
    pub suspended_start: Option<Timestamp>,
}

/// Lap start times are approximate, so a shorter overlap than this is none.
const CLOCK_SLACK: Millis = Millis(1000);
/// Racing resumes about this long after "ending" or "in this lap", unless "track clear" says when.
const ENDING_TAKES: Millis = Millis(15_000);
/// "Track clear" belongs to the "in this lap" before it only if it comes within a slow lap.
const LONGEST_ENDING: Millis = Millis(240_000);

/// A red flag this close to word of an abandoned start is for that start.
const SAME_DECISION: Millis = Millis(120_000);

impl Period {
    pub(crate) fn covers(&self, at: Timestamp) -> bool {
        self.start.at <= at && self.end.is_none_or(|end| at <= end.at)
    }

    /// Whether a car that entered the pit lane then, or at an unknown time on that lap, was following the safety car.
    pub(super) fn leads_through_lane(&self, at: Option<Timestamp>, lap: u32) -> bool {
        self.lane.is_some_and(|(start, end)| {
            let span = Self { start, end: end.or(self.end), ..*self };
            // The lap on which the lane is given up ends on the straight.
            at.map_or(span.covers_lap(lap) && span.end.is_none_or(|end| end.lap > Some(lap)), |at| span.covers(at))
        })
    }

    pub(super) fn overlaps(&self, start: Timestamp, end: Timestamp) -> bool {
        Millis::between(self.start.at, end) > CLOCK_SLACK
            && self.end.is_none_or(|over| Millis::between(start, over.at) > CLOCK_SLACK)
    }

    /// For a lap with no clock time. It is a lap out for a lapped car.
    pub(crate) fn covers_lap(&self, number: u32) -> bool {
        self.start.lap.is_some_and(|first| first <= number)
            && self.end.is_none_or(|over| over.lap.is_some_and(|last| number <= last))
    }
}

enum Signal {
    Start(Neutralised),
    Ending,
    TrackClear,
    /// Ends a red flag only: the pit exit also opens while a race starts behind the safety car.
    Resumed,
    /// Can only be shown once any period is over, which covers for a lost message.
    Over,
    ThroughTheLane,
    BackOnTheStraight,
    /// How a race that began behind the safety car gets under way.
    Released,
    Other,
}

fn signal(row: &ControlRow) -> Signal {
    let track_flag = row.flag.as_deref().filter(|_| row.scope.as_deref() == Some("Track"));
    match (track_flag, row.message.as_deref().unwrap_or_default().trim()) {
        (_, "VIRTUAL SAFETY CAR DEPLOYED" | "VSC DEPLOYED") => Signal::Start(Neutralised::VirtualSafetyCar),
        (_, "SAFETY CAR DEPLOYED") => Signal::Start(Neutralised::SafetyCar),
        (Some("RED"), _) | (_, "RED FLAG" | "SESSION ABORTED") => Signal::Start(Neutralised::RedFlag),
        (_, text) if text.starts_with("RED FLAG - ") => Signal::Start(Neutralised::RedFlag),
        (_, "VIRTUAL SAFETY CAR ENDING" | "VSC ENDING" | "SAFETY CAR IN THIS LAP") => Signal::Ending,
        (Some("CLEAR"), _) => Signal::TrackClear,
        (Some("GREEN"), _) | (_, "SESSION STARTED") => Signal::Resumed,
        (Some("CHEQUERED"), _) | (_, "DRS ENABLED" | "OVERTAKE ENABLED") => Signal::Over,
        (_, text) if text.contains("INCIDENT") || text.contains("PENALTY") => Signal::Other,
        (_, text) if text.contains("WILL START BEHIND THE SAFETY CAR") => Signal::Start(Neutralised::SafetyCar),
        (_, text) if text.contains("THROUGH") && text.contains("PIT") || text.contains("WILL USE PIT LANE") => {
            Signal::ThroughTheLane
        }
        (_, text) if text.contains("START/FINISH STRAIGHT") => Signal::BackOnTheStraight,
        (_, text) if text.contains("ROLLING START") || text.contains("STANDING START") => Signal::Released,
        _ => Signal::Other,
    }
}

impl Interruptions {
    /// `clean_start` is when a race began, where its laps show that its first was not stopped.
    pub(super) fn new(control: &[ControlRow], clean_start: Option<Timestamp>) -> Self {
        let said = |words: &'static [&str]| {
            let on_lap_1 = control.iter().filter(|row| row.lap_number == Some(1));
            let says = move |text: &str| words.iter().any(|words| text.contains(words));
            on_lap_1.filter(move |row| row.message.as_deref().is_some_and(says)).filter_map(|row| row.date)
        };
        let is_before_the_start = |red: &Period| {
            let mut abandoned = said(&["PROCEDURE SUSPENDED", "ABORTED START", "START ABORTED"]);
            red.cause == Neutralised::RedFlag
                && red.start.lap <= Some(1)
                && (abandoned.any(|at| Millis::between(at, red.start.at).abs() < SAME_DECISION)
                    || said(&["WILL START"]).chain(clean_start).any(|at| at > red.start.at))
        };
        let (called_off, periods): (Vec<_>, Vec<_>) = periods(control).into_iter().partition(is_before_the_start);
        Self { periods, suspended_start: called_off.first().map(|red| red.start.at) }
    }
}

fn periods(control: &[ControlRow]) -> Vec<Period> {
    let mut signals: Vec<_> =
        control.iter().filter_map(|row| Some((Moment { at: row.date?, lap: row.lap_number }, signal(row)))).collect();
    signals.sort_by_key(|(moment, _)| moment.at);

    let mut periods: Vec<Period> = Vec::new();
    let mut ending_since = None;
    for (now, signal) in signals {
        if let Some(red) = periods.last_mut().filter(|last| last.cause == Neutralised::RedFlag && last.end.is_none())
            && is_laps_later(red.start, now)
        {
            // The message that ended it is lost, so it is kept to its own lap.
            red.end = Some(Moment { at: ENDING_TAKES.after(red.start.at).unwrap_or(now.at), ..red.start });
        }
        let open = periods.last_mut().filter(|period| period.end.is_none());
        match (signal, open) {
            (Signal::Start(cause), Some(open)) if open.cause == cause => {}
            (Signal::Start(cause), open) => {
                if let Some(open) = open {
                    open.end = Some(now);
                }
                periods.push(Period { cause, start: now, end: None, lane: None });
                ending_since = None;
            }
            (Signal::ThroughTheLane, Some(open)) if open.cause == Neutralised::SafetyCar => {
                open.lane = Some((open.lane.map_or(now, |(start, _)| start), None));
            }
            (Signal::BackOnTheStraight, Some(open)) => open.lane = open.lane.map(|(start, _)| (start, Some(now))),
            (signal @ (Signal::Ending | Signal::Released), Some(open))
                if matches!(signal, Signal::Ending) || open.cause == Neutralised::SafetyCar && now.lap > Some(1) =>
            {
                open.end = Some(Moment { at: ENDING_TAKES.after(now.at).unwrap_or(now.at), ..now });
                ending_since = Some(now.at);
            }
            (Signal::TrackClear | Signal::Over, Some(open)) => open.end = Some(now),
            (Signal::Resumed, Some(open)) if open.cause == Neutralised::RedFlag => open.end = Some(now),
            (Signal::TrackClear, None) => {
                let awaited = ending_since.take().is_some_and(|since| Millis::between(since, now.at) < LONGEST_ENDING);
                if let Some(last) = periods.last_mut().filter(|_| awaited) {
                    last.end = Some(now);
                }
            }
            _ => {}
        }
    }
    periods
}

fn is_laps_later(then: Moment, now: Moment) -> bool {
    then.lap.zip(now.lap).is_some_and(|(then, now)| now > then.saturating_add(2))
}

#[cfg(test)]
mod tests {
    use super::Neutralised::{RedFlag, SafetyCar, VirtualSafetyCar};
    use super::*;
    use crate::analysis::timing::fixtures::{flag, message};

    fn spans(control: &[ControlRow]) -> Vec<(Neutralised, i64, Option<i64>)> {
        let span = |p: &Period| (p.cause, p.start.at.as_second(), p.end.map(|end| end.at.as_second()));
        periods(control).iter().map(span).collect()
    }

    #[test]
    fn a_safety_car_lasts_until_the_track_is_clear() {
        let control = [flag(500, "CLEAR"), message(100, "SAFETY CAR DEPLOYED"), message(400, "SAFETY CAR IN THIS LAP")];
        assert_eq!(spans(&control), [(SafetyCar, 100, Some(500))]);
    }

    #[test]
    fn a_lost_message_does_not_neutralise_the_rest_of_the_race() {
        let control = [message(100, "VSC DEPLOYED"), message(160, "VSC ENDING"), flag(3000, "CLEAR")];
        assert_eq!(spans(&control), [(VirtualSafetyCar, 100, Some(175))]);
        let control = [message(100, "SAFETY CAR DEPLOYED"), message(600, "DRS ENABLED")];
        assert_eq!(spans(&control), [(SafetyCar, 100, Some(600))]);
    }

    #[test]
    fn a_red_flag_takes_over_from_a_safety_car_in_any_wording() {
        for red in [flag(150, "RED"), message(150, "SESSION ABORTED"), message(150, "RED FLAG - RACE SUSPENDED")] {
            let control = [message(100, "SAFETY CAR DEPLOYED"), red, message(2000, "SESSION STARTED")];
            assert_eq!(spans(&control), [(SafetyCar, 100, Some(150)), (RedFlag, 150, Some(2000))]);
        }
    }

    #[test]
    fn an_open_pit_exit_does_not_end_a_safety_car() {
        assert_eq!(spans(&[message(1, "SAFETY CAR DEPLOYED"), flag(9, "GREEN")]), [(SafetyCar, 1, None)]);
    }

    #[test]
    fn talk_of_a_flag_is_not_a_flag() {
        let talk = ["CAR 7 (AAA) NOTED - RED FLAG INFRINGEMENT", "MEDICAL CAR DEPLOYED", "CHEQUERED FLAG"];
        assert_eq!(spans(&talk.map(|text| message(1, text))), []);
    }
}
