//! How a car's session ended. Results, careers and records all read Jolpica's rows this one way.

use crate::sources::jolpica::Finish;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Outcome {
    #[default]
    Finished,
    /// A car that retires late is still classified.
    Retired,
    NotClassified,
    Disqualified,
    DidNotStart,
    DidNotQualify,
}

impl Outcome {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Retired => "retired",
            Self::NotClassified => "not classified",
            Self::Disqualified => "disqualified",
            Self::DidNotStart => "did not start",
            Self::DidNotQualify => "did not qualify",
        }
    }
}

impl Finish {
    /// Neither field settles it alone: a disqualified car can be listed in last place, and one marked as withdrawn can
    /// have raced.
    pub(crate) fn outcome(&self) -> Outcome {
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

    /// `None` unless classified.
    pub(crate) fn position(&self) -> Option<u32> {
        self.position_text.parse().ok().filter(|_| self.outcome() != Outcome::Disqualified)
    }

    pub(crate) fn started(&self) -> bool {
        !matches!(self.outcome(), Outcome::DidNotStart | Outcome::DidNotQualify)
    }

    /// The status, where it says more than the outcome.
    pub(crate) fn cause(&self) -> Option<String> {
        let status = self.status.to_lowercase();
        (!self.was_running() && status != "retired" && status != self.outcome().name()).then_some(status)
    }

    fn was_running(&self) -> bool {
        matches!(self.status.to_lowercase().as_str(), "finished" | "lapped" | "") || self.status.starts_with('+')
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
            let finish: Finish = serde_json::from_value(row).unwrap();
            assert_eq!((finish.outcome(), finish.position(), finish.started()), expected, "{text} {status}");
        }
    }
}
