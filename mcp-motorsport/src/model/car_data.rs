//! What a car's sensors read at one instant.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    /// Since the start of the lap.
    pub seconds: f64,
    pub speed: u16,
    pub rpm: Option<u16>,
    pub gear: Option<u16>,
    pub throttle: Option<u16>,
    pub braking: Option<bool>,
    pub drs_open: Option<bool>,
}
