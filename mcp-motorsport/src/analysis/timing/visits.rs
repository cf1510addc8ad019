//! A car's visits to the pit lane in a race, as [`super::pit_lane`] works them out.

use super::neutralisations::Neutralised;
use super::stewards::LanePenalty;
use crate::model::millis::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A change of tyres while the race is running. Nothing else is a pit stop.
    Stop,
    RedFlagChange,
    /// Race control sent the field through the lane.
    BehindSafetyCar,
    Penalty(LanePenalty),
    /// The tyres were kept, for no reason on record.
    NoChange,
}

impl Purpose {
    pub(crate) const NOT_STOPS: [Self; 5] = [
        Self::RedFlagChange,
        Self::BehindSafetyCar,
        Self::Penalty(LanePenalty::DriveThrough),
        Self::Penalty(LanePenalty::StopAndGo),
        Self::NoChange,
    ];

    /// What the car did: "served a drive-through penalty".
    pub(crate) fn action(self) -> &'static str {
        match self {
            Self::Stop => "pitted",
            Self::RedFlagChange => "changed tyres under a red flag",
            Self::BehindSafetyCar => "followed the safety car through the pit lane",
            Self::Penalty(LanePenalty::DriveThrough) => "served a drive-through penalty",
            Self::Penalty(LanePenalty::StopAndGo) => "served a stop-and-go penalty",
            Self::NoChange => "went through the pit lane with no tyre change on record",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    /// The in-lap.
    pub lap: u32,
    pub purpose: Purpose,
    pub lane: Option<Millis>,
    pub stationary: Option<Millis>,
    pub under: Option<Neutralised>,
}

/// Where the tables disagree about one car. Every number is an in-lap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Discrepancies {
    /// When the stints feed changes the tyres, if that is not when they were changed.
    pub stints_say: Option<Vec<u32>>,
    pub only_in_stints: Vec<u32>,
    pub not_in_pit_table: Vec<u32>,
    /// Passes behind the safety car that took as long as a stop.
    pub queued: Vec<u32>,
}
