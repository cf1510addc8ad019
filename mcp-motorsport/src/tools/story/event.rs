//! One thing that happened.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum What {
    Start,
    Lead,
    SafetyCar,
    VirtualSafetyCar,
    RedFlag,
    YellowFlag,
    GreenFlag,
    ChequeredFlag,
    Notice,
    Rain,
    PitStop,
    Penalty,
    Warning,
    Investigation,
    DeletedLap,
    Retirement,
    Disqualification,
    Demotion,
    Finish,
}

/// Where an event falls among those of its lap, since not all have a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Within {
    Opening,
    At(Timestamp),
    End,
    AfterTheFlag,
}

#[derive(Clone, Debug)]
pub(super) struct Event {
    pub what: What,
    /// Races only.
    pub lap: Option<u32>,
    pub within: Within,
    /// The phase of qualifying, counted from 0.
    pub phase: Option<usize>,
    /// The cars that it is about. None for what concerns the whole field.
    pub cars: Vec<u32>,
    pub text: String,
}

impl Event {
    pub(super) fn on_lap(what: What, lap: Option<u32>, within: Within, text: impl Into<String>) -> Self {
        Self { what, lap, within, phase: None, cars: Vec::new(), text: text.into() }
    }

    pub(super) fn about(self, cars: impl IntoIterator<Item = u32>) -> Self {
        Self { cars: cars.into_iter().collect(), ..self }
    }

    pub(super) fn at(&self) -> Option<Timestamp> {
        if let Within::At(at) = self.within { Some(at) } else { None }
    }

    pub(super) fn concerns(&self, car: u32) -> bool {
        self.cars.is_empty() || self.cars.contains(&car)
    }
}

/// "P3".
pub(super) fn place(position: u32) -> String {
    format!("P{position}")
}
