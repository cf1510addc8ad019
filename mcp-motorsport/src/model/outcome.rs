//! How a car's session ended.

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
