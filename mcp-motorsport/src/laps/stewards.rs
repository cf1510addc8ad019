//! Penalties, warnings and investigations, read from race control's messages.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;

use crate::openf1::ControlRow;

static CAR: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(?:^| )([0-9]{1,2}) \([A-Z]{3}\)").ok());
/// The time of the offence, which newer messages end with.
static STAMP: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r" *\([0-9:]{7,8}\)").ok());

/// A penalty that takes a visit to the pit lane of its own, on which no tyre may be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LanePenalty {
    DriveThrough,
    StopAndGo,
}

impl LanePenalty {
    fn named_in(words: &str) -> Option<Self> {
        match (words.contains("DRIVE") && words.contains("THROUGH"), words.contains("STOP") && words.contains("GO")) {
            (true, _) => Some(Self::DriveThrough),
            (_, true) => Some(Self::StopAndGo),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Such as "5-second time penalty".
    Penalty {
        name: String,
        in_lane: Option<LanePenalty>,
        served: bool,
        withdrawn: bool,
    },
    Warning(&'static str),
    Open {
        after_the_session: bool,
    },
    NoFurtherAction,
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub at: Timestamp,
    pub lap: Option<u32>,
    pub cars: Vec<u32>,
    /// The other cars in the incident that a verdict is about.
    pub others: Vec<u32>,
    /// Such as "turn 6 incident".
    pub incident: Option<String>,
    pub reason: Option<String>,
    pub verdict: Verdict,
}

/// The verdict is read from before the reason, which can itself speak of a penalty.
fn read(row: &ControlRow) -> Option<Case> {
    let message = STAMP.as_ref()?.replace_all(row.message.as_deref()?, "");
    let cars: Vec<_> = CAR.as_ref()?.captures_iter(&message).collect();
    let reason_from = cars.first()?.get(0)?.end();
    let (head, reason) = match message[reason_from..].split_once(" - ") {
        Some((rest, reason)) => (&message[..reason_from + rest.len()], Some(reason.trim())),
        None => (&*message, None),
    };
    let says = |words| head.contains(words);
    let verdict = if says("NO FURTHER") {
        Verdict::NoFurtherAction
    } else if says("UNDER INVESTIGATION") || says("WILL BE INVESTIGATED") {
        Verdict::Open { after_the_session: says("WILL BE") }
    } else if says("NOTED") {
        return None;
    } else if let Some((before, _)) = head.split_once("PENALTY FOR CAR") {
        let withdrawn = ["WITHDRAWN", "RESCINDED", "CANCELLED"].iter().any(|word| message.contains(word));
        Verdict::Penalty {
            name: penalty_name(before),
            in_lane: LanePenalty::named_in(before),
            served: says("SERVED"),
            withdrawn,
        }
    } else if says("BLACK AND WHITE FLAG") {
        Verdict::Warning("black-and-white flag")
    } else if says("REPRIMAND") {
        Verdict::Warning("reprimand")
    } else if says("WARNING FOR CAR") {
        Verdict::Warning("warning")
    } else if says("BLACK FLAG") {
        Verdict::Penalty { name: "black flag".into(), in_lane: None, served: false, withdrawn: false }
    } else {
        return None;
    };
    Some(Case {
        at: row.date?,
        lap: row.lap_number,
        cars: CAR.as_ref()?.captures_iter(head).filter_map(|car| car[1].parse().ok()).collect(),
        others: Vec::new(),
        incident: incident(head),
        reason: reason.map(str::to_lowercase),
        verdict,
    })
}

fn incident(head: &str) -> Option<String> {
    let place = head.split_once("INCIDENT")?.0.rsplit(": ").next()?.trim();
    (!place.is_empty()).then(|| format!("{} incident", place.to_lowercase()))
}

fn penalty_name(before: &str) -> String {
    let kind = before.rsplit(": ").next().and_then(|kind| kind.rsplit(" - ").next()).unwrap_or_default().to_lowercase();
    let kind = kind.replace(" second ", "-second ").replace(" place ", "-place ");
    format!("{}penalty", kind.replace("drive through", "drive-through").replace("stop/go", "stop-and-go"))
}

impl Case {
    /// Whether this later message settles or repeats an investigation.
    fn follows(&self, open: &Self, same_reason: bool) -> bool {
        let Verdict::Open { after_the_session } = open.verdict else { return false };
        let reason_fits = self.reason == open.reason;
        let involved = self.cars.iter().all(|car| open.cars.contains(car));
        match self.verdict {
            // The stewards can penalise another offence than the one they set out to look at.
            Verdict::Penalty { .. } => involved && (reason_fits || !same_reason && !after_the_session),
            Verdict::Warning(_) => involved && reason_fits,
            Verdict::NoFurtherAction => involved && self.cars.len() == open.cars.len() && (reason_fits || !same_reason),
            Verdict::Open { .. } => self.cars == open.cars && (reason_fits || open.reason.is_none()),
        }
    }
}

/// Each case once, as it last stood.
pub(crate) fn cases(control: &[ControlRow]) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let mut heard: Vec<_> = control.iter().filter_map(read).collect();
    heard.sort_by_key(|case| case.at);
    for mut case in heard {
        if let Verdict::Penalty { name, in_lane, served, withdrawn } = &case.verdict
            && (*served || *withdrawn)
        {
            let unserved = Verdict::Penalty { name: name.clone(), in_lane: *in_lane, served: false, withdrawn: false };
            let given = cases.iter_mut().filter(|given| given.cars == case.cars && given.verdict == unserved);
            if let Some(given) = given.min_by_key(|given| given.reason != case.reason) {
                given.verdict = case.verdict;
                continue;
            }
        }
        let repeats = |last: &Case| last.cars == case.cars && last.verdict == case.verdict;
        let was_served = matches!(case.verdict, Verdict::Penalty { served: true, .. });
        if cases.iter().any(|last| repeats(last) && (was_served || last.at == case.at && last.reason == case.reason)) {
            continue;
        }
        let open = [true, false].into_iter().find_map(|same| cases.iter().rposition(|open| case.follows(open, same)));
        if let Some(open) = open {
            let earlier = cases.remove(open);
            case.incident = case.incident.or(earlier.incident);
            case.others = earlier.cars.into_iter().filter(|car| !case.cars.contains(car)).collect();
        }
        cases.push(case);
    }
    cases
}

impl Case {
    /// The penalty's name, if it is one that stands.
    pub(crate) fn penalty(&self) -> Option<&str> {
        if let Verdict::Penalty { name, withdrawn: false, .. } = &self.verdict { Some(name) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(messages: &[&str]) -> Vec<Case> {
        let row = |(second, text): (i64, &&str)| ControlRow {
            date: Timestamp::from_second(second).ok(),
            message: Some(format!("FIA STEWARDS: {text}")),
            ..ControlRow::default()
        };
        cases(&(0..).zip(messages).map(row).collect::<Vec<_>>())
    }

    fn penalties(messages: &[&str]) -> Vec<String> {
        heard(messages).iter().filter_map(|case| Some(format!("{:?} {}", case.cars, case.penalty()?))).collect()
    }

    #[test]
    fn talk_of_a_penalty_is_not_one() {
        let talk = ["NOTED", "UNDER INVESTIGATION", "NO FURTHER ACTION", "WILL BE INVESTIGATED AFTER THE RACE"]
            .map(|stage| format!("INCIDENT INVOLVING CAR 7 (AAA) {stage} - FAILING TO SERVE TIME PENALTY CORRECTLY"));
        assert_eq!(penalties(&talk.each_ref().map(String::as_str)), [""; 0]);
    }

    #[test]
    fn a_penalty_counts_once_however_often_it_is_served_and_a_second_counts_too() {
        let given = "5 SECOND TIME PENALTY FOR CAR 7 (AAA) - TRACK LIMITS";
        let served = &format!("PENALTY SERVED - {given}");
        for (messages, count) in
            [(&[given, served][..], 1), (&[given, served, served], 1), (&[served], 1), (&[given, served, given], 2)]
        {
            assert_eq!(penalties(messages), vec!["[7] 5-second time penalty"; count], "{messages:?}");
        }
    }

    #[test]
    fn every_kind_of_penalty_is_named() {
        let messages = [
            "DRIVE THROUGH PENALTY FOR CAR 7 (AAA) - FALSE START - OUT OF POSITION",
            "10 SECOND STOP/GO PENALTY FOR CAR 8 (BBB) (15:23:42)",
            "3 PLACE GRID PENALTY FOR CAR 9 (CCC) - IMPEDING CAR 7 (AAA)",
            "REPRIMAND (DRIVING) FOR CAR 9 (CCC)",
        ];
        assert_eq!(
            penalties(&messages),
            ["[7] drive-through penalty", "[8] 10-second stop-and-go penalty", "[9] 3-place grid penalty"]
        );
    }

    #[test]
    fn a_verdict_closes_only_its_own_investigation() {
        let cases = heard(&[
            "INCIDENT INVOLVING CAR 7 (AAA) WILL BE INVESTIGATED AFTER THE RACE - UNSAFE RELEASE",
            "TURN 2 INCIDENT INVOLVING CARS 7 (AAA) AND 8 (BBB) UNDER INVESTIGATION - CAUSING A COLLISION",
            "10 SECOND TIME PENALTY FOR CAR 7 (AAA) - DRIVING ERRATICALLY",
        ]);
        let reasons: Vec<_> = cases.iter().map(|case| case.reason.as_deref().unwrap()).collect();
        assert_eq!(reasons, ["unsafe release", "driving erratically"]);
        assert_eq!([&cases[0].incident, &cases[1].incident], [&None, &Some("turn 2 incident".into())]);
    }
}
