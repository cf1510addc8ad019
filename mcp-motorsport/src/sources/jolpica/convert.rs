//! Jolpica's objects as the model's, with its codes read.

use super::wire;
use crate::model::millis::Millis;
use crate::model::race::{BestLap, Circuit, Constructor, Driver, Finish, Outcome, Qualifier, Race, Start};
use crate::model::session_kind::SessionKind;
use crate::model::standings::{Entrant, Sanction, Standing, Standings};

impl From<wire::Race> for Race {
    fn from(race: wire::Race) -> Self {
        let other_sessions = [
            (SessionKind::Practice(1), race.first_practice),
            (SessionKind::Practice(2), race.second_practice),
            (SessionKind::Practice(3), race.third_practice),
            (SessionKind::SprintQualifying, race.sprint_qualifying),
            (SessionKind::Sprint, race.sprint),
            (SessionKind::Qualifying, race.qualifying),
        ];
        Self {
            year: race.year,
            round: race.round,
            name: race.name,
            start: race.start.into(),
            circuit: race.circuit.into(),
            other_sessions: other_sessions
                .into_iter()
                .filter_map(|(kind, start)| Some((kind, start?.into())))
                .collect(),
            results: all(race.results),
            sprint_results: all(race.sprint_results),
            qualifying_results: all(race.qualifying_results),
        }
    }
}

pub(super) fn all<T, U: From<T>>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(U::from).collect()
}

impl From<wire::Start> for Start {
    fn from(wire::Start { date, time }: wire::Start) -> Self {
        Self { date, instant: time.and_then(|time| format!("{date}T{time}").parse().ok()) }
    }
}

impl From<wire::Circuit> for Circuit {
    fn from(wire::Circuit { id, name, location }: wire::Circuit) -> Self {
        Self { id, name, locality: location.locality, country: location.country, other_names: Vec::new() }
    }
}

impl From<wire::Driver> for Driver {
    fn from(wire::Driver { id, given_name, family_name, code, date_of_birth }: wire::Driver) -> Self {
        Self { id, given_name, family_name, code, date_of_birth }
    }
}

impl From<wire::Constructor> for Constructor {
    fn from(wire::Constructor { name }: wire::Constructor) -> Self {
        Self { name }
    }
}

impl From<wire::Finish> for Finish {
    fn from(finish: wire::Finish) -> Self {
        let outcome = finish.outcome();
        Self {
            number: finish.number,
            position: finish.position_text.parse().ok().filter(|_| outcome != Outcome::Disqualified),
            outcome,
            cause: finish.cause(outcome),
            points: finish.points,
            grid: finish.grid,
            took_pole: finish.grid == Some(1),
            laps: finish.laps,
            time: finish.time.and_then(|time| time.millis).map(Millis),
            best_lap: finish.fastest_lap.and_then(|best| {
                Some(BestLap { time: best.time?.time?, lap: best.lap, is_fastest: best.rank == Some(1) })
            }),
            took_over: false,
            driver: finish.driver.into(),
            constructor: finish.constructor.into(),
        }
    }
}

impl wire::Finish {
    /// Neither field settles it alone: a disqualified car can be listed in last place, and one marked as withdrawn can
    /// have raced.
    fn outcome(&self) -> Outcome {
        let stayed_out = self.laps.is_none_or(|laps| laps == 0);
        match (self.position_text.as_str(), self.status.to_lowercase().as_str()) {
            ("D" | "E", _) | (_, "disqualified") => Outcome::Disqualified,
            ("F", _) | (_, "did not qualify" | "did not prequalify" | "107% rule") if stayed_out => {
                Outcome::DidNotQualify
            }
            ("W", _) | (_, "did not start" | "withdrew") if stayed_out => Outcome::DidNotStart,
            ("N", _) | (_, "not classified") => Outcome::NotClassified,
            _ if !self.was_running() => Outcome::Retired,
            _ if self.position_text.parse::<u32>().is_ok() => Outcome::Finished,
            _ => Outcome::NotClassified,
        }
    }

    /// The status, where it says more than the outcome.
    fn cause(&self, outcome: Outcome) -> Option<String> {
        let status = self.status.to_lowercase();
        let adds_nothing = matches!(
            (status.as_str(), outcome),
            ("retired" | "disqualified", _)
                | ("not classified", Outcome::NotClassified)
                | ("did not start", Outcome::DidNotStart)
                | ("did not qualify", Outcome::DidNotQualify)
        );
        (!self.was_running() && !adds_nothing).then_some(status)
    }

    fn was_running(&self) -> bool {
        matches!(self.status.to_lowercase().as_str(), "finished" | "lapped" | "") || self.status.starts_with('+')
    }
}

impl From<wire::Qualifier> for Qualifier {
    fn from(wire::Qualifier { number, position, driver, constructor, q1, q2, q3 }: wire::Qualifier) -> Self {
        Self {
            number,
            position,
            outcome: Outcome::Finished,
            driver: driver.into(),
            constructor: constructor.into(),
            times: [q1, q2, q3],
        }
    }
}

impl From<wire::StandingsList> for Standings {
    fn from(wire::StandingsList { round, rows }: wire::StandingsList) -> Self {
        Self { round, rows: all(rows) }
    }
}

impl From<wire::Standing> for Standing {
    fn from(wire::Standing { position, position_text, points, wins, entrant }: wire::Standing) -> Self {
        let sanction = match position_text.as_deref() {
            Some("D") => Some(Sanction::Disqualified),
            Some("E") => Some(Sanction::Excluded),
            _ => None,
        };
        let entrant = match entrant {
            wire::Entrant::Driver { driver, constructors } => {
                Entrant::Driver { driver: driver.into(), constructors: all(constructors) }
            }
            wire::Entrant::Constructor { constructor } => Entrant::Constructor(constructor.into()),
        };
        Self { position, sanction, points, wins, entrant }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_position_and_the_status_are_read_together() {
        for (text, status, laps, expected) in [
            ("20", "Disqualified", 44, (Outcome::Disqualified, None, true)),
            ("W", "Withdrew", 12, (Outcome::Retired, None, true)),
            ("W", "Withdrew", 0, (Outcome::DidNotStart, None, false)),
            ("R", "Retired", 0, (Outcome::Retired, None, true)),
            ("17", "Retired", 56, (Outcome::Retired, Some(17), true)),
            ("R", "Lapped", 43, (Outcome::NotClassified, None, true)),
            ("9", "+1 Lap", 57, (Outcome::Finished, Some(9), true)),
        ] {
            let row = serde_json::json!({"positionText": text, "status": status, "laps": laps.to_string(),
                "Driver": {"driverId": "a", "givenName": "A", "familyName": "B"},
                "Constructor": {"constructorId": "c", "name": "C"}});
            let finish = Finish::from(serde_json::from_value::<wire::Finish>(row).unwrap());
            assert_eq!((finish.outcome, finish.position, finish.started()), expected, "{text} {status}");
        }
    }
}
