//! The ways in which a service fails, and the words in which a call must report each.

/// What a service does in place of its reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Refused,
    StallBeforeHeaders,
    StallInBody,
    CutOff,
    RateLimited,
    RateLimitedWithRetryAfter,
    Status(u16),
    WebPage,
    Empty,
    /// Every JSON key or XML element of this name goes by another.
    Missing(&'static str),
    /// Every JSON key of this name has a value of another type.
    Retyped(&'static str),
    Redirect,
    AnnouncedTooLarge,
    TooLarge,
    CompressionBomb,
}

pub(super) const STALLS: [Fault; 2] = [Fault::StallBeforeHeaders, Fault::StallInBody];

/// Those that a client's parser, or its handling of a failed request, could take for data.
pub(super) const OF_AN_ENDPOINT: [Fault; 4] = [Fault::Status(500), Fault::CutOff, Fault::WebPage, Fault::Empty];

pub(super) const OF_A_SERVICE: [Fault; 9] = [
    Fault::Refused,
    Fault::Status(501),
    Fault::Status(502),
    Fault::Status(503),
    Fault::Status(504),
    Fault::Redirect,
    Fault::AnnouncedTooLarge,
    Fault::RateLimited,
    Fault::RateLimitedWithRetryAfter,
];

/// Each makes the binary read 64 MB.
pub(super) const FLOODS: [Fault; 2] = [Fault::TooLarge, Fault::CompressionBomb];

impl Fault {
    /// A report must hold one of these.
    pub(super) fn causes(self) -> Vec<String> {
        let words: &[&str] = match self {
            Self::Status(status) => return vec![format!("HTTP {status}")],
            Self::Refused => &["could not be reached"],
            Self::StallBeforeHeaders | Self::StallInBody => &["timed out", "gave no answer in", "no log in time"],
            Self::CutOff => &["cut off"],
            Self::RateLimited => &["rate limit"],
            Self::RateLimitedWithRetryAfter => &["Try again in 1s"],
            Self::WebPage => &["web page"],
            Self::Empty => &["empty reply"],
            Self::Missing(_) | Self::Retyped(_) => &["shape", "cannot be read", "with no ", "holds no "],
            Self::Redirect => &["was not followed"],
            Self::AnnouncedTooLarge => &["limit of 64 MB"],
            // A busy machine may run out of time first. Read to its end, neither would be reported in these words.
            Self::TooLarge | Self::CompressionBomb => &["limit of 64 MB", "timed out", "gave no answer in"],
        };
        words.iter().map(|&words| words.to_owned()).collect()
    }
}
